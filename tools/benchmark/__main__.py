"""Times models beside LiteRT, from Python, C or the command line: latency, time to first result and peak memory."""

import argparse
import multiprocessing
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tools.benchmark import report
from tools.benchmark.measure import Settings, measure
from tools.benchmark.programs import build_timer
from tools.benchmark.runtimes import LITERT, OPENVINO, OURS, loader
from tools.errors import UserError, run_main


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m tools.benchmark", description=__doc__)
    parser.add_argument("models", nargs="+", type=Path, help=".tflite files, or folders of them")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=0.06, help="of each round (0.06)")
    parser.add_argument("--inputs", type=Path, metavar="FOLDER", help="MODEL.npz there replaces that model's noise")
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument("--c", nargs=2, type=Path, metavar=("OURS", "THEIRS"), help="time two libtensorflowlite_c")
    kind.add_argument("--command-line", action="store_true", help="time `run` beside a script on LiteRT")
    kind.add_argument("--openvino", action="store_true", help="add OpenVINO, in float32, as a second peer")
    parser.add_argument("--memory", action=argparse.BooleanOptionalAction, default=sys.platform == "linux")
    parser.add_argument("--markdown", type=Path, metavar="FILE", help="save the table")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="save an SVG chart")
    return parser.parse_args(arguments)


def main(arguments: Sequence[str]) -> None:
    options = _parse(arguments)
    models = [
        model for path in options.models for model in (sorted(path.glob("*.tflite")) if path.is_dir() else [path])
    ]
    if not models:
        raise UserError("no .tflite files were found")
    runtimes = [OURS, LITERT, *([OPENVINO] if options.openvino else [])]
    try:
        for runtime in runtimes:
            loader(runtime)
    except ImportError as error:
        raise UserError(f"{error}: install our wheel, ai-edge-litert and, for --openvino, openvino") from None
    if sys.modules["ai_edge_litert.interpreter"].Interpreter is sys.modules["tensorflow_lite.interpreter"].Interpreter:
        raise UserError("ai_edge_litert forwards to tflite-tailor here; install the real one")
    memory = options.memory and not options.c and not options.command_line
    with tempfile.TemporaryDirectory() as folder:
        libraries = zip(runtimes, options.c or (), strict=False)
        timers = {runtime: build_timer(library, Path(folder, runtime)) for runtime, library in libraries}
        timing = options.threads, options.rounds, options.seconds
        _compare(models, Settings(runtimes, *timing, options.inputs, memory, timers, options.command_line), options)


def _compare(models: list[Path], settings: Settings, options: argparse.Namespace) -> None:
    lines = [report.table_head(settings.runtimes, settings.memory)]
    print(lines[0])
    results: report.Results = {}
    for model in models:
        try:
            with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as process:
                results[model.stem] = process.submit(measure, model.absolute(), settings).result()
        except Exception as error:  # a crash included
            print(f"{model.stem} failed: {error}", file=sys.stderr)
            continue
        lines.append(report.table_row(model.stem, results[model.stem], settings.runtimes))
        print(lines[-1], flush=True)
    lines.append("\n" + report.summary(results))
    print(lines[-1])
    if options.markdown and results:
        options.markdown.write_text("\n".join(lines) + "\n", "utf-8")
    if options.chart and results:
        options.chart.write_text(report.chart(results, options.threads), "utf-8")
    if len(results) < len(models):
        raise UserError(f"{len(models) - len(results)} of {len(models)} models could not be timed")


if __name__ == "__main__":
    run_main(main)
