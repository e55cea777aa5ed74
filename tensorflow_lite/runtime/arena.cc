#include "tensorflow_lite/runtime/arena.h"

#include <algorithm>

#include "tensorflow_lite/core/arithmetic.h"

namespace tailor {
namespace {

// Best-fit allocation of offsets in an arena that grows at its end.
class Space {
 public:
  int64_t size() const { return size_; }

  int64_t Take(int64_t bytes) {
    Gap* best = nullptr;
    for (Gap& gap : gaps_) {
      if (gap.size() >= bytes && (!best || gap.size() < best->size())) best = &gap;
    }
    if (!best) {
      if (gaps_.empty() || gaps_.back().end != size_) gaps_.push_back({size_, size_});
      best = &gaps_.back();
      size_ = best->end = Least(best->begin + bytes, INT64_MAX / 2);
    }
    const int64_t offset = best->begin;
    best->begin += bytes;
    if (best->size() <= 0) gaps_.erase(gaps_.begin() + (best - gaps_.data()));
    return offset;
  }

  void GiveBack(int64_t offset, int64_t bytes) {
    auto next = gaps_.end();
    while (next != gaps_.begin() && next[-1].begin > offset) --next;
    Gap freed{offset, offset + bytes};
    if (next != gaps_.end() && next->begin == freed.end) {
      freed.end = next->end;
      next = gaps_.erase(next);
    }
    if (next != gaps_.begin() && next[-1].end == freed.begin) {
      next[-1].end = freed.end;
    } else {
      gaps_.insert(next, freed);
    }
    if (gaps_.size() > kMostGaps) gaps_.erase(std::ranges::min_element(gaps_, {}, &Gap::size));
  }

 private:
  static constexpr size_t kMostGaps = 512;  // each Take looks at them all

  struct Gap {
    int64_t begin, end;
    int64_t size() const { return end - begin; }
  };
  std::vector<Gap> gaps_;  // in order
  int64_t size_ = 0;
};

class Layout {
 public:
  explicit Layout(Program& program) : program_(program), slots_(program.values.size()) {
    for (size_t position = 0; position < program.steps.size(); ++position) {
      ForEachSlot(*program.steps[position], [&](Slot& slot) { slot.last_step = static_cast<int>(position); });
    }
    for (const auto& value : program.values) {
      slots_[value->id].bytes = RoundUp(Most(value->bytes, 1), kAlignment);
      if (Slot* slot = SlotOf(value.get()); slot && value->kept) slot->last_step = kForever;
    }
  }

  Status Apply(Buffer& arena) {
    for (size_t position = 0; position < program_.steps.size(); ++position) {
      Step& step = *program_.steps[position];
      ReuseInput(step, static_cast<int>(position));
      ForEachSlot(step, [&](Slot& slot) {
        if (slot.offset < 0) slot.offset = space_.Take(slot.bytes);
      });
      ForEachSlot(step, [&](Slot& slot) {
        if (slot.last_step != static_cast<int>(position)) return;
        space_.GiveBack(slot.offset, slot.bytes);
        slot.last_step = kReleased;
      });
    }
    TAILOR_TRY(program_.memory.Add(space_.size()).Within("the arena"));
    // Zeroed, so that a tensor read before the first run shows nothing of the heap.
    TAILOR_TRY(arena.AllocateZeroed(space_.size()).Within("the arena"));
    for (const auto& value : program_.values) {
      if (const Slot* slot = SlotOf(value.get()))
        value->data = arena.data() + Most(slot->offset, 0) + value->root_offset();
    }
#ifdef __SANITIZE_ADDRESS__
    // One arena would hide a step that runs from its own tensors into others.
    for (const auto& value : program_.values) {
      if (!SlotOf(value.get())) continue;
      Buffer& own = value->root()->storage;
      if (!own.data()) TAILOR_TRY(own.AllocateZeroed(value->root()->bytes));
      value->data = own.data() + value->root_offset();
    }
#endif
    return {};
  }

 private:
  static constexpr int kForever = INT32_MAX;
  static constexpr int kReleased = -1;

  struct Slot {
    int64_t offset = -1, bytes = 0;
    int last_step = kReleased;
  };

  Slot* SlotOf(Value* value) {
    const Value* root = value->root();
    return root->in_arena && program_.Owns(root) ? &slots_[root->id] : nullptr;
  }

  template <class Visit>
  void ForEachSlot(Step& step, const Visit& visit) {
    for (const auto* values : {&step.inputs, &step.outputs}) {
      for (Value* value : *values) {
        if (Slot* slot = SlotOf(value)) visit(*slot);
      }
    }
  }

  static bool IsReusable(const Step& step, size_t input) {
    Value* value = step.inputs[input];
    return input < 32 && (step.reusable_inputs >> input & 1) && SameMemory(value, value->root()) &&
           value->bytes == step.outputs[0]->bytes;
  }

  // Working in place halves the cache that a step touches.
  void ReuseInput(Step& step, int position) {
    if (!step.reusable_inputs) return;
    Value* output = step.outputs[0];
    Slot* target = SlotOf(output);
    if (!target || target->offset >= 0 || !SameMemory(output, output->root())) return;
    for (size_t candidate = 0; candidate < step.inputs.size() && candidate < 32; ++candidate) {
      Slot* source = SlotOf(step.inputs[candidate]);
      bool safe = source && source->last_step == position && source->offset >= 0;
      for (size_t other = 0; safe && other < step.inputs.size(); ++other) {
        safe = SlotOf(step.inputs[other]) != source || IsReusable(step, other);
      }
      if (!safe) continue;
      target->offset = source->offset;
      source->last_step = kReleased;
      return;
    }
  }

  Program& program_;
  std::vector<Slot> slots_;  // by value id; used for roots
  Space space_;
};

}  // namespace

Status LayOutArena(Program& program, Buffer& arena) { return Layout(program).Apply(arena); }

}  // namespace tailor
