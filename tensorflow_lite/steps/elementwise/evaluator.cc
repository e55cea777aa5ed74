#include "tensorflow_lite/steps/elementwise/evaluator.h"

namespace tailor {
namespace {

constexpr int64_t kBlockBytes = 4096;
constexpr int64_t kWorkspaceBytes = 24 << 10;
// Room after each block for what Expand spills and kernels read. It also keeps blocks in different cache sets.
constexpr int64_t kGap = 64;
static_assert(kGap >= kernels::kExpandSlack);

}  // namespace

Status Evaluator::Prepare(const Formula& formula) {
  const int count = static_cast<int>(formula.terms.size());
  size_ = formula.size;
  int last_use[Formula::kMaxTerms] = {};
  int64_t widest = 1, cost = 0;
  instructions_.resize(count);
  for (int i = 0; i < count; ++i) {
    const Term& term = formula.terms[i];
    Instruction& instruction = instructions_[i];
    instruction = {.kernel = term.operation.kernel, .term = &term, .value = term.value, .place = Place::kValue};
    instruction.element_size = static_cast<uint8_t>(SizeOf(term.operation.type));
    for (int k = 0; k < 3; ++k) {
      instruction.sources[k] = static_cast<uint8_t>(term.sources[k] == kNoTerm ? i : term.sources[k]);
      last_use[instruction.sources[k]] = i;
    }
    widest = Most(widest, instruction.element_size);
    cost += term.operation.cost;
    if (!term.value) {
      instruction.place = term.is_read() || i == count - 1 ? Place::kData : Place::kTemporary;
    } else if (!term.broadcast.is_identity()) {
      // A tile pays if it is made once for all runs, or serves several blocks.
      const int64_t period = term.broadcast.period(), length = (period * instruction.element_size) + kBlockBytes;
      const bool pays = term.value->constant || size_ * instruction.element_size >= 3 * length;
      instruction.place = pays && length <= 3 * kBlockBytes ? Place::kTile : Place::kExpanded;
      instruction.period = static_cast<uint32_t>(period);
    }
  }
  nanoseconds_ = size_ / 48 * cost;

  // Terms share the workspace's slots. A slot is free again after its term's last use.
  int busy_until[Formula::kMaxTerms], slots = 0;
  bool blocked = count > 4;
  for (int i = 0; i < count; ++i) {
    Instruction& instruction = instructions_[i];
    blocked |= instruction.place > Place::kData || (instruction.kernel && i < count - 1);
    if (instruction.place != Place::kTemporary && instruction.place != Place::kExpanded) continue;
    int slot = 0;
    while (slot < slots && busy_until[slot] >= i) ++slot;
    slots += slot == slots;
    busy_until[slot] = last_use[i];
    instruction.offset = slot;
  }
  const int64_t slot_bytes = Least(kBlockBytes, (kWorkspaceBytes / Most(slots, 1) - kGap) / 256 * 256);
  block_ = Most(blocked ? Least(slot_bytes / widest, size_) : size_, 1);

  int64_t tile_bytes = 0;
  for (Instruction& instruction : instructions_) {
    if (instruction.place == Place::kTile) {
      instruction.offset = static_cast<uint32_t>(tile_bytes);
      tile_bytes += RoundUp(TileLength(instruction) * instruction.element_size, kAlignment);
      tile_bytes += instruction.value->constant ? 0 : kGap;
    } else {
      instruction.offset *= static_cast<uint32_t>(RoundUp(block_ * widest, kAlignment) + kGap);
    }
  }
  if (tile_bytes) TAILOR_TRY(tiles_.Allocate(tile_bytes + kGap));
  // In order, so that each constant's tile overwrites what the one before spilled.
  for (const Instruction& instruction : instructions_) {
    if (instruction.place != Place::kTile) continue;
    refills_ |= !instruction.value->constant;
    if (!instruction.value->constant) continue;
    TAILOR_TRY(instruction.value->Load());
    FillTile(instruction);
  }
  return {};
}

void Evaluator::FillTile(const Instruction& instruction) {
  // A tile is longer than a row of its operand, so Expand does write it.
  kernels::Expand(instruction.term->broadcast, instruction.element_size, instruction.value->data, 0,
                  TileLength(instruction), tiles_.data() + instruction.offset);
}

void Evaluator::FillTiles() {
  for (const Instruction& instruction : instructions_) {
    if (instruction.place == Place::kTile && !instruction.value->constant) FillTile(instruction);
  }
}

TAILOR_INLINE void Evaluator::RunBlock(int64_t first, int64_t count, std::byte* data, int64_t done) const {
  alignas(kAlignment) std::byte workspace[kWorkspaceBytes];
  const std::byte* blocks[Formula::kMaxTerms];
  const std::byte** next = blocks;
  for (const Instruction& instruction : instructions_) {
    const std::byte* block;
    if (instruction.place == Place::kValue) {
      block = instruction.value->data + first * instruction.element_size;
    } else if (instruction.place == Place::kData) {
      block = data + done * instruction.element_size;
    } else if (instruction.place == Place::kTile) {
      block = tiles_.data() + instruction.offset + (first ? first % instruction.period * instruction.element_size : 0);
    } else if (instruction.place == Place::kExpanded) {
      block = kernels::Expand(instruction.term->broadcast, instruction.element_size, instruction.value->data, first,
                              count, workspace + instruction.offset);
    } else {
      block = workspace + instruction.offset;
    }
    *next++ = block;
    if (!instruction.kernel) continue;
    const auto [a, b, c] = instruction.sources;
    instruction.kernel(count, blocks[a], blocks[b], blocks[c], const_cast<std::byte*>(block),
                       instruction.term->operation.params);
  }
}

void Evaluator::Run(int64_t first, int64_t count, std::byte* data) const {
  for (int64_t done = 0; done < count; done += block_) RunBlock(first + done, Least(block_, count - done), data, done);
}

}  // namespace tailor
