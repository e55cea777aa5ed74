"""Compute capabilities, from the ways that people type them to what nvcc is asked for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tools.configure.cuda_toolkit import Toolkit, installed_capabilities
from tools.errors import UserError
from tools.words import split_words

NATIVE, ALL_MAJOR = "native", "all-major"

_ITEM = re.compile(r"(?:(sm|compute)[_-]?)?([1-9]\d?)\.?(\d)([af]?)(\+ptx)?")
# The first architectures with code for one GPU alone, and for one family.
_FIRST_WITH_SUFFIX = {"": 0, "a": 90, "f": 100}


@dataclass(frozen=True, order=True)
class Architecture:
    number: int
    suffix: str = ""

    def __str__(self) -> str:
        return f"{self.number}{self.suffix}"


@dataclass(frozen=True)
class Capabilities:
    """In rising order. The driver compiles PTX for a GPU that has no machine code, such as a later one."""

    machine_code: Sequence[Architecture]
    ptx: Sequence[Architecture]

    @property
    def text(self) -> str:
        """In TensorFlow's notation, where compute_N stands for both. Parsing it gives the same again."""
        return ",".join(f"{'compute' if item in self.ptx else 'sm'}_{item}" for item in self.machine_code)

    @property
    def summary(self) -> str:
        code, ptx = ", ".join(f"sm_{item}" for item in self.machine_code), ", ".join(f"compute_{i}" for i in self.ptx)
        return f"{code}, and PTX for {ptx}"


def parse_capabilities(text: str, toolkit: Toolkit) -> Capabilities:
    words = split_words(re.sub(r"\s*\+\s*", "+", text.lower()))
    if not words:
        raise UserError("it names no compute capability")
    items = [_parse_item(item, toolkit) for word in words for item in _expand(word, toolkit)]
    machine_code = sorted({architecture for architecture, _ in items})
    # PTX with a suffix would not run on a later GPU.
    ptx = {architecture for architecture, wants_ptx in items if wants_ptx} | {Architecture(machine_code[-1].number)}
    return Capabilities(machine_code, sorted(ptx))


def default_capabilities() -> str:
    return NATIVE if installed_capabilities() else ALL_MAJOR


def _expand(word: str, toolkit: Toolkit) -> list[str]:
    if word == ALL_MAJOR:
        return [
            str(number) for number in toolkit.architectures if number % 10 == 0 or number == toolkit.architectures[0]
        ]
    if word != NATIVE:
        return [word]
    if installed := installed_capabilities():
        return installed
    raise UserError("nvidia-smi shows no GPU here; name the capabilities, such as 8.6,9.0")


def _parse_item(word: str, toolkit: Toolkit) -> tuple[Architecture, bool]:
    found = _ITEM.fullmatch(word)
    if not found:
        raise UserError(f"'{word}' is not a compute capability; write them as 8.6, 86, sm_90a, compute_90 or 9.0+PTX")
    architecture = Architecture(int(found[2] + found[3]), found[4])
    if architecture.number not in toolkit.architectures or architecture.number < _FIRST_WITH_SUFFIX[found[4]]:
        supported = ", ".join(f"{number // 10}.{number % 10}" for number in toolkit.architectures)
        raise UserError(f"CUDA {toolkit.release} cannot build {word}; it builds {supported}")
    return architecture, found[1] == "compute" or bool(found[5])
