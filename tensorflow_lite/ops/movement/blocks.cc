// Ops that trade blocks of pixels for channels or for images of the batch.
#include "tensorflow_lite/steps/blocks.h"

#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/ops/common/checks.h"
#include "tensorflow_lite/ops/common/shapes.h"
#include "tensorflow_lite/ops/movement/rules.h"

namespace tailor::ops {
namespace {

Status DepthToSpaceRule(Lowering& op, Rearrangement& result) {
  TAILOR_TRY(op.Expect(1, 1));
  TAILOR_TRY(ExpectRank(*op.input(0), 4, "the input"));
  const Shape& source = op.input(0)->shape;
  const int64_t block = op.option(DepthToSpaceOptions::block_size);
  TAILOR_REQUIRE(block > 0 && source[3] % (block * block) == 0, "%d channels do not make blocks of %d by %d", source[3],
                 static_cast<int>(block), static_cast<int>(block));
  result.shape = {source[0], source[1] * block, source[2] * block, source[3] / (block * block)};
  if (source.size() == 0) return {};
  const int order[] = {0, 1, 3, 2, 4};
  result.Add(op.input(0), Piece::Permutation({source[0], source[1], source[2], block, source[3] / block}, order));
  return {};
}

Status SpaceToDepthRule(Lowering& op, Rearrangement& result) {
  TAILOR_TRY(op.Expect(1, 1));
  TAILOR_TRY(ExpectRank(*op.input(0), 4, "the input"));
  const Shape& source = op.input(0)->shape;
  const int64_t block = op.option(SpaceToDepthOptions::block_size);
  TAILOR_REQUIRE(block > 0 && source[1] % block == 0 && source[2] % block == 0,
                 "an image of %d by %d does not divide into blocks of %d", source[1], source[2],
                 static_cast<int>(block));
  result.shape = {source[0], source[1] / block, source[2] / block, SaturatingProduct(source[3], block * block)};
  if (source.size() == 0 || result.shape.Defect()) return {};
  const int order[] = {0, 1, 3, 2, 4};
  const Shape blocks = {source[0], source[1] / block, block, source[2] / block, block * source[3]};
  result.Add(op.input(0), Piece::Permutation(blocks, order));
  return {};
}

// The block's height and width, and for each axis of the input the amounts before and after. An input of three
// dimensions counts as one pixel wide.
struct Blocking {
  int64_t height, width;
  int64_t amounts[8] = {};
};

Status KnownBlocking(Lowering& op, Blocking& blocking) {
  TAILOR_TRY(op.Expect(3, 1));
  const int axes = op.input(0)->rank() - 2;
  TAILOR_REQUIRE(axes == 1 || axes == 2, "the input must have 3 or 4 dimensions");
  std::vector<int64_t> block, amounts;
  TAILOR_TRY(KnownList(op, 1, axes, "the block's shape", block));
  TAILOR_TRY(KnownList(op, 2, 2 * axes, "the table of paddings or crops", amounts));
  for (int64_t side : block) TAILOR_REQUIRE(side > 0 && side <= INT32_MAX, "the block has an impossible size");
  for (int i = 0; i < 2 * axes; ++i) {
    TAILOR_REQUIRE(amounts[i] >= 0 && amounts[i] <= INT32_MAX, "a padding or crop is out of range");
    blocking.amounts[2 + i] = amounts[i];
  }
  blocking.height = block[0];
  blocking.width = axes == 2 ? block[1] : 1;
  return {};
}

Shape AsImage(const Shape& shape) { return shape.rank() == 4 ? shape : WithAxis(shape, 2, 1); }

Status SpaceToBatchRule(Lowering& op, Rearrangement& result) {
  Blocking block;
  TAILOR_TRY(KnownBlocking(op, block));
  Value* input = op.input(0);
  Rearrangement padding;
  TAILOR_TRY(Surround(input, ZeroOf(op.program, *input), block.amounts, padding));
  const Shape space = AsImage(padding.shape);
  TAILOR_REQUIRE(space[1] % block.height == 0 && space[2] % block.width == 0,
                 "the padded input, %s, does not divide into blocks", padding.shape.ToString().c_str());
  const Shape batch = {SaturatingProduct(space[0], block.height * block.width), space[1] / block.height,
                       space[2] / block.width, space[3]};
  TAILOR_TRY(CheckSize(input->type, batch));
  result.shape = input->rank() == 4 ? batch : WithoutAxis(batch, 2);
  result.Add(Rearrange(op, *input, padding), SpaceToBatch(space, block.height, block.width));
  return {};
}

Status BatchToSpaceRule(Lowering& op, Rearrangement& result) {
  Blocking block;
  TAILOR_TRY(KnownBlocking(op, block));
  Value* input = op.input(0);
  const Shape batch = AsImage(input->shape);
  TAILOR_REQUIRE(batch[0] % (block.height * block.width) == 0, "a batch of %d does not make whole blocks", batch[0]);
  Rearrangement whole;
  const Shape& space = whole.shape = {batch[0] / (block.height * block.width), batch[1] * block.height,
                                      batch[2] * block.width, batch[3]};
  TAILOR_TRY(CheckSize(input->type, space));
  whole.Add(input, BatchToSpace(space, block.height, block.width));
  Shape cropped = space;
  for (int axis : {1, 2}) cropped.Set(axis, space[axis] - block.amounts[2 * axis] - block.amounts[2 * axis + 1]);
  TAILOR_REQUIRE(!cropped.Defect(), "the crops are larger than the image, %s", space.ToString().c_str());
  Piece crop = Piece::Box(cropped, space, cropped);
  for (int axis : {1, 2}) crop.SkipSource(axis, block.amounts[2 * axis]);
  result.shape = input->rank() == 4 ? cropped : WithoutAxis(cropped, 2);
  result.Add(Rearrange(op, *input, whole), std::move(crop));
  return {};
}

}  // namespace

Status LowerBatchToSpace(Lowering& op) { return LowerRule(op, BatchToSpaceRule); }
Status LowerDepthToSpace(Lowering& op) { return LowerRule(op, DepthToSpaceRule); }
Status LowerSpaceToBatch(Lowering& op) { return LowerRule(op, SpaceToBatchRule); }
Status LowerSpaceToDepth(Lowering& op) { return LowerRule(op, SpaceToDepthRule); }

}  // namespace tailor::ops
