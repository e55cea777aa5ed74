// The field numbers of the file format's tables. A union's value follows its type, and a size follows its offset.
#pragma once

#include <cstddef>

namespace tailor {

// Our own limit on the tensors, and on the nodes, of a file.
inline constexpr size_t kMaxItems = 1'000'000;

// clang-format off
struct ModelSlot { enum { kVersion, kOpCodes, kSubgraphs, kDescription, kBuffers, kMetadataBuffers, kMetadata,
                         kSignatures, kExternalGroups, kExternalBuffers }; };
struct SubgraphSlot { enum { kTensors, kInputs, kOutputs, kNodes, kName, kDebugMetadata }; };
struct TensorSlot {
  enum { kShape, kType, kBuffer, kName, kQuantization, kIsVariable, kSparsity, kShapeSignature, kHasRank,
         kVariants, kExternalBuffer };
};
struct BufferSlot { enum { kData, kOffset }; };
struct NodeSlot {
  enum { kOpCode, kInputs, kOutputs, kOptionsType, kCustomOptions = 5, kCustomOptionsFormat, kMutatedInputs,
         kIntermediates, kLargeCustomOptionsOffset, kOptions2Type = 11, kDebugMetadata = 13 };
};
struct OpCodeSlot { enum { kNarrowCode, kCustomName, kVersion, kCode }; };
struct QuantizationSlot { enum { kMin, kMax, kScales, kZeroPoints, kDetailsType, kDetails, kDimension }; };
struct BlockwiseSlot { enum { kScales, kZeroPoints, kBlockSize, kBlockShape }; };
struct SparsitySlot { enum { kTraversalOrder, kBlockMap, kDimensions }; };
struct DimensionSlot { enum { kFormat, kDenseSize, kSegmentsType, kIndicesType = 4 }; };
struct SignatureSlot { enum { kInputs, kOutputs, kKey, kSubgraph = 4 }; };
struct BindingSlot { enum { kName, kTensor }; };
struct MetadataSlot { enum { kName, kBuffer }; };
// clang-format on

}  // namespace tailor
