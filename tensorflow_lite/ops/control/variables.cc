// Resource variables. Handles are constants and most reads have a fixed shape, so a streaming model stays one program.
#include "tensorflow_lite/ops/control/resources.h"

namespace tailor::ops {
namespace {

constexpr char kVariable[] = "variable";

// Early converters gave no shape at all, so a scalar is only a guess.
bool HasFixedShape(const Tensor& tensor) {
  bool fixed = tensor.shape.rank() > 0 && tensor.type != DataType::kString;
  for (int32_t dimension : tensor.signature) fixed &= dimension >= 0;
  return fixed;
}

Status Unreadable(const Value& variable, const Value& output) {
  TAILOR_REQUIRE(variable.data, "the variable is read before it is assigned");
  return Error("the variable holds %s, but is read as %s", variable.Describe().c_str(), output.Describe().c_str());
}

}  // namespace

Status LowerVarHandle(Lowering& op) {
  return BindHandle(op, kVariable,
                    op.option(VarHandleOptions::container) + '\0' + op.option(VarHandleOptions::shared_name));
}

Status LowerReadVariable(Lowering& op) {
  TAILOR_TRY(op.Expect(1, 1));
  Environment::Resource* resource;
  TAILOR_TRY(KnownResource(op, kVariable, resource));
  const Value& variable = resource->value;
  const Tensor& declared = op.declared_output(0);
  const bool fixed = HasFixedShape(declared);
  Value* output =
      fixed ? op.Output(0, declared.shape, declared.type) : op.DynamicOutput(0, declared.type, &declared.shape);
  op.Emit("read variable", {}, {output}, [&variable, output, fixed](Environment&) -> Status {
      if (!variable.data || variable.type != output->type || (fixed && variable.bytes != output->bytes)) {
        return Unreadable(variable, *output);
      }
      if (!fixed) return CopyValue(variable, *output);
      std::memcpy(output->data, variable.data, output->bytes);
      return {};
    }).has_effects = true;
  return {};
}

Status LowerAssignVariable(Lowering& op) {
  TAILOR_TRY(op.Expect(2, 0));
  Environment::Resource* resource;
  TAILOR_TRY(KnownResource(op, kVariable, resource));
  Value* input = op.input(1);
  op.Emit("assign variable", {input}, {}, [=](Environment&) {
      return CopyValue(*input, resource->value);
    }).has_effects = true;
  return {};
}

}  // namespace tailor::ops
