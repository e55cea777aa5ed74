#include "tensorflow_lite/plan/step.h"

namespace tailor {

Step::Step(const char* kind, std::vector<Value*> inputs, std::vector<Value*> outputs)
    : kind(kind), inputs(std::move(inputs)), outputs(std::move(outputs)) {}

Step::~Step() = default;

Status Step::Prepare(Program&) { return {}; }

LinearStep* Step::AsLinear() { return nullptr; }

}  // namespace tailor
