"""Writes .tflite files with LiteRT's own schema classes, so that they owe nothing to our reader."""

from typing import Any, NamedTuple

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from flatbuffers import flexbuffers

from tests.support.options import set_options
from tests.support.pairs import TABLE
from tests.support.tensors import SUB_BYTE_RANGES, Blockwise, Quant, T, numpy_type


class Node(NamedTuple):
    op: str
    inputs: list
    outputs: list
    intermediates: list
    version: int
    custom_options: Any
    options: dict


class Model:
    """A subgraph, and the file in which it comes first. An option may name another Model, as WHILE's do.

    Unless given, the inputs are the tensors that nothing else fills and the outputs those that nothing reads.
    """

    def __init__(self, inputs=None, outputs=None, signature=None, metadata=None):
        self.nodes = []
        self.given_inputs, self.given_outputs = inputs, outputs
        self.signature = signature
        self.metadata = metadata or {}
        self.others = []  # subgraphs that no op names, such as other signatures

    def op(self, op, inputs, outputs=None, *, version=None, custom_options=None, intermediates=(), **options):
        """Adds a node and returns `outputs`: a tensor or a list, by default one tensor like the first input.

        Inputs are tensors, None for absent, or the contents of constants. A name that is not builtin is a custom op,
        with bytes or a dict for `custom_options`. The version is by default the highest in our table.
        """
        inputs = [T.of(value) for value in inputs]
        outputs = inputs[0].like() if outputs is None else outputs
        version = version or (TABLE[op].version if op in TABLE else 1)
        listed = [outputs] if isinstance(outputs, T) else list(outputs)
        self.nodes.append(Node(op, inputs, listed, list(intermediates), version, custom_options, options))
        return outputs

    @property
    def inputs(self):
        if self.given_inputs is not None:
            return self.given_inputs
        written = {tensor for node in self.nodes for tensor in node.outputs}
        read = dict.fromkeys(tensor for node in self.nodes for tensor in node.inputs if tensor)
        return [tensor for tensor in read if tensor.data is None and not tensor.variable and tensor not in written]

    @property
    def outputs(self):
        if self.given_outputs is not None:
            return self.given_outputs
        read = {tensor for node in self.nodes for tensor in node.inputs}
        return [tensor for node in self.nodes for tensor in node.outputs if tensor not in read]

    def subgraphs(self):
        found = [self]
        for graph in found:
            named = [value for node in graph.nodes for value in node.options.values() if isinstance(value, Model)]
            found += [other for other in dict.fromkeys(graph.others + named) if other not in found]
        return found

    def tensors(self):
        used = [tensor for node in self.nodes for tensor in node.inputs + node.outputs + node.intermediates]
        tensors = [tensor for tensor in [*self.inputs, *used, *self.outputs] if tensor]
        blocks = [tensor.quant for tensor in tensors if isinstance(tensor.quant, Blockwise)]
        tensors += [tensor for block in blocks for tensor in (block.scales, block.zero_points) if tensor]
        return list(dict.fromkeys(tensors))

    def to_schema(self):
        """The file as schema objects, which a test may damage before it calls `serialize`."""
        return _Writer(self).file

    def __bytes__(self):
        return serialize(self.to_schema())


def single(op, inputs, outputs=None, **options):
    """A model of one node; see Model.op."""
    model = Model()
    model.op(op, inputs, outputs, **options)
    return model


def serialize(file):
    builder = flatbuffers.Builder()
    builder.Finish(file.Pack(builder), b"TFL3")
    return bytes(builder.Output())


def _make(table, **fields):
    made = getattr(schema, table + "T")()
    vars(made).update(fields)
    return made


def _stored(tensor):
    if tensor.dtype == "string":
        words = [word.encode() if isinstance(word, str) else bytes(word) for word in np.ravel(tensor.data)]
        offsets = np.cumsum([4 * (len(words) + 2), *map(len, words)])
        return np.array([len(words), *offsets], "<i4").tobytes() + b"".join(words)
    data = np.asarray(tensor.data, numpy_type(tensor.dtype))
    if tensor.dtype in SUB_BYTE_RANGES:
        bits = np.unpackbits(data.reshape(-1, 1).view(np.uint8), axis=1, count=int(tensor.dtype[-1]), bitorder="little")
        return np.packbits(bits.ravel(), bitorder="little").tobytes()
    return data.tobytes()


def _quantization(quant, index):
    if isinstance(quant, Blockwise):
        details = _make(
            "BlockwiseQuantization",
            scales=index[quant.scales],
            zeroPoints=index[quant.zero_points],
            blockSize=quant.size,
        )
        return _make(
            "QuantizationParameters", detailsType=schema.QuantizationDetails.BlockwiseQuantization, details=details
        )
    scale, zero_point, axis = Quant(*quant)
    scales = np.array(scale, np.float32).ravel()
    zero_points = np.broadcast_to(zero_point, scales.shape).astype(np.int64)
    return _make("QuantizationParameters", scale=scales, zeroPoint=zero_points, quantizedDimension=axis)


def _dimension(dimension):
    if isinstance(dimension, int):
        return _make("DimensionMetadata", denseSize=dimension)
    segments, indices = (_make("Int32Vector", values=values) for values in dimension)
    kind = schema.SparseIndexVector.Int32Vector
    return _make(
        "DimensionMetadata",
        format=schema.DimensionType.SPARSE_CSR,
        arraySegmentsType=kind,
        arraySegments=segments,
        arrayIndicesType=kind,
        arrayIndices=indices,
    )


class _Writer:
    def __init__(self, model):
        self.graphs = model.subgraphs()
        self.codes = {}
        self.file = _make("Model", version=3, buffers=[_make("Buffer")], operatorCodes=[], signatureDefs=[])
        self.file.subgraphs = [self._subgraph(graph) for graph in self.graphs]
        self.file.metadata = [
            _make("Metadata", name=name, buffer=self._buffer(data)) for name, data in model.metadata.items()
        ]

    def _buffer(self, content):
        self.file.buffers.append(_make("Buffer", data=np.frombuffer(content, np.uint8)))
        return len(self.file.buffers) - 1

    def _subgraph(self, graph):
        index = {tensor: position for position, tensor in enumerate(graph.tensors())} | {None: -1}
        tensors = [self._tensor(tensor, index) for tensor in index if tensor]
        inputs, outputs = ([index[tensor] for tensor in side] for side in (graph.inputs, graph.outputs))
        if graph.signature:
            maps = [
                [_make("TensorMap", name=tensors[i].name, tensorIndex=i) for i in side] for side in (inputs, outputs)
            ]
            self.file.signatureDefs.append(
                _make(
                    "SignatureDef",
                    inputs=maps[0],
                    outputs=maps[1],
                    signatureKey=graph.signature,
                    subgraphIndex=self.graphs.index(graph),
                )
            )
        operators = [self._operator(node, index) for node in graph.nodes]
        return _make("SubGraph", tensors=tensors, inputs=inputs, outputs=outputs, operators=operators)

    def _tensor(self, tensor, index):
        made = _make(
            "Tensor",
            name=tensor.name or f"t{index[tensor]}",
            type=getattr(schema.TensorType, tensor.dtype.upper()),
            shape=[int(length) for length in tensor.shape],
            shapeSignature=tensor.signature,
            isVariable=tensor.variable,
            buffer=0 if tensor.data is None else self._buffer(_stored(tensor)),
            quantization=tensor.quant and _quantization(tensor.quant, index),
        )
        if tensor.sparsity:
            dimensions, block_map = tensor.sparsity
            made.sparsity = _make(
                "SparsityParameters",
                traversalOrder=list(range(len(dimensions))),
                blockMap=block_map or None,
                dimMetadata=[_dimension(dimension) for dimension in dimensions],
            )
        return made

    def _operator(self, node, index):
        code = getattr(schema.BuiltinOperator, node.op, schema.BuiltinOperator.CUSTOM)
        custom = code == schema.BuiltinOperator.CUSTOM
        if (node.op, node.version) not in self.codes:
            self.codes[node.op, node.version] = len(self.codes)
            self.file.operatorCodes.append(
                _make(
                    "OperatorCode",
                    builtinCode=code,
                    deprecatedBuiltinCode=min(code, 127),
                    customCode=node.op if custom else None,
                    version=node.version,
                )
            )
        operator = _make("Operator", opcodeIndex=self.codes[node.op, node.version])
        for side in ("inputs", "outputs", "intermediates"):
            setattr(operator, side, [index[tensor] for tensor in getattr(node, side)])
        if node.custom_options is not None:
            content = (
                flexbuffers.Dumps(node.custom_options) if isinstance(node.custom_options, dict) else node.custom_options
            )
            operator.customOptions = np.frombuffer(bytes(content), np.uint8)
        if not custom:
            options = {key: self.graphs.index(v) if isinstance(v, Model) else v for key, v in node.options.items()}
            set_options(operator, node.op, options)
        return operator
