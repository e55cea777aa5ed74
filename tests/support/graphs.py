"""Helpers for the tests of tensorflow_lite.graph."""

import tempfile
from pathlib import Path

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from flatbuffers.table import Table

from tests.support.check import litert
from tests.support.replay import run
from tools.selection.pairs import needs_of


def in_litert(graph, *arrays):
    """What LiteRT, with its default kernels, makes of the saved graph."""
    return run(litert(bytes(graph), "AUTO"), [[np.asarray(array) for array in arrays]])[0]


def ops_of(graph):
    """The pairs that ./configure would select for the saved graph."""
    with tempfile.TemporaryDirectory() as folder:
        graph.save(Path(folder, "graph.tflite"))
        return needs_of(Path(folder, "graph.tflite")).pairs


def with_descriptions(inputs, outputs):
    """A TFLITE_METADATA entry that names the model, and each of its inputs and outputs."""
    builder = flatbuffers.Builder()

    def table(fields):
        builder.StartObject(max(fields) + 1)
        for slot, offset in fields.items():
            builder.PrependUOffsetTRelativeSlot(slot, offset, 0)
        return builder.EndObject()

    def vector(offsets):
        builder.StartVector(4, len(offsets), 4)
        for offset in reversed(offsets):
            builder.PrependUOffsetTRelative(offset)
        return builder.EndVector()

    sides = [vector([table({0: builder.CreateString(name)}) for name in side]) for side in (inputs, outputs)]
    builder.Finish(
        table({0: builder.CreateString("the model"), 3: vector([table({2: sides[0], 3: sides[1]})])}), b"M001"
    )
    return bytes(builder.Output())


def descriptions(file):
    """The names in a model's TFLITE_METADATA: its own, its inputs' and its outputs'."""
    model = schema.ModelT.InitFromPackedBuf(file)
    (content,) = (
        model.buffers[entry.buffer].data.tobytes() for entry in model.metadata if entry.name == b"TFLITE_METADATA"
    )

    def name(table):
        return table.String(table.Pos + table.Offset(4)).decode() if table.Offset(4) else ""

    def tables(table, slot):
        field = table.Offset(4 + 2 * slot)
        return [Table(content, table.Indirect(table.Vector(field) + 4 * i)) for i in range(table.VectorLen(field))]

    root = Table(content, int.from_bytes(content[:4], "little"))
    return name(root), *([name(each) for each in tables(tables(root, 3)[0], slot)] for slot in (2, 3))
