#include "tensorflow_lite/steps/elementwise/table.h"

#include "tensorflow_lite/kernels/elementwise/quantized.h"

namespace tailor {

constinit const ByteTable kEveryByte = [] {
  ByteTable table;
  for (int i = 0; i < 256; ++i) table[i] = static_cast<uint8_t>(i);
  return table;
}();

Operation LookingUp(kernels::Isa isa, const ByteTable& table, DataType result) {
  const auto copy = std::make_shared<ByteTable>(table);
  return {.kernel = kernels::Get<kernels::QuantizedKernels>(isa).look_up,
          .type = result,
          .meaning = Meaning::kLookUp,
          .params = {.table = copy.get()},
          .table = copy};
}

}  // namespace tailor
