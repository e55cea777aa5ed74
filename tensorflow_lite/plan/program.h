// The steps for one stretch of a subgraph over which every shape is known. Rewrites work on this.
#pragma once

#include <memory>
#include <vector>

#include "tensorflow_lite/plan/step.h"

namespace tailor {

class Program {
 public:
  explicit Program(Environment& environment);
  ~Program();

  Environment& environment;
  MemoryClaim memory;  // for its arena, and what it folded
  // In running order. A rewrite removes a step by resetting its pointer; the gaps are closed after each rewrite.
  std::vector<std::unique_ptr<Step>> steps;
  std::vector<std::unique_ptr<Value>> values;
  bool is_whole = false;  // no other program runs a part of its subgraph

  // These never return null. A shape that breaks a limit gives an empty value, and is reported by TakeError.
  Value* NewValue(DataType type, const Shape& shape, const Quantization* quantization = nullptr);
  Value* NewConstant(DataType type, const Shape& shape, std::shared_ptr<Constant> constant,
                     const Quantization* quantization = nullptr);
  Value* NewConstant(DataType type, const Shape& shape, const void* copied, const Quantization* quantization = nullptr);
  // The memory of `base` from `offset` bytes on, under another shape. It costs nothing to run.
  Value* NewView(Value* base, const Shape& shape, size_t offset = 0);
  const Quantization* NewQuantization(Quantization quantization);

  void Fail(Status error);
  Status TakeError();

  // Prepares a step and loads its constant inputs. A step that owns other steps calls this for them.
  Status Prepare(Step& step);

  bool Owns(const Value* value) const;

 private:
  std::vector<std::unique_ptr<Quantization>> quantizations_;
  Status error_;
};

// Who writes and who reads each value's memory, views included, as of construction. Steps are given by position.
class Uses {
 public:
  explicit Uses(const Program& program);

  // The one step that writes the value's memory, or -1.
  int Writer(Value* value) const;
  // The one step that reads it, or -1. Also -1 if the value is kept or lies outside the arena.
  int OnlyReader(Value* value) const;
  // In order; a step that reads it twice is listed once.
  const std::vector<int>& Readers(Value* value) const;
  // True if only this program's steps see it, so that a rewrite may do away with it.
  bool IsPrivate(Value* value) const;

 private:
  struct Entry {
    int writer = -1;
    int writers = 0;
    bool is_private = false;
    std::vector<int> readers;
  };
  const Entry& Find(Value* value) const;

  const Program& program_;
  std::vector<Entry> entries_;  // by value id; the last one stands for values of other programs
};

// True if two values are the same bytes in the same order, whatever their shapes.
bool SameMemory(Value* a, Value* b);

}  // namespace tailor
