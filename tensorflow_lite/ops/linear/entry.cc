// Compiled once for each op and type, with the names that `linear_op` defines.
#include "tensorflow_lite/ops/linear/families.h"

namespace tailor::ops {

Status TAILOR_ENTRY(Lowering& op) { return TAILOR_FAMILY(op, TAILOR_FACTORIES); }

}  // namespace tailor::ops
