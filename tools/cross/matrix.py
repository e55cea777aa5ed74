"""For each platform: build, audit, run; then one table."""

import argparse
import contextlib
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from tools.configure import cache
from tools.configure.command_line import text_of
from tools.configure.configuration import Configuration, Session, lasting_output_base
from tools.configure.parsers import headers_version
from tools.configure.programs import Command, environment, report
from tools.cross import audits, cases, machines
from tools.errors import UserError
from tools.platforms import INSTRUCTION_SETS, PLATFORMS
from tools.selection.pairs import select
from tools.starlark import ROOT, load_bzl
from tools.testing.environment import TestEnvironment

_EXAMPLE = ROOT / "examples" / "shapes" / "shapes.tflite"
_PYTHON_VERSIONS: list[str] = load_bzl("third_party/python/pin.bzl").PYTHON_VERSIONS
_REPEAT_EVERY = 10
_REPLAY_SECONDS = 3600


@dataclass
class Row:
    platform: str
    built: str = "no"
    audited: str = "no"
    runs: list[str] = field(default_factory=list)
    failed: bool = False

    def passed(self, what: str, result: str) -> None:
        report(f"{self.platform}: {what}: {result}")
        self.runs.append(f"{what}: {result}")

    @contextlib.contextmanager
    def noting_failure(self, what: str) -> Iterator[None]:
        try:
            yield
        except UserError as error:
            report(f"{self.platform}: {what}: {error}")
            self.runs.append(f"FAILED: {what}")
            self.failed = True


class Matrix:
    def __init__(self, options: argparse.Namespace, test_environment: TestEnvironment) -> None:
        self._options = options
        self._environment = test_environment
        self._selection = {"models": text_of([str(path) for path in options.models])} if options.models else {}
        self._temporary = tempfile.TemporaryDirectory()
        self._scratch = Path(self._temporary.name)

    def run(self) -> None:
        with self._temporary:
            if not self._options.no_run:
                self._prepare_cases()
            # Only the first session's end stops the Bazel server, which serves every configuration in between.
            with Configuration.apart(self._selection).session(lasting_output_base("matrix")):
                rows = [self._check(name) for name in self._options.platforms]
        print(f"\n{'platform':16}{'built':26}{'audited':9}run")
        for row in rows:
            print(f"{row.platform:16}{row.built:26}{row.audited:9}" + f"\n{'':51}".join(row.runs or ["not run"]))
        if failed := [row.platform for row in rows if row.failed]:
            raise UserError(f"{', '.join(failed)} failed; the causes are above")

    def _prepare_cases(self) -> None:
        options = self._options
        folder = (options.cases or self._scratch / "recorded").absolute()
        cases.record(folder, self._environment, [_EXAMPLE, *(path.absolute() for path in options.same_bytes)])
        pairs = select(Configuration.apart(self._selection).answers["models"].value, []) if options.models else None
        runnable = cases.runnable(folder, pairs)
        self._all_cases = cases.link_sample(runnable, options.every, self._scratch / "all")
        self._sample = cases.link_sample(runnable, options.every * _REPEAT_EVERY, self._scratch / "sample")

    def _session(self, **flags: str) -> contextlib.AbstractContextManager[Session]:
        return Configuration.apart(self._selection | flags).session(lasting_output_base("matrix"), keep_server=True)

    def _check(self, name: str) -> Row:
        report(f"\n== {name}")
        row = Row(name)
        platform = PLATFORMS[name]
        with row.noting_failure("build"):
            wheels = {
                version: self._build_wheel(ROOT / "dist", platform=name, python_version=version)
                for version in _PYTHON_VERSIONS
            }
            library = self._build_c_library(name)
            example = self._build_wheel(
                self._scratch / name, platform=name, python_version=_PYTHON_VERSIONS[-1], models=str(_EXAMPLE)
            )
            row.built = f"{_kilobytes(wheels[_PYTHON_VERSIONS[-1]])}, example {_kilobytes(example)}"
        if row.failed:
            return row

        with row.noting_failure("audit"):
            for wheel in wheels.values():
                audits.audit_wheel(wheel, platform, audits.FULL_WHEEL_BUDGET)
            audits.audit_wheel(example, platform, audits.SELECTIVE_WHEEL_BUDGET)
            audits.audit_binary(library, platform, ["TfLite*", "Tailor*"])
            row.audited = "yes"
        if self._options.no_run or not platform.tested:
            return row
        with row.noting_failure("run"):
            if platform.tested == "c_library":
                self._run_c_library(row)
            else:
                self._run_wheels(row, wheels, example)
        return row

    def _build_wheel(self, folder: Path, **flags: str) -> Path:
        with self._session(**flags) as bazel:
            (wheel,) = bazel.build("//:wheel")
        folder.mkdir(exist_ok=True)
        return Path(shutil.copyfile(wheel, folder / wheel.name))

    def _build_c_library(self, name: str) -> Path:
        with self._session(platform=name, python_version=_PYTHON_VERSIONS[-1]) as bazel:
            bundle = bazel.build("//:c_library")[0].parent
        shutil.make_archive(str(ROOT / "dist" / f"tensorflowlite_c-{name}"), "zip", bundle)
        return next(path for path in bundle.rglob("*") if path.suffix in (".so", ".dylib", ".dll"))

    def _run_wheels(self, row: Row, wheels: dict[str, Path], example: Path) -> None:
        for number, machine in enumerate(machines.machines(row.platform)):
            folder = self._sample if machine.repeats_kernels else self._all_cases
            wheel = wheels[headers_version(machine.python_version)]
            with row.noting_failure(machine.label):
                result = self._run_python(row.platform, machine, wheel, cases.SUPPORT / "replay.py", folder)
                row.passed(machine.label, result)
            if number == 0:
                with row.noting_failure("the example's own wheel"):
                    answer = self._run_python(row.platform, machine, example, _EXAMPLE.with_name("run.py"))
                    audits.require("triangle" in answer, f"it says {answer}")
            if machine.label == "qemu Nehalem":
                with row.noting_failure("a wheel for a newer processor"):
                    self._expect_import_error(row, machine)

    def _expect_import_error(self, row: Row, machine: machines.Machine) -> None:
        flags = {"models": str(_EXAMPLE), "isa": "avx2", "python_version": machine.python_version}
        wheel = self._build_wheel(self._scratch / "tuned", **flags)
        script = "try:\n import tensorflow_lite.interpreter\nexcept ImportError as error:\n print(error)"
        audits.require("avx2" in self._run_python(row.platform, machine, wheel, "-c", script), "it was imported")
        row.passed(machine.label, "an AVX2-only wheel raises ImportError")

    def _run_python(self, name: str, machine: machines.Machine, wheel: Path, *arguments: str | Path) -> str:
        with tempfile.TemporaryDirectory() as site:
            cache.pip_install(Path(site), str(wheel), *machines.pip_options(PLATFORMS[name], machine.python_version))
            separator = ";" if PLATFORMS[name].os == "windows" else ":"
            search_path = separator.join(map(str, [site, *machine.search_path]))
            return _last_line([*machine.command, *arguments], site, PYTHONPATH=search_path, **machine.variables)

    def _run_c_library(self, row: Row) -> None:
        platform = PLATFORMS[row.platform]
        with self._session(platform=row.platform, python_version=_PYTHON_VERSIONS[-1]) as bazel:
            static = ["--features=static_musl"] if platform.libc == "glibc" else []
            (runner,) = bazel.build("//tests/support:c_runner", options=static)
        sets = ",".join(isa.name for isa in INSTRUCTION_SETS[platform.cpu])
        for processor in platform.processors:
            qemu = machines.qemu(platform, processor, machines.musl_root(platform) if platform.libc == "musl" else None)
            result = _last_line(
                [sys.executable, cases.SUPPORT / "replay_c.py", self._all_cases, sets, *qemu, runner], ROOT
            )
            row.passed(f"C API, qemu {processor}", result)


def _last_line(command: Command, folder: str | Path, **variables: str) -> str:
    try:
        result = subprocess.run(
            command,
            cwd=folder,
            env=environment(**variables),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_REPLAY_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise UserError(f"no answer within {_REPLAY_SECONDS} s") from None
    audits.require(result.returncode == 0, f"status {result.returncode}\n{result.stdout}{result.stderr[-2000:]}")
    return result.stdout.strip().rpartition("\n")[2]


def _kilobytes(path: Path) -> str:
    return f"{path.stat().st_size / 1000:,.0f} kB"
