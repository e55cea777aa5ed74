#include "tensorflow_lite/ops/control/resources.h"
#include "tensorflow_lite/runtime/executor.h"

namespace tailor::ops {

Status LowerCallOnce(Lowering& op) {
  TAILOR_TRY(op.Expect(0, 0));
  const int subgraph = op.option(CallOnceOptions::init_subgraph_index);
  Value& done = ResourceNamed(op.environment, Format("call of subgraph %d", subgraph)).value;
  op.Emit("call once", {}, {}, [&done, subgraph](Environment& environment) -> Status {
      if (done.data) return {};
      std::unique_ptr<Executor> callee;
      TAILOR_TRY(Executor::ForCall(environment, subgraph, 0, 0, callee));
      TAILOR_TRY(callee->Allocate());
      TAILOR_TRY(callee->Invoke());
      TAILOR_TRY(done.Resize({}));
      std::memset(done.data, 0, done.bytes);
      return {};
    }).has_effects = true;
  return {};
}

}  // namespace tailor::ops
