#include "tensorflow_lite/kernels/product_integer.h"

namespace tailor::kernels::TAILOR_ISA {

using ByteSums = IntegerPolicy<ByteTile>;
using WordSums = IntegerPolicy<WordTile>;

TAILOR_DEFINE_KERNELS(SumProduct) = {{ByteSums::kLayout, StageBytes, SumRows, SumColumns, Multiply<ByteSums>}};
TAILOR_DEFINE_KERNELS(Int16Product) = {WordSums::kLayout, StageUnchanged, Multiply<WordSums>};

}  // namespace tailor::kernels::TAILOR_ISA
