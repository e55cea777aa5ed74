// What both fuzz targets do with a file: load it, and allocate, run, read and resize each entry point.
#include <sys/resource.h>

#include <algorithm>
#include <cstdlib>

#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/runtime/interpreter.h"
#include "tensorflow_lite/runtime/registry.h"
#include "tests/fuzz/dice.h"

namespace tailor::fuzz {
namespace {

// The library takes this for the machine's memory. It keeps valid models quick, and shows what ignores the limit.
constexpr rlim_t kMemory = 2 << 20;
constexpr int kLoopTurns = 50;
constexpr int64_t kMostHashedItems = 1 << 24;

// LSH_PROJECTION hashes each item with each seed, so a valid one can take hours within that memory.
bool HashesTooMuch(const Executor& executor) {
  return std::ranges::any_of(executor.subgraph().nodes, [&](const Node& node) {
    if (node.op != OpCode::LSH_PROJECTION || node.inputs.size() < 2) return false;
    const auto elements = [&](int tensor) { return tensor == kNoTensor ? 0 : executor.shape(tensor).size(); };
    return SaturatingProduct(elements(node.inputs[0]), elements(node.inputs[1])) > kMostHashedItems;
  });
}

void Touch(Executor& executor, int tensor) {
  const Value* value;
  if (!executor.Read(tensor, value).ok() || !value->bytes) return;
  const volatile std::byte* data = value->data;
  std::byte ends[] = {data[0], data[value->bytes - 1]};
  (void)ends;
}

void Run(Executor& executor, Dice& dice) {
  if (!executor.Allocate().ok() || HashesTooMuch(executor)) return;
  const Subgraph& subgraph = executor.subgraph();
  for (int call = 0; call < 2; ++call) {
    for (int tensor : subgraph.inputs) {
      Value* input;
      if (executor.Write(tensor, input).ok() && input->type != DataType::kString) {
        dice.Fill(input->type, input->data, input->bytes);
      }
    }
    (void)executor.Invoke();  // after an error, the interpreter must still be safe to use
    for (int tensor : subgraph.outputs) Touch(executor, tensor);
  }
  if (!subgraph.tensors.empty()) Touch(executor, dice.Below(subgraph.tensors.size()));
}

void Exercise(Executor& executor, Dice& dice) {
  Run(executor, dice);
  if (executor.subgraph().inputs.empty() || !dice.OneIn(3)) return;
  const int input = dice.Among(executor.subgraph().inputs);
  Shape shape = executor.shape(input);
  if (shape.rank()) shape.Set(dice.Below(shape.rank()), dice.Below(6));
  if (executor.Resize(input, shape).ok()) Run(executor, dice);
  executor.ResetVariables();
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int*, char***) {
  const rlimit limit = {kMemory, kMemory};
  return setrlimit(RLIMIT_RSS, &limit);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  std::shared_ptr<const Model> model;
  if (!Model::FromBytes(data, size, nullptr, model).ok()) return 0;

  // The file decides every choice, so that a finding repeats.
  Dice dice(std::hash<std::string>()(model->graph().description) + size);
  const auto isa = static_cast<kernels::Isa>(dice.Below(static_cast<int>(kernels::Isa::kCount)));
  setenv("TFLITE_ISA", ProcessorHas(isa) ? Name(isa) : "", true);
  int turns = 0;
  Options options{.threads = dice.OneIn(8) ? 2 : 1, .keep_all_tensors = dice.OneIn(8), .interrupted = [&] {
                    return ++turns > kLoopTurns;
                  }};
  std::unique_ptr<Interpreter> interpreter;
  if (!Interpreter::Create(model, SelectedOps(), std::move(options), interpreter).ok()) return 0;
  Exercise(interpreter->executor(), dice);
  if (const auto& signatures = model->graph().signatures; !signatures.empty()) {
    Exercise(interpreter->executor(dice.Among(signatures).subgraph), dice);
  }
  return 0;
}

}  // namespace tailor::fuzz
