#pragma once

#include <vector>

#include "tensorflow_lite/plan/program.h"

namespace tailor::optimize {

// Uses, and the moving of steps to later positions.
class Schedule : public Uses {
 public:
  explicit Schedule(Program& program);

  // True if the step at `from` would read the same inputs at `to`. Who needs its outputs is the caller's concern.
  bool CanDelay(int from, int to) const;

  // Null unless the step there is of that class and has no effects.
  template <class T>
  T* At(int position) const {
    Step* step = position < 0 ? nullptr : program_.steps[position].get();
    return step && !step->has_effects ? step->As<T>() : nullptr;
  }

 private:
  Program& program_;
  std::vector<int> effects_before_;
};

// The memory of `base` from `offset` bytes on, with the type and quantization of `like`.
Value* ViewLike(Program& program, Value* base, const Value& like, const Shape& shape, size_t offset = 0);

// Credits `step` with the nodes of one that it takes over.
void InheritNodes(Step& step, const Step& other);

}  // namespace tailor::optimize
