"""`info`: what this build holds."""

from argparse import Namespace

from tensorflow_lite import _build_info, _core
from tensorflow_lite.cli.common import Exit, processors, show


def main(options: Namespace) -> Exit:
    ops: dict[str, list[str]] = {}
    for pair in _build_info.PAIRS:
        op, _, type_name = pair.rpartition(":")
        ops.setdefault(op, []).append(type_name)
    chosen = _core.instruction_set()
    report = {
        "version": _build_info.VERSION,
        "platform": _build_info.PLATFORM,
        "instruction_sets": _build_info.INSTRUCTION_SETS,
        "devices": [{"kind": "cpu", "instruction_set": chosen, "processors": processors()}],
        "ops": ops,
    }
    lines = [
        f"tflite-tailor {_build_info.VERSION} for {_build_info.PLATFORM}",
        f"Instruction sets: {', '.join(_build_info.INSTRUCTION_SETS)}",
        f"Device: CPU, {processors()} processors, using {chosen}",
        f"{len(ops)} ops:",
        *(f"  {op:32} {', '.join(types)}" for op, types in ops.items()),
    ]
    show(options, report, lines)
    return Exit.DONE
