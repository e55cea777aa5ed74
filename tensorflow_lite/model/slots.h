// The field numbers of the file format's tables. A union's value follows its type, and a size follows its offset.
#pragma once

namespace tailor {

// clang-format off
struct ModelSlot { enum { kVersion, kOpCodes, kSubgraphs, kDescription, kBuffers, kMetadata = 6, kSignatures }; };
struct SubgraphSlot { enum { kTensors, kInputs, kOutputs, kNodes, kName }; };
struct TensorSlot {
  enum { kShape, kType, kBuffer, kName, kQuantization, kIsVariable, kSparsity, kShapeSignature, kExternalBuffer = 10 };
};
struct BufferSlot { enum { kData, kOffset }; };
struct NodeSlot {
  enum { kOpCode, kInputs, kOutputs, kOptionsType, kCustomOptions = 5, kIntermediates = 8, kLargeCustomOptionsOffset,
         kOptions2Type = 11 };
};
struct OpCodeSlot { enum { kNarrowCode, kCustomName, kVersion, kCode }; };
struct QuantizationSlot { enum { kScales = 2, kZeroPoints, kDetailsType, kDetails, kDimension }; };
struct BlockwiseSlot { enum { kScales, kZeroPoints, kBlockSize }; };
struct SparsitySlot { enum { kTraversalOrder, kBlockMap, kDimensions }; };
struct DimensionSlot { enum { kFormat, kDenseSize, kSegmentsType, kIndicesType = 4 }; };
struct SignatureSlot { enum { kInputs, kOutputs, kKey, kSubgraph = 4 }; };
struct BindingSlot { enum { kName, kTensor }; };
struct MetadataSlot { enum { kName, kBuffer }; };
// clang-format on

}  // namespace tailor
