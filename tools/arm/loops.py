"""Finds each function's inner loop in a disassembly, and has llvm-mca model it."""

import itertools
import re
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tools.configure import cache
from tools.configure.programs import ask
from tools.errors import UserError

# How many products each vector multiply forms, by its name and then its result's lanes (AArch64) or type (AArch32).
_PRODUCTS = {
    r"fmla v\d+\.4s|vfma\.f32 q": 4,
    r"(smull|smlal|smlsl)2? v\d+\.4s|(vmull|vmlal|vmlsl)\.s16": 4,
    r"(smull|smlal|smlsl)2? v\d+\.8h|(vmull|vmlal|vmlsl)\.s8": 8,
    r"sdot v\d+\.4s": 16,
    r"smmla": 32,
}
_BRANCH = re.compile(r"(?:b\.?(?:eq|ne|hs|lo|mi|pl|hi|ls|ge|lt|gt|le)?(?:\.w)?|[ct]bn?z) .*?0x([0-9a-f]+)$")
_ITERATIONS = 200


@dataclass(frozen=True)
class Core:
    name: str
    model: str  # llvm-mca's name for it, or for the design that it is based on
    triple: str = "aarch64"


def _products(instruction: str) -> int:
    return next((count for pattern, count in _PRODUCTS.items() if re.match(pattern, instruction)), 0)


def _tool(name: str) -> Path:
    return cache.install(cache.pin("llvm")) / "bin" / name


def _cycles(instructions: Sequence[str], core: Core) -> tuple[float, float]:
    """For one pass: the simulated cycles, and the least that the pipelines allow."""
    command = [str(_tool("llvm-mca")), f"-mtriple={core.triple}", f"-mcpu={core.model}", f"-iterations={_ITERATIONS}"]
    result = subprocess.run(command, input="\n".join(["top:", *instructions, ""]), text=True, capture_output=True)
    figures = dict(re.findall(r"^(Total Cycles|Block RThroughput): +([\d.]+)", result.stdout, re.MULTILINE))
    if result.returncode or len(figures) < 2:
        raise UserError(f"llvm-mca could not model {core.name}: {result.stderr.strip()}")
    return float(figures["Total Cycles"]) / _ITERATIONS, float(figures["Block RThroughput"])


@dataclass(frozen=True)
class Loop:
    function: str
    instructions: Sequence[str]

    @property
    def products(self) -> int:
        return sum(map(_products, self.instructions))

    def stack_traffic(self) -> tuple[int, int]:
        """Stores to the stack, which are spills, and loads from it, which without those only fetch constants."""
        stores = loads = 0
        bases = {"sp"}
        for instruction in self.instructions:
            name, *operands = re.findall(r"[\w.]+", instruction)
            if bases & set(operands) and re.match(r"v?(ld|st)", name):
                stores, loads = stores + ("st" in name), loads + ("ld" in name)
            if operands and not re.match(r"v?st|cmp|tst|[ct]bn?z", name):
                is_address = re.match("add|mov", name) and bases & set(operands[1:])
                bases = bases | {operands[0]} if is_address else bases - {operands[0]}
        return stores, loads

    def rates(self, core: Core) -> tuple[float, float]:
        """Products in a cycle, and what they would be if the loop held nothing but its multiplies."""
        multiplies = list(filter(_products, self.instructions))
        return self.products / _cycles(self.instructions, core)[0], self.products / _cycles(multiplies, core)[1]


def inner_loops(library: Path) -> Iterator[Loop]:
    """For each function that multiplies in a loop, the innermost loop that does the most, by its shortest way round."""
    listing = ask([_tool("llvm-objdump"), "--disassemble", "--demangle", "--no-show-raw-insn", library], 120)
    _, *parts = re.split(r"^[0-9a-f]+ <(.*)>:$", listing, flags=re.MULTILINE)
    for function, body in zip(parts[::2], parts[1::2], strict=True):
        lines = re.findall(r"^ *([0-9a-f]+):\s+(.*?)\s*(?:(?://|@| <).*)?$", body, re.MULTILINE)
        code = {int(address, 16): " ".join(text.split()) for address, text in lines}
        successors = _successors(code)
        heads = {target for at, targets in successors.items() for target in targets if target <= at}
        ways = {head: way for head in sorted(heads) if (way := _shortest_way_round(head, successors))}
        loops = [
            Loop(function, [re.sub(r"0x\w+$", "top", code[at]) if _BRANCH.match(code[at]) else code[at] for at in way])
            for way in ways.values()
            if all(len(ways.get(at, way)) >= len(way) for at in way)
        ]
        if loops := [loop for loop in loops if loop.products]:
            yield max(loops, key=lambda loop: loop.products)


def _successors(code: dict[int, str]) -> dict[int, list[int]]:
    """Where each instruction may lead. Calls lead nowhere, since they are off the usual path."""
    successors = {}
    for (at, text), following in itertools.zip_longest(code.items(), list(code)[1:]):
        jump = _BRANCH.match(text)
        stops = following is None or re.match(r"(b|b\.w|blx?|bx|br|ret)( |$)|pop.*pc", text)
        successors[at] = ([int(jump[1], 16)] if jump else []) + ([] if stops else [following])
    return successors


def _shortest_way_round(head: int, successors: dict[int, list[int]]) -> list[int]:
    came_from: dict[int, int] = {}
    queue = [head]
    for at in queue:
        for target in successors.get(at, []):
            if target == head:
                way = [at]
                while way[-1] != head:
                    way.append(came_from[way[-1]])
                return way[::-1]
            if target not in came_from:
                came_from[target] = at
                queue.append(target)
    return []
