#include "tensorflow_lite/graph/gradients/backprop.h"

#include <algorithm>

#include "tensorflow_lite/graph/compose.h"
#include "tensorflow_lite/graph/gradients/registry.h"

namespace tailor::graph {
namespace {

GradientFunction FindGradient(OpCode op) {
  for (auto* family : {ElementwiseGradient, LinearGradient, WindowGradient, ReductionGradient, MovementGradient}) {
    if (const GradientFunction function = family(op)) return function;
  }
  return nullptr;
}

// Indices and flags end a path. Other numbers continue it, so that an op which cannot be differentiated is an error and
// not a silent zero.
bool IsContinuous(const Symbol& symbol) {
  using enum DataType;
  const Tensor& tensor = symbol.tensor;
  for (DataType type : {kFloat32, kFloat16, kBFloat16, kFloat64, kComplex64, kComplex128}) {
    if (tensor.type == type) return true;
  }
  return !tensor.quantization.scales.empty();
}

bool IsFloat(const Ref& symbol) { return symbol->tensor.type == DataType::kFloat32; }

class Backprop {
 public:
  Backprop(Context& context, const GradientRequest& request) : context_(context), request_(request) {}

  // `records` are in running order.
  Status Run(const std::vector<Record>& records, Refs& gradients) {
    for (const Ref& x : request_.xs) {
      TAILOR_REFUSE_UNLESS(IsFloat(x), "gradients are by float32 tensors, not by %s", x->Describe().c_str());
      dependent_.insert(x.get());
    }
    for (const Record& record : records) TAILOR_TRY(Follow(record));
    for (size_t i = 0; i < request_.ys.size(); ++i) {
      TAILOR_TRY(Seed(request_.ys[i], i < request_.weights.size() ? request_.weights[i] : nullptr));
    }
    const std::unordered_set<Ref> asked(request_.xs.begin(), request_.xs.end());
    for (size_t position = records.size(); position-- > 0;) {
      const Record& record = records[position];
      Refs upstream;
      for (const Ref& output : record.outputs) {
        upstream.push_back(sums_[output.get()]);
        if (!asked.contains(output)) sums_.erase(output.get());
      }
      if (std::none_of(upstream.begin(), upstream.end(), [](const Ref& gradient) { return !!gradient; })) continue;
      if (Status status = Differentiate(record, upstream); !status.ok()) {
        return std::move(status).Within("cannot differentiate " + Describe(record));
      }
    }
    gradients.clear();
    for (const Ref& x : request_.xs) gradients.push_back(sums_[x.get()]);
    return {};
  }

 private:
  static std::string Describe(const Record& record) {
    return record.op->node.name() + (record.source.empty() ? "" : " at " + record.source);
  }

  bool Depends(const Ref& symbol) const { return dependent_.contains(symbol.get()); }

  Status Follow(const Record& record) {
    for (const FunctionRef& callee : record.op->callees) TAILOR_TRY(CheckNoneWithin(*callee, record));
    if (record.op->stops_gradient) return {};
    if (std::none_of(record.inputs.begin(), record.inputs.end(), [&](const Ref& input) { return Depends(input); }))
      return {};
    for (const Ref& output : record.outputs) {
      if (IsContinuous(*output)) dependent_.insert(output.get());
    }
    return {};
  }

  Status CheckNoneWithin(const Function& callee, const Record& caller) {
    if (!searched_.insert(&callee).second) return {};
    for (const Ref& x : request_.xs) {
      const int index = callee.IndexOf(x.get());
      TAILOR_REFUSE_UNLESS(index == kNoTensor || callee.IsInput(index) || !x->tensor.constant,
                           "the constant '%s' lies within the function that %s calls; make it an input, or inline that",
                           callee.names[index].c_str(), Describe(caller).c_str());
    }
    for (const auto& operation : callee.operations) {
      for (const FunctionRef& inner : operation->op->callees) TAILOR_TRY(CheckNoneWithin(*inner, caller));
    }
    return {};
  }

  Status Seed(const Ref& y, const Ref& weight) {
    TAILOR_REFUSE_UNLESS(IsFloat(y), "gradients are of float32 tensors, not of %s", y->Describe().c_str());
    if (weight) TAILOR_TRY(CheckArgument(*y, "the gradient by an output", *weight, true));
    if (!Depends(y)) return {};
    const Context::Scope scope(context_, context_.Source(), !y->is_eager);
    const Record none;
    Derivation d(context_, none, none.outputs, {});
    const bool is_scalar = y->is_static() && y->tensor.shape.rank() == 0;
    Accumulate(d, y, weight ? weight : is_scalar ? d.Float(1).ref : d.Filled(1, {&d, y}).ref);
    return d.TakeStatus();
  }

  void Accumulate(Derivation& d, const Ref& symbol, const Ref& gradient) {
    Ref& sum = sums_[symbol.get()];
    sum = sum ? (Term{&d, sum} + Term{&d, gradient}).ref : gradient;
  }

  Status Differentiate(const Record& record, Refs& upstream) {
    std::vector<bool> wanted;
    for (const Ref& input : record.inputs) wanted.push_back(Depends(input));
    if (std::count(wanted.begin(), wanted.end(), true) == 0 || record.op->stops_gradient) return {};
    const Context::Scope scope(context_, "the gradient of " + Describe(record), !record.outputs[0]->is_eager);
    Derivation d(context_, record, upstream, std::move(wanted));
    const Node& node = record.op->node;
    if (request_.overrides.covers && request_.overrides.covers(node)) {
      for (size_t i = 0; i < upstream.size(); ++i) {
        if (IsFloat(record.outputs[i])) upstream[i] = d.g(i).ref;
      }
      TAILOR_TRY(d.TakeStatus());
      TAILOR_TRY(request_.overrides.apply(record, upstream, d.gradients));
      TAILOR_REFUSE_UNLESS(d.gradients.size() == record.inputs.size(),
                           "its gradient function gave %zu results for %zu inputs", d.gradients.size(),
                           record.inputs.size());
    } else if (node.op == OpCode::STABLEHLO_COMPOSITE) {
      TAILOR_TRY(ThroughCall(d, upstream));
    } else {
      const GradientFunction function = FindGradient(node.op);
      TAILOR_REFUSE_UNLESS(function, "it has no gradient");
      for (int i = 0; i < d.num_inputs(); ++i) {
        TAILOR_REFUSE_UNLESS(!d.wants(i) || (IsFloat(record.inputs[i]) && IsFloat(record.outputs[0])),
                             "it has a gradient only for float32");
      }
      function(d);
    }
    for (int i = 0; i < d.num_inputs() && !d.failed(); ++i) {
      if (!d.gradients[i] || !d.wants(i)) continue;
      const Ref& input = record.inputs[i];
      Ref& gradient = d.gradients[i];
      if (!gradient->has_rank() && input->has_rank()) gradient = d.Reshape({&d, gradient}, d.ShapeOf(d.x(i))).ref;
      if (gradient && IsFloat(input))
        d.Fail(CheckArgument(*input, Format("the gradient by input %d", i), *gradient, true));
      Accumulate(d, input, gradient);
    }
    return d.TakeStatus();
  }

  // Applies the function's ops again under a tape, and differentiates those.
  Status ThroughCall(Derivation& d, const Refs& upstream) {
    const Refs& inputs = d.forward.inputs;
    TAILOR_REFUSE_UNLESS(!d.forward.op->callees[0]->has_state,
                         "its function has state or random numbers, so running it again would not retrace its steps");
    const auto tape = std::make_shared<Tape>();
    GradientRequest inner{.overrides = request_.overrides};
    std::vector<int> positions;
    for (int i = 0; i < d.num_inputs(); ++i) {
      // A tensor that is passed twice gets both its gradients at once.
      if (!d.wants(i) || tape->Tracks(inputs[i].get())) continue;
      tape->Watch(inputs[i]);
      inner.xs.push_back(inputs[i]);
      positions.push_back(i);
    }
    Refs results, gradients;
    context_.tapes.push_back(tape);
    Status status = Inline(context_, *d.forward.op->callees[0], inputs, results);
    context_.tapes.pop_back();
    TAILOR_TRY(std::move(status));
    for (size_t i = 0; i < results.size() && i < upstream.size(); ++i) {
      if (!upstream[i]) continue;
      inner.ys.push_back(results[i]);
      inner.weights.push_back(upstream[i]);
    }
    TAILOR_TRY(Backprop(context_, inner).Run(tape->records(), gradients));
    for (size_t i = 0; i < positions.size(); ++i) d.gradients[positions[i]] = gradients[i];
    return {};
  }

  Context& context_;
  const GradientRequest& request_;
  std::unordered_set<const Symbol*> dependent_;
  std::unordered_set<const Function*> searched_;
  std::unordered_map<const Symbol*, Ref> sums_;
};

}  // namespace

Status GraphGradients(Context& context, const GradientRequest& request, Refs& gradients) {
  for (const Ref& x : request.xs) {
    TAILOR_REFUSE_UNLESS(!x->is_eager, "a graph does not follow an eager value; make it a constant, or use a tape");
  }
  std::vector<Record> records;
  for (const auto& operation : FindCone(request.ys, {}, [](const Symbol&) { return false; }).operations) {
    records.push_back(RecordOf(operation));
  }
  return Backprop(context, request).Run(records, gradients);
}

Status TapeGradients(Context& context, const Tape& tape, const GradientRequest& request, Refs& gradients) {
  for (size_t i = 0; i < request.xs.size(); ++i) {
    TAILOR_REFUSE_UNLESS(tape.Tracks(request.xs[i].get()), "the tape did not watch source %zu", i);
  }
  // A copy, since a tape that is still recording grows meanwhile.
  return Backprop(context, request).Run(std::vector(tape.records()), gradients);
}

}  // namespace tailor::graph
