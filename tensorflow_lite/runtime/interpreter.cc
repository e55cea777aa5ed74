#include "tensorflow_lite/runtime/interpreter.h"

#include "tensorflow_lite/runtime/choose_isa.h"
#include "tensorflow_lite/runtime/resolve.h"

namespace tailor {

Interpreter::Interpreter(std::shared_ptr<const Model> model, const Registry& registry, Options options,
                         kernels::Isa isa)
    : environment_(std::move(model), registry, std::move(options), isa), executors_(graph().subgraphs.size()) {}

Interpreter::~Interpreter() = default;

Status Interpreter::Create(std::shared_ptr<const Model> model, const Registry& registry, Options options,
                           std::unique_ptr<Interpreter>& interpreter) {
  kernels::Isa isa;
  TAILOR_TRY(ChooseIsa(isa));
  std::unique_ptr<Interpreter> created(new Interpreter(std::move(model), registry, std::move(options), isa));
  created->lacks_ops_ = !CheckOps(created->environment_, false).ok();
  if (created->lacks_ops_) TAILOR_TRY(CheckOps(created->environment_, true));
  interpreter = std::move(created);
  return {};
}

Executor& Interpreter::executor(int subgraph) {
  if (!executors_[subgraph]) {
    executors_[subgraph] = std::make_unique<Executor>(environment_, subgraph);
    executors_[subgraph]->checks_ops = lacks_ops_;
  }
  return *executors_[subgraph];
}

const Shape& Interpreter::shape(int tensor, int subgraph) const {
  return executors_[subgraph] ? executors_[subgraph]->shape(tensor) : graph().subgraphs[subgraph].tensors[tensor].shape;
}

}  // namespace tailor
