"""tools/sanitize: one build under ASan and UBSan, for the tests and for both fuzz targets."""

import argparse
import shutil
import zipfile
from collections.abc import Sequence
from pathlib import Path

from tools.configure import cache
from tools.configure.configuration import Configuration, lasting_output_base
from tools.configure.programs import ask
from tools.errors import UserError
from tools.starlark import ROOT
from tools.testing.environment import TestEnvironment

_FOLDER = ROOT / ".tailor" / "sanitize"
_SEEDS = _FOLDER / "seeds"
_TESTS = ["tests/ops", "tests/rewrites", "tests/hostile"]
_TARGETS = ["bytes", "structure"]
_LARGEST_FILE = 20_000
_SHORT_RUN = 100_000


def main(arguments: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="tools/sanitize",
        description="Builds the wheel and two fuzz targets under ASan and UBSan. `tests` runs the op tests on every "
        "instruction set and saves their models; `bytes` and `structure` fuzz from those.",
    )
    parser.add_argument("stages", nargs="*", metavar="tests|bytes|structure", help="default: all three")
    parser.add_argument("--minutes", type=int, help="fuzz each target this long (default: a short, seeded run)")
    options = parser.parse_args(arguments)
    stages = options.stages or ["tests", *_TARGETS]
    if unknown := set(stages) - {"tests", *_TARGETS}:
        parser.error(f"there is no stage {', '.join(sorted(unknown))}")

    environment = TestEnvironment.prepare()
    clang = cache.install(cache.pin("clang")) / "bin" / "clang++"
    with Configuration.apart({"compiler": str(clang)}).session(lasting_output_base("sanitize")) as bazel:
        built = bazel.build("//:wheel", *(f"//tests/fuzz:{name}" for name in _TARGETS), options=["--config=fuzz"])
    files = {"wheel" if file.suffix == ".whl" else file.name: file for file in built}
    if "tests" in stages:
        _run_tests(environment, clang, files["wheel"])
    for target in _TARGETS:
        if target in stages:
            _fuzz(environment, files[target], options.minutes)


def _sanitizer_options(*more: str) -> dict[str, str]:
    common = ["allow_addr2line=1", "print_stacktrace=1", "handle_abort=1"]
    return {"ASAN_OPTIONS": ":".join([*common, *more]), "UBSAN_OPTIONS": ":".join(common)}


def _run_tests(environment: TestEnvironment, clang: Path, wheel: Path) -> None:
    package = _FOLDER / "package"
    for folder in (package, _SEEDS):
        shutil.rmtree(folder, ignore_errors=True)
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(package)
    environment.run(
        ["pytest", "-q", "--capture=sys", "-m", "not slow", *_TESTS],
        PYTHONPATH=str(package),
        LD_PRELOAD=ask([clang, "--print-file-name=libclang_rt.asan-x86_64.so"]).strip(),
        TFLITE_RECORD_MODELS=str(_SEEDS),
        # Python never frees some of its own memory; the fuzz targets look for leaks.
        **_sanitizer_options("detect_leaks=0"),
    )


def _fuzz(environment: TestEnvironment, target: Path, minutes: int | None) -> None:
    if not _SEEDS.is_dir():
        raise UserError("there are no seeds yet; run `tools/sanitize tests` first")
    corpus, findings = _FOLDER / target.name, _FOLDER / "findings"
    if not minutes:
        shutil.rmtree(corpus, ignore_errors=True)
    for folder in (corpus, findings):
        folder.mkdir(exist_ok=True)
    length = [f"-max_total_time={60 * minutes}"] if minutes else ["-seed=1", f"-runs={_SHORT_RUN}"]
    # Twice the memory that the targets allow, so a larger allocation is one that escaped the limit.
    limits = [f"-max_len={_LARGEST_FILE}", "-timeout=60", "-malloc_limit_mb=4"]
    flags = [*length, *limits, f"-artifact_prefix={findings}/", "-verbosity=0", "-print_final_stats=1"]
    environment.run([target, *flags, corpus, _SEEDS, "tests/hostile/findings"], **_sanitizer_options())
