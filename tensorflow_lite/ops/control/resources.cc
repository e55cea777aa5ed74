#include "tensorflow_lite/ops/control/resources.h"

namespace tailor::ops {

Environment::Resource& ResourceNamed(Environment& environment, const std::string& name) {
  return *environment.resources[environment.FindOrAddResource(name)];
}

Status BindHandle(Lowering& op, const char* kind, const std::string& name) {
  TAILOR_TRY(op.Expect(0, 1));
  const int32_t handle = op.environment.FindOrAddResource(Format("%s ", kind) + name);
  const Shape& declared = op.declared_output(0).shape;
  op.Bind(0, op.program.NewConstant(DataType::kResource, declared.size() == 1 ? declared : Shape(), &handle));
  return {};
}

Status KnownResource(Lowering& op, const char* kind, Environment::Resource*& resource) {
  const Value& handle = *op.input(0);
  TAILOR_REQUIRE((handle.type == DataType::kResource || handle.type == DataType::kInt32) && handle.size() == 1,
                 "input 0 must be a handle to a %s, but is %s", kind, handle.Describe().c_str());
  TAILOR_TRY(op.Known(0));
  const uint32_t id = *handle.as<uint32_t>();
  if (handle.type == DataType::kInt32) {  // early converters numbered the variables themselves
    resource = &ResourceNamed(op.environment, Format("%s number %u", kind, id));
    return {};
  }
  const auto& resources = op.environment.resources;
  TAILOR_REQUIRE(id < resources.size() && resources[id]->name.starts_with(kind), "input 0 is not a handle to a %s",
                 kind);
  resource = resources[id].get();
  return {};
}

Status CopyValue(const Value& source, Value& target) {
  if (!target.data || target.type != source.type || target.bytes != source.bytes || !(target.shape == source.shape)) {
    target.type = source.type;
    TAILOR_TRY(target.Resize(source.shape, source.bytes));
  }
  if (source.bytes) std::memcpy(target.data, source.data, source.bytes);
  return {};
}

}  // namespace tailor::ops
