// LSH_PROJECTION: one bit for each seed, the sign of a weighted sum of the items' hashes.
#include <cstring>

#include "tensorflow_lite/kernels/signal/fingerprint.h"
#include "tensorflow_lite/ops/common/checks.h"

namespace tailor::ops {
namespace {

// The file format's LSHProjectionType.
enum Projection { kSparse = 1, kDense };

// `key` has room for the seed and one item.
bool ProjectionBit(const float& seed, const Value& items, const Value* weights, std::byte* key) {
  const size_t item_bytes = items.bytes / items.shape[0];
  std::memcpy(key, &seed, sizeof seed);
  double sum = 0;
  for (int i = 0; i < items.shape[0]; ++i) {
    std::memcpy(key + sizeof seed, items.data + i * item_bytes, item_bytes);
    const auto hash = static_cast<int64_t>(kernels::Fingerprint64(key, sizeof seed + item_bytes));
    sum += static_cast<double>(hash) * (weights ? weights->as<float>()[i] : 1);
  }
  return sum > 0;
}

}  // namespace

Status LowerLshProjection(Lowering& op) {
  TAILOR_TRY(op.Expect(2, 1, 1));
  Value *seeds = op.input(0), *items = op.input(1), *weights = op.input(2);
  TAILOR_TRY(ExpectRank(*seeds, 2, "the seeds"));
  const int functions = seeds->shape[0], bits = seeds->shape[1], type = op.option(LSHProjectionOptions::type);
  TAILOR_REQUIRE(bits <= 32, "a hash function gives at most 32 bits, not %d", bits);
  TAILOR_REQUIRE(type == kSparse || type == kDense, "projection type %d is unknown", type);
  TAILOR_REQUIRE(items->rank() > 0 && items->size() > 0, "the input has no items");
  std::vector<Value*> inputs = {seeds, items};
  if (weights) {
    TAILOR_TRY(ExpectType(*weights, DataType::kFloat32, "the weights"));
    TAILOR_REQUIRE(weights->shape == Shape{items->shape[0]}, "there must be one weight for each item");
    inputs.push_back(weights);
  }
  Value* output = op.Output(0, {type == kDense ? seeds->size() : functions}, DataType::kInt32);
  op.Emit("LSH projection", inputs, {output}, [=, key = Buffer()](Environment& environment) mutable -> Status {
    TAILOR_TRY(key.Reserve(sizeof(float) + items->bytes / items->shape[0]));  // strings change in size
    uint32_t* result = output->as<uint32_t>();
    const float* seed = seeds->as<float>();
    for (int function = 0; function < functions; ++function) {
      TAILOR_TRY(environment.CheckInterrupt());  // the time is the product of both inputs' sizes
      uint32_t signature = function;             // the high bits keep the functions' ranges apart
      for (int i = 0; i < bits; ++i) {
        const bool bit = ProjectionBit(*seed++, *items, weights, key.data());
        signature = signature << 1 | bit;
        if (type == kDense) *result++ = bit;
      }
      if (type == kSparse) *result++ = signature;
    }
    return {};
  });
  return {};
}

}  // namespace tailor::ops
