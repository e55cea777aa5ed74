// A graph with inputs and outputs: what a file calls a subgraph.
#pragma once

#include <functional>
#include <mutex>
#include <unordered_map>

#include "tensorflow_lite/graph/symbol.h"

namespace tailor::graph {

class Runner;

// Immutable once made.
struct Function {
  std::string name;
  Refs inputs, outputs;   // an input may be any symbol: what lies behind it is not part of the function
  Operations operations;  // in running order
  Refs tensors;           // by index
  std::vector<std::string> names;
  int debug_metadata = -1;

  bool uses_resources = false;
  bool has_state = false;  // resources, variables or random numbers
  int nesting = 0;

  int IndexOf(const Symbol* symbol) const;  // kNoTensor if it is not in the function
  bool IsInput(int tensor) const { return is_input_[tensor]; }

  // Fills in what follows from the inputs, outputs and operations. Tensors that are listed already keep their index.
  Status Finish();

  // What has been made from it, for use under the mutex.
  mutable std::mutex mutex;
  mutable std::vector<std::shared_ptr<Runner>> runners;
  mutable FunctionRef callee;

 private:
  void List(const Ref& symbol);

  std::unordered_map<const Symbol*, int> indices_;
  std::vector<bool> is_input_;
};

struct Cone {
  Operations operations;  // in running order
  Refs leaves;            // the symbols at which the search stopped, or that nothing produces
};

// Everything that `outputs` and `effects` depend on, up to the symbols for which `is_boundary` holds.
Cone FindCone(const Refs& outputs, const Operations& effects, const std::function<bool(const Symbol&)>& is_boundary);

struct FunctionParts {
  std::string name;
  Refs inputs, outputs;
  std::vector<std::string> input_names, output_names;  // may be short, or hold empty names
  // The function that it is made from. That lends its names and, unless they have been copied, the operations that keep
  // its resources up to date.
  const Function* base = nullptr;
  bool keeps_effects = true;
  // The placeholders that the outputs need join the inputs. Otherwise it is an error to need one.
  bool open = false;
};

Status MakeFunction(FunctionParts parts, FunctionRef& function);

// Refuses an argument of the wrong type or quantization and, if `exact`, one whose shape does not fit.
Status CheckArgument(const Symbol& parameter, const std::string& name, const Symbol& argument, bool exact);
Status CheckArguments(const Function& function, const Refs& arguments, bool exact);

}  // namespace tailor::graph
