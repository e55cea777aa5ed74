"""Parses the command line, and turns failures into one message and an exit code."""

import argparse
import importlib
import json
import math
import os
import sys
from collections.abc import Sequence

from tensorflow_lite.cli.common import Exit
from tensorflow_lite.interpreter import MissingOpsError


def _count(text: str) -> int:
    if not text.strip().isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above zero")
    return int(text)


def _numbers(text: str) -> list[float]:
    numbers = [float(word) for word in text.strip("[]() ").replace(",", " ").split()]
    if not all(map(math.isfinite, numbers)):
        raise argparse.ArgumentTypeError(f"{text!r} is not finite")
    return numbers


def _shape(text: str) -> tuple[str, list[int]]:
    name, _, lengths = text.rpartition("=")
    return name, [_count(word) for word in lengths.lower().strip("[]() ").replace("x", " ").replace(",", " ").split()]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="tflite-tailor",
        description="Looks into, runs, times and checks .tflite models.",
        epilog="Exit codes: 0 done; 1 an input failed or results differ; 2 bad arguments or files; 3 ops are missing.",
    )
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, purpose: str) -> argparse.ArgumentParser:
        made = commands.add_parser(name, help=purpose, description=purpose)
        made.add_argument("--json", action="store_true", help="print JSON")
        if name != "info":
            made.add_argument("model", help="a .tflite file or its URL")
            made.add_argument("--storage-options", type=json.loads, metavar="JSON", help="for fsspec, with a URL")
            made.add_argument("--signature", help="by default the model's main subgraph")
            made.add_argument(
                "--shape", type=_shape, action="append", default=[], metavar="[INPUT=]1,2,3", help="resize an input"
            )
        return made

    command("inspect", "what a model holds, and whether this build can run it")

    run = command("run", "run a model on .npy, .npz, image or WAV files, or on folders of them")
    run.add_argument("inputs", nargs="+", metavar="input")
    run.add_argument("--labels", metavar="FILE", help="one a line; by default those packed in the model")
    run.add_argument("--top", type=_count, default=5, metavar="K", help="how many classes to show (5)")
    run.add_argument("--output", metavar="FILE", help="save the outputs in a .npy or .npz file")
    run.add_argument("--mean", type=_numbers, help="images become (pixel - mean) / std; one number, or one a channel")
    run.add_argument("--std", type=_numbers)
    run.add_argument("--sample-rate", type=_count, metavar="HZ", help="the model's; WAV files are resampled to it")
    run.add_argument("--threads", type=_count, help="by default one for each processor")

    benchmark = command("benchmark", "time a model and each of its steps")
    benchmark.add_argument("--threads", type=_count, default=1)
    benchmark.add_argument("--runs", type=_count, help="by default as many as take a second")
    benchmark.add_argument("--trace", metavar="FILE", help="save a trace that Perfetto opens")

    check = command("check", "compare a model's results with LiteRT's")
    check.add_argument("--threads", type=_count, default=1)

    for runner in (run, benchmark, check):
        runner.add_argument("--delegate", metavar="NAME[:DEVICE]", help="cuda or tensorrt, in a wheel that has it")

    command("info", "what this build holds")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")  # type: ignore[union-attr]
    try:
        return int(importlib.import_module(f"tensorflow_lite.cli.{options.command}").main(options))
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return Exit.FAILED
    except (ValueError, RuntimeError, OSError, ImportError, MemoryError) as error:
        print(f"error: {error}", file=sys.stderr)
        if options.json:
            print(json.dumps({"error": str(error)}))
        return Exit.MISSING_OPS if isinstance(error, MissingOpsError) else Exit.BAD_INPUT
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
