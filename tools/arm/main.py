"""Builds the Arm kernels, refuses spills in their inner loops, and prints what llvm-mca makes of the main ones."""

import argparse
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tools.arm.loops import Core, Loop, inner_loops
from tools.configure.configuration import Configuration, lasting_output_base
from tools.errors import UserError
from tools.starlark import ROOT

_PAGE = ROOT / "docs" / "arm.md"
_A53, _A55, _A72 = (Core(name, f"cortex-{name.lower()}") for name in ["A53", "A55", "A72"])
# LLVM gives the A76 and the A710 no model of their own that is as close as that of their server counterparts.
_A76, _A710 = Core("A76", "neoverse-n1"), Core("A710", "neoverse-n2")


@dataclass(frozen=True)
class Kernel:
    label: str
    library: str
    # The functions whose loops must not spill. The table shows the one that does most of the work.
    functions: str
    uses_dot: bool = True


@dataclass(frozen=True)
class Target:
    platform: str
    isa: str
    cores: Sequence[Core]


_KERNELS = [
    Kernel("float32 product", "product_float", "MultiplyTiles", uses_dot=False),
    Kernel("int8 product", "product_int8", "MultiplyTiles"),
    Kernel("dynamic-range product", "product_dynamic", "MultiplyTiles"),
    Kernel("int16 product", "product_sums", "MultiplyTiles.*WordDot"),
    Kernel("int4 product", "nibble_product", "MultiplyTile"),
    Kernel("float32 depthwise 3x3", "depthwise_float", "SeveralRows<3", uses_dot=False),
    Kernel("int8 depthwise 3x3", "depthwise_sliding", r"Slide(Widened)?<3, \d(, false)?>"),
]
_TARGETS = [
    Target("linux_aarch64", "neon", [_A53, _A72, _A76]),
    Target("linux_aarch64", "dotprod", [_A55, _A76]),
    Target("linux_aarch64", "i8mm", [_A710]),
    Target("linux_armv7l", "neon", [Core("A72", "cortex-a72", "armv8a")]),
]


def _loops(target: Target) -> Iterator[tuple[Kernel, list[Loop]]]:
    kernels = [kernel for kernel in _KERNELS if kernel.uses_dot or target.isa == "neon"]
    configuration = Configuration.apart({"platform": target.platform, "python_version": "3.12"})
    with configuration.session(lasting_output_base("matrix"), keep_server=target != _TARGETS[-1]) as bazel:
        files = bazel.build(*(f"//tensorflow_lite/kernels:{kernel.library}.{target.isa}" for kernel in kernels))
    for kernel in kernels:
        library = next(file for file in files if file.name.startswith(f"lib{kernel.library}.{target.isa}."))
        loops = [loop for loop in inner_loops(library) if re.search(kernel.functions, loop.function)]
        if not loops:
            raise UserError(f"{library} has no loop in a function like {kernel.functions}")
        yield kernel, loops


def _prominence(loop: Loop) -> tuple[int, int, int]:
    """The widest tile first, then the tallest, then the smaller stride."""
    width = re.search(r"MultiplyTiles.*, (\d)ul?>\(", loop.function)
    return int(width[1]) if width else 0, loop.products, -len(loop.instructions)


def _table(target: Target, found: Sequence[tuple[Kernel, list[Loop]]]) -> Iterator[str]:
    yield f"### {target.platform}, `{target.isa}`\n"
    header = ["Kernel", "Instructions", "Products", "Spills", "Reloads", *(core.name for core in target.cores)]
    rows = [header, ["---"] * len(header)]
    for kernel, loops in found:
        loop = max(loops, key=_prominence)
        rates = [f"{rate:.1f} ({rate / limit:.0%})" for rate, limit in map(loop.rates, target.cores)]
        rows.append([kernel.label, *map(str, [len(loop.instructions), loop.products, *loop.stack_traffic()]), *rates])
    yield from (f"| {' | '.join(row)} |" for row in rows)
    yield ""


def main(arguments: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(prog="tools/arm_loops", description=__doc__)
    parser.add_argument("--update", action="store_true", help="also rewrite the tables at the end of docs/arm.md")
    options = parser.parse_args(arguments)
    lines, spilling = list[str](), list[str]()
    for target in _TARGETS:
        found = list(_loops(target))
        lines += _table(target, found)
        name = f"{target.platform} {target.isa}"
        spilling += [f"{name}: {loop.function}" for _, loops in found for loop in loops if loop.stack_traffic()[0]]
    tables = "\n".join(lines)
    print(tables, end="")
    if spilling:
        raise UserError("\n  ".join(["these inner loops spill:", *spilling]))
    if options.update:
        _PAGE.write_text(_PAGE.read_text(encoding="utf-8").partition("### linux_")[0] + tables, encoding="utf-8")
