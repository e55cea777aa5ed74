"""Turns models and op names into (op, type) pairs, by the op table that the build and the runtime use."""

import functools
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from tools.errors import UserError
from tools.selection.model_reader import Node, read_nodes
from tools.starlark import load_bzl
from tools.words import folded, split_words, suggestion


class Lowering(Protocol):
    target: str
    function: str
    types: list[str]


class Op(Protocol):
    """What `op` in tensorflow_lite/ops/defs.bzl makes."""

    name: str
    custom: bool
    version: int
    key_side: str
    key_position: int
    weights: int | None
    types: list[str]
    lowerings: list[Lowering]


@dataclass
class ModelNeeds:
    pairs: set[str] = field(default_factory=set)
    own_ops: set[str] = field(default_factory=set)  # custom ops that the user's program must register


@functools.cache
def op_table() -> dict[str, Op]:
    return {op.name: op for op in load_bzl("tensorflow_lite/ops/table.bzl").OPS}


def needs_of(model: Path) -> ModelNeeds:
    """What a model needs. Refuses one that no selection could run."""
    needs = ModelNeeds()
    absent: set[str] = set()
    for node in read_nodes(model):
        name = _op_name(node)
        custom = name == "CUSTOM"
        name = node.custom_name if custom else name
        op = op_table().get(name)
        if op is None or op.custom != custom:
            (needs.own_ops if custom and not name.startswith("Flex") else absent).add(name)
        elif node.version > op.version:
            absent.add(f"{name} version {node.version}")
        else:
            type_name = _pair_type(op, node)
            (needs.pairs if type_name in op.types else absent).add(f"{name}:{type_name}")
    if absent:
        raise UserError(f"{model} needs what is not implemented: {', '.join(sorted(absent))}")
    return needs


def parse_ops(text: str) -> list[str]:
    """Normalises a list such as "conv_2d:INT8, ADD" to its distinct items, each "OP" or "OP:type"."""
    items = set()
    for item in split_words(re.sub(r"\s*:\s*", ":", text)):
        name, colon, type_name = item.partition(":")
        op = _find_op(name)
        if colon and type_name.lower() not in op.types:
            hint = suggestion(type_name.lower(), op.types)
            raise UserError(f"{op.name} has no type '{type_name}'.{hint} It has {', '.join(op.types)}")
        items.add(f"{op.name}{colon}{type_name.lower()}")
    return sorted(items)


def select(models: Iterable[Path], ops: Iterable[str]) -> set[str]:
    """The union of the models' pairs and of those that `parse_ops` items name."""
    pairs = {pair for model in models for pair in needs_of(model).pairs}
    for item in ops:
        pairs |= {item} if ":" in item else {f"{item}:{type_name}" for type_name in op_table()[item].types}
    return pairs


def gradient_needs(pairs: Iterable[str]) -> set[str]:
    """What --graph adds to a selection: the pairs that its gradients apply, and those of their gradients in turn."""
    table = load_bzl("tensorflow_lite/graph/gradients/needs.bzl")
    needs, waiting = set(table.GRAPH_NEEDS), list(pairs)
    while waiting:
        name, _, type_name = waiting.pop().partition(":")
        added = table.GRADIENT_NEEDS.get(name, []) if type_name == "float32" else []
        if type_name == "dynamic":
            added = [f"{name}:float32", *table.DYNAMIC_NEEDS]
        waiting += set(added) - needs
        needs.update(added)
    return needs


def _find_op(name: str) -> Op:
    for op in op_table().values():
        if folded(op.name) == folded(name):
            return op
    if name.upper() in load_bzl("tensorflow_lite/core/schema.bzl").BUILTIN_OPS:
        raise UserError(f"{name.upper()} is not implemented")
    raise UserError(f"there is no op '{name}'.{suggestion(name, op_table())}")


def _op_name(node: Node) -> str:
    names: list[str] = load_bzl("tensorflow_lite/core/schema.bzl").BUILTIN_OPS
    return names[node.builtin_code] if 0 <= node.builtin_code < len(names) else f"builtin op {node.builtin_code}"


def _pair_type(op: Op, node: Node) -> str:
    if op.key_side == "none":
        return "any"
    key = _type_name(node.input_types if op.key_side == "input" else node.output_types, op.key_position)
    if key == "float32" and op.weights is not None:
        weights = _type_name(node.input_types, op.weights)
        return "dynamic" if weights in load_bzl("tensorflow_lite/ops/defs.bzl").INTEGER_WEIGHT_TYPES else key
    return key


def _type_name(operands: tuple[int | None, ...], position: int) -> str:
    names: list[str] = load_bzl("tensorflow_lite/ops/defs.bzl").TENSOR_TYPES
    code = operands[position] if position < len(operands) else None
    if code is None:
        return "any"
    return names[code] if code < len(names) else f"type {code}"
