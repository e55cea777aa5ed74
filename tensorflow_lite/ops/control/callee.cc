#include "tensorflow_lite/ops/control/callee.h"

#include "tensorflow_lite/ops/control/resources.h"

namespace tailor::ops {

Status Arguments(const Lowering& op, int first, std::vector<Value*>& arguments) {
  TAILOR_TRY(op.Expect(op.num_inputs() > first ? op.num_inputs() : first, op.num_outputs()));
  for (int position = first; position < op.num_inputs(); ++position) arguments.push_back(op.input(position));
  return {};
}

Status Callee::Open(Environment& environment, int subgraph, size_t inputs, size_t outputs) {
  return Executor::ForCall(environment, subgraph, static_cast<int>(inputs), static_cast<int>(outputs), executor_);
}

Status Callee::Bind(std::span<Value* const> arguments) {
  for (size_t position = 0; position < arguments.size(); ++position) {
    TAILOR_TRY(executor_->Feed(static_cast<int>(position), *arguments[position]));
  }
  return executor_->Allocate();
}

Status Callee::Call(std::span<Value* const> arguments) {
  TAILOR_TRY(Bind(arguments));
  return executor_->Invoke();
}

const Shape* Callee::FixedShape(int position) const {
  return executor_->has_static_shapes() ? &executor_->output(position)->shape : nullptr;
}

Value* OutputForResult(Lowering& op, int position, const Shape* fixed, const Shape* expected) {
  const DataType type = op.declared_output(position).type;
  return fixed && type != DataType::kString ? op.Output(position, *fixed, type)
                                            : op.DynamicOutput(position, type, expected);
}

Status CopyResult(const Value& result, Value& output) {
  const bool is_dynamic = output.storage.data() && !output.in_arena;
  TAILOR_REQUIRE(result.type == output.type && (is_dynamic || result.bytes == output.bytes),
                 "the subgraph gives %s where %s is needed", result.Describe().c_str(), output.Describe().c_str());
  if (is_dynamic) return CopyValue(result, output);
  if (result.bytes) std::memcpy(output.data, result.data, result.bytes);
  return {};
}

Status ReadCondition(const Value& condition, bool& holds) {
  TAILOR_REQUIRE(condition.type == DataType::kBool && condition.bytes == 1, "the condition must be one bool, but is %s",
                 condition.Describe().c_str());
  holds = *condition.as<uint8_t>() != 0;
  return {};
}

}  // namespace tailor::ops
