// Uses functions in other graphs: inline, by a call, in a loop or in a branch.
#pragma once

#include "tensorflow_lite/graph/context.h"

namespace tailor::graph {

// A tensor of its own with the same value. It costs nothing to run.
Status Identity(Context& context, const Ref& input, Ref& output, bool stops_gradient = false);

// Applies the function's ops, one by one, to other inputs. Their shapes may differ from those it was made for.
Status Inline(Context& context, const Function& function, const Refs& arguments, Refs& results);

// A copy in which each tensor that has a replacement, by index, gives way to it. Inputs that are replaced give way to
// the placeholders that their replacements need. `copies` gets what stands for each tensor in the copy.
Status Replace(Context& context, const Function& function, Refs& copies, FunctionRef& copy);

// Runs the function on eager arguments, or else adds a node that calls it.
Status Call(Context& context, const FunctionRef& function, const Refs& arguments, Refs& results);

// `condition` and `body` take the state; they give one bool, and the next state.
Status While(Context& context, const FunctionRef& condition, const FunctionRef& body, const Refs& state, Refs& results);

Status If(Context& context, const Ref& condition, const FunctionRef& then, const FunctionRef& otherwise,
          const Refs& arguments, Refs& results);

// The tensors from before `serial` that `outputs` use, apart from `parameters`, and that a function must take as
// inputs. Constants stay inside it, unless a gradient could be asked for by them.
Refs FindCaptures(const Context& context, const Refs& parameters, const Refs& outputs, uint64_t serial);

}  // namespace tailor::graph
