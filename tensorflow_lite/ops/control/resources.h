// State that outlives a run. It is kept in Resource::value, which a copy of the interpreter takes along.
#pragma once

#include <string>

#include "tensorflow_lite/plan/lowering.h"

namespace tailor::ops {

Environment::Resource& ResourceNamed(Environment& environment, const std::string& name);

// Makes output 0 a constant handle to the resource of that kind and name.
Status BindHandle(Lowering& op, const char* kind, const std::string& name);

// The resource that input 0 is a handle to, which must be of that kind.
Status KnownResource(Lowering& op, const char* kind, Environment::Resource*& resource);

// Gives `target` the type, shape and content of `source`, in memory of its own.
Status CopyValue(const Value& source, Value& target);

}  // namespace tailor::ops
