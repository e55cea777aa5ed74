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

  // Makes `copy`, which the step at `position` writes, a view of what that step reads there. False if that may change.
  bool Alias(Value* copy, Value* original, size_t offset, int position) const;

  // Null unless the step there is of that class and has no effects.
  template <class T>
  T* At(int position) const {
    Step* step = position < 0 ? nullptr : program_.steps[position].get();
    return step && !step->has_effects ? step->As<T>() : nullptr;
  }

 private:
  bool Stays(Value* value, int from, int to) const;

  Program& program_;
  std::vector<int> effects_before_;
};

// Moves a value of the arena, and so its views, to `offset` bytes into another.
void MakeView(Value* value, Value* base, size_t offset);

// The memory of `base` from `offset` bytes on, with the type and quantization of `like`.
Value* ViewLike(Program& program, Value* base, const Value& like, const Shape& shape, size_t offset = 0);

// Credits `step` with the nodes of one that it takes over.
void InheritNodes(Step& step, const Step& other);

}  // namespace tailor::optimize
