// An op as the C interface names it: by TensorFlow's name and attributes, by the file format's, or as a function.
#pragma once

#include <map>

#include "tensorflow_lite/graph/attributes.h"
#include "tensorflow_lite/graph/c/values.h"
#include "tensorflow_lite/graph/context.h"

struct TF_Function {
  tailor::graph::FunctionRef function;
  std::string name;
  std::vector<std::string> input_names, output_names;
};

namespace tailor::graph::c {

using Library = std::map<std::string, FunctionRef>;

// Adding a function again does nothing.
Status AddFunction(const TF_Function* function, Library& library);

struct NamedOp {
  std::string type, name;
  Attributes attributes;
  Ref value;  // of a Const
  Refs inputs;

  // Each replaces an attribute of the same name.
  void Set(Attribute attribute);
  void SetText(const char* name, const void* text, size_t length);
  void SetBool(const char* name, bool value);
  void SetIntegers(const char* name, const int64_t* values, int count);
  void SetReals(const char* name, const float* values, int count);

  const Attribute* Find(std::string_view name) const;
};

// Fails with kMissingOps for an unknown type.
Status CheckType(const std::string& type, const Library& library);
Status Apply(Context& context, const Library& library, const NamedOp& op, Refs& outputs);

}  // namespace tailor::graph::c
