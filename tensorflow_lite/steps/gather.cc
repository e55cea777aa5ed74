#include "tensorflow_lite/steps/gather.h"

#include <cstring>

#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/steps/indices.h"

namespace tailor {
namespace {

// A size of 0 stands for any.
template <size_t kBytes>
void CopyRows(const std::byte* source, std::byte* target, const int64_t* positions, int64_t count, size_t any_bytes) {
  const size_t bytes = kBytes ? kBytes : any_bytes;
  for (const int64_t* end = positions + count; positions != end; ++positions, target += bytes) {
    std::memcpy(target, source + *positions * bytes, bytes);
  }
}

class GatherStep final : public Step {
 public:
  GatherStep(const Gather& gather, Value* output)
      : Step("gather", {gather.source, gather.indices}, {output}),
        gather_(gather),
        row_bytes_(gather.row * SizeOf(output->type)),
        table_bytes_(gather.bounds.size() * row_bytes_),
        copy_(row_bytes_ == 1   ? CopyRows<1>
              : row_bytes_ == 2 ? CopyRows<2>
              : row_bytes_ == 4 ? CopyRows<4>
              : row_bytes_ == 8 ? CopyRows<8>
                                : CopyRows<0>) {}

  Status Prepare(Program&) override {
    return positions_.Allocate(SaturatingProduct(gather_.batches * gather_.count, sizeof(int64_t)));
  }

  Status Run(Environment& environment) override {
    const int64_t count = gather_.count, rows = gather_.batches * gather_.outer * count;
    if (rows == 0) return {};
    TAILOR_TRY(Locate(*inputs[1], gather_.bounds, 0, gather_.batches * count, positions_.as<int64_t>()));
    if (rows == count && outputs[0]->bytes < kWorthSharing) {
      copy_(inputs[0]->data, outputs[0]->data, positions_.as<int64_t>(), count, row_bytes_);
      return {};
    }
    environment.pool.ParallelFor(rows, rows + outputs[0]->bytes / 32, [&](int64_t begin, int64_t end, int) {
      for (int64_t table = begin / count; begin < end; ++table) {
        const int64_t first = begin - table * count, taken = Least(count - first, end - begin);
        const int64_t* positions = positions_.as<int64_t>() + table / gather_.outer * count + first;
        copy_(inputs[0]->data + table * table_bytes_, outputs[0]->data + begin * row_bytes_, positions, taken,
              row_bytes_);
        begin += taken;
      }
    });
    return {};
  }

 private:
  static constexpr size_t kWorthSharing = 16 << 10;

  const Gather gather_;
  const int64_t row_bytes_, table_bytes_;
  decltype(&CopyRows<0>) const copy_;
  Buffer positions_;
};

}  // namespace

std::unique_ptr<Step> NewGatherStep(const Gather& gather, Value* output) {
  return std::make_unique<GatherStep>(gather, output);
}

}  // namespace tailor
