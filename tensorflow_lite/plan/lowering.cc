#include "tensorflow_lite/plan/lowering.h"

namespace tailor {
namespace {

void CheckDeclaredType(Lowering& op, int position, DataType type) {
  const DataType declared = op.declared_output(position).type;
  if (type != declared) op.program.Fail(Error("output %d must be %s, not %s", position, Name(type), Name(declared)));
}

}  // namespace

Lowering::Lowering(Program& program, const Subgraph& subgraph, const Node& node, std::vector<Value*> inputs)
    : program(program),
      environment(program.environment),
      subgraph(subgraph),
      node(node),
      inputs_(std::move(inputs)),
      outputs_(node.outputs.size()) {}

Lowering::~Lowering() = default;

Status Lowering::Expect(int inputs, int outputs, int optional_inputs) const {
  TAILOR_REQUIRE(inputs >= 0 && num_inputs() >= inputs && num_inputs() - inputs <= optional_inputs,
                 "it has %d inputs, but takes %s%d", num_inputs(),
                 !optional_inputs        ? ""
                 : num_inputs() < inputs ? "at least "
                                         : "at most ",
                 num_inputs() < inputs ? inputs : inputs + optional_inputs);
  TAILOR_REQUIRE(num_outputs() == outputs, "it has %d outputs, but gives %d", num_outputs(), outputs);
  for (int position = 0; position < inputs; ++position)
    TAILOR_REQUIRE(inputs_[position], "input %d is absent", position);
  return {};
}

Status Lowering::Known(int position) {
  Value* value = input(position);
  TAILOR_REQUIRE(value, "input %d is absent", position);
  if (value->constant) return value->Load();
  needed_input_ = position;
  return Status(StatusCode::kNeedsValue, {});
}

Status Lowering::KnownIntegers(int position, std::vector<int64_t>& integers) {
  const Value* value = input(position);
  TAILOR_REQUIRE(!value || value->type == DataType::kInt32 || value->type == DataType::kInt64 ||
                     value->type == DataType::kInt16 || value->type == DataType::kInt8,
                 "input %d must hold signed integers, not %s", position, Name(value->type));
  TAILOR_TRY(Known(position));
  integers.resize(value->size());
  for (size_t i = 0; i < integers.size(); ++i) {
    const size_t size = SizeOf(value->type);
    integers[i] = size == 4   ? value->as<int32_t>()[i]
                  : size == 8 ? value->as<int64_t>()[i]
                  : size == 2 ? value->as<int16_t>()[i]
                              : value->as<int8_t>()[i];
  }
  return {};
}

Value* Lowering::Output(int position, const Shape& shape, DataType type) {
  CheckDeclaredType(*this, position, type);
  return outputs_[position] = program.NewValue(type, shape, &declared_output(position).quantization);
}

void Lowering::Bind(int position, Value* value) {
  CheckDeclaredType(*this, position, value->type);
  // A view of its own, since `value` may already stand for a tensor with another quantization.
  outputs_[position] = program.NewView(value, value->shape);
  outputs_[position]->quantization = &declared_output(position).quantization;
}

Value* Lowering::DynamicOutput(int position, DataType type, const Shape* expected) {
  Value* value = Output(position, expected ? *expected : Shape{0}, type);
  value->in_arena = false;
  Status claimed = program.memory.Add(value->bytes);
  program.Fail(claimed.ok() ? value->storage.AllocateZeroed(value->bytes) : std::move(claimed));
  value->data = value->storage.data();
  dynamic_outputs_.push_back(value);
  all_shapes_expected_ &= expected != nullptr;
  return value;
}

Step& Lowering::Emit(std::unique_ptr<Step> step) {
  program.steps.push_back(std::move(step));
  return *program.steps.back();
}

}  // namespace tailor
