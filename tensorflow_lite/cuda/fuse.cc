#include "tensorflow_lite/cuda/fuse.h"

#include <cmath>
#include <unordered_map>

namespace tailor::cuda {
namespace {

using delegate::Function;
using delegate::Layer;

// The term for a layer with an operand at `position`, or with none.
Fused::Operand TermOf(const Layer& layer, Function function, size_t position) {
  Value* operand = position < layer.inputs.size() ? layer.inputs[position] : nullptr;
  const Walk walk = operand ? Broadcasting(operand->shape, layer.output->shape) : Walk();
  return {{function, position == 0, layer.clamp, nullptr, walk}, operand};
}

Fused Alone(const Layer& layer) {
  Fused fused{&layer, {}, layer.output};
  const bool may_have_bias = std::holds_alternative<delegate::Convolution>(layer.work) ||
                             std::holds_alternative<delegate::Product>(layer.work);
  if (const auto* map = std::get_if<delegate::Map>(&layer.work)) {
    fused.terms = {TermOf(layer, map->function, 1)};
  } else if (may_have_bias && layer.inputs.size() > 2) {
    Fused::Operand& bias = fused.terms.emplace_back(Term{Function::kAdd, false, layer.clamp}, layer.inputs[2]);
    bias.term.walk.Surround(bias.value->size(), 1);
    bias.term.walk.Surround(layer.output->size() / bias.value->size(), 0);
  } else if (std::isfinite(layer.clamp.min) || std::isfinite(layer.clamp.max)) {
    fused.terms = {TermOf(layer, Function::kIdentity, layer.inputs.size())};
  }
  return fused;
}

}  // namespace

std::vector<Fused> Fuse(const delegate::Network& network) {
  std::unordered_map<Value*, int> readers;
  for (Value* output : network.outputs) ++readers[output];
  for (const Layer& layer : network.layers) {
    for (Value* input : layer.inputs) ++readers[input->root()];
  }
  std::vector<Fused> all;
  std::unordered_map<Value*, size_t> extendable;  // by output
  for (const Layer& layer : network.layers) {
    Fused fused = Alone(layer);
    const auto* map = std::get_if<delegate::Map>(&layer.work);
    for (size_t side = 0; map && side < layer.inputs.size(); ++side) {
      Value *input = layer.inputs[side], *root = input->root();
      if (!extendable.contains(root) || input->size() != root->size() || input->size() != layer.output->size())
        continue;
      // The earlier layer moves here, where this one's other operand is ready.
      fused = std::exchange(all[extendable[root]], {});
      fused.terms.push_back(TermOf(layer, map->function, 1 - side));
      fused.output = layer.output;
      break;
    }
    if (readers[layer.output] == 1 && fused.terms.size() < Finish::kMaxTerms &&
        !std::holds_alternative<delegate::Copy>(layer.work)) {
      extendable[layer.output] = all.size();
    }
    all.push_back(std::move(fused));
  }
  std::erase_if(all, [](const Fused& fused) { return !fused.layer; });
  return all;
}

Walk Broadcasting(const Shape& operand, const Shape& result) {
  Walk walk;
  int64_t stride = 1;
  for (int axis = result.rank() - 1, own = operand.rank() - 1; axis >= 0; --axis, --own) {
    const int length = own < 0 ? 1 : operand[own];
    walk.Surround(result[axis], length > 1 ? stride : 0);
    stride *= length;
  }
  return walk;
}

}  // namespace tailor::cuda
