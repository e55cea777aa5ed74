#include "tensorflow_lite/steps/derive.h"

namespace tailor {
namespace {

class ConvertStep final : public Step {
 public:
  ConvertStep(Value* source, Value* target, Constant::Convert convert)
      : Step("convert weights", {source}, {target}), convert_(std::move(convert)) {}

  Status Run(Environment&) override {
    convert_(inputs[0]->data, outputs[0]->data);
    return {};
  }

 private:
  Constant::Convert convert_;
};

}  // namespace

Value* Derive(Program& program, Value* source, std::initializer_list<int64_t> key, DataType type, const Shape& shape,
              Constant::Convert convert) {
  Value* derived = program.NewValue(type, shape, source->quantization);
  if (!derived->bytes) return derived;
  if (source->constant) {
    derived->in_arena = false;
    derived->constant = Constant::Derive(source->constant, key, derived->bytes, std::move(convert));
  } else {
    program.steps.push_back(std::make_unique<ConvertStep>(source, derived, std::move(convert)));
  }
  return derived;
}

const Quantization* RepeatChannels(Program& program, const Quantization& quantization, int64_t times) {
  const size_t channels = quantization.scales.size();
  if (channels <= 1) return &quantization;
  Quantization repeated{std::vector<float>(channels * times),
                        std::vector<int32_t>(channels * times, quantization.zero_points[0])};
  for (size_t i = 0; i < repeated.scales.size(); ++i) repeated.scales[i] = quantization.scales[i % channels];
  return program.NewQuantization(std::move(repeated));
}

Value* RepeatBias(Program& program, Value* bias, int64_t times) {
  if (!bias) return nullptr;
  const int64_t bytes = bias->bytes;
  return Derive(program, bias, {FormTag("tile"), bytes, times}, bias->type, {bias->size() * times},
                [=](const std::byte* from, std::byte* to) {
                  for (int64_t i = 0; i < times; ++i) std::memcpy(to + i * bytes, from, bytes);
                });
}

Value* SplitWords(Program& program, Value* words, const Shape& shape) {
  const int64_t count = words->size();
  return Derive(program, words, {FormTag("half"), count}, DataType::kInt8, shape,
                [count](const std::byte* __restrict from, std::byte* __restrict to) {
                  for (int64_t i = 0, end = count; i < end; ++i) {
                    to[i] = from[2 * i] ^ std::byte{0x80};
                    to[end + i] = from[2 * i + 1];
                  }
                });
}

Status WidenWeights(Program& program, Value*& weights) {
  const int bits = BitsOf(weights->type);
  if (bits >= 8) return {};
  TAILOR_REQUIRE(weights->constant, "%s weights must be constant", Name(weights->type));
  const int64_t count = weights->size();
  weights = Derive(program, weights, {FormTag("wide"), bits, count}, DataType::kInt8, weights->shape,
                   [=](const std::byte* from, std::byte* to) {
                     const auto* narrow = reinterpret_cast<const uint8_t*>(from);
                     auto* bytes = reinterpret_cast<int8_t*>(to);
                     // The lowest bits come first.
                     const auto field = [](uint8_t byte, int index, int width) {
                       return static_cast<int8_t>(byte << (8 - width * (index + 1))) >> (8 - width);
                     };
                     int64_t i = 0;
                     for (; bits == 4 && i + 2 <= count; i += 2)
                       bytes[i] = field(narrow[i / 2], 0, 4), bytes[i + 1] = field(narrow[i / 2], 1, 4);
                     for (; i < count; ++i) bytes[i] = field(narrow[i * bits / 8], i % (8 / bits), bits);
                   });
  return program.TakeError();
}

}  // namespace tailor
