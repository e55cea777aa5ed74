#pragma once

#include <vector>

#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/steps/elementwise/formula.h"

namespace tailor {

// Runs a formula over blocks small enough that its intermediate results stay in the first-level cache.
class Evaluator {
 public:
  // The formula must outlive this. A read or a last term whose value is null stands for the `data` given to Run.
  Status Prepare(const Formula& formula);

  // Once for each run, before any thread calls Run.
  void Begin() {
    if (refills_) FillTiles();
  }
  // Computes elements [first, first + count). `data` points at element `first`.
  void Run(int64_t first, int64_t count, std::byte* data = nullptr) const;

  int64_t block() const { return block_; }
  int64_t nanoseconds() const { return nanoseconds_; }

 private:
  enum class Place : uint8_t {
    kValue,      // the block lies in a value
    kData,       // or in the caller's data
    kTemporary,  // or in the workspace, where a kernel writes it
    kExpanded,   // or in the workspace, where a broadcast operand is written out for each block
    kTile,       // or in a copy of an operand that recurs, long enough for a block that starts anywhere in its period
  };

  // One for each term.
  struct Instruction {
    kernels::MapKernel kernel;
    const Term* term;
    Value* value;
    uint32_t offset;  // into the workspace or the tiles
    uint32_t period;
    Place place;
    uint8_t element_size;
    uint8_t sources[3];
  };

  int64_t TileLength(const Instruction& instruction) const { return Least(size_, instruction.period + block_ - 1); }
  void FillTile(const Instruction& instruction);
  void FillTiles();
  void RunBlock(int64_t first, int64_t count, std::byte* data, int64_t done) const;

  std::vector<Instruction> instructions_;
  int64_t size_ = 0, block_ = 0, nanoseconds_ = 0;
  bool refills_ = false;
  Buffer tiles_;
};

}  // namespace tailor
