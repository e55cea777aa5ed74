"""A resolved configuration, and running Bazel on one without saving it."""

import contextlib
import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tools.configure import cache, rc_file
from tools.configure.answers import resolve
from tools.configure.find_bazel import Bazel, find_bazel, pinned_bazel
from tools.configure.programs import environment, report
from tools.configure.setting import Answers, Texts
from tools.errors import UserError
from tools.starlark import ROOT

_LIBRARIES = ["nanobind", "highway", "flatbuffers", "tomli", "zopfli", "doctest", "pybind11"]


@dataclass(frozen=True)
class Configuration:
    answers: Answers
    bazel: Bazel
    rc_text: str

    @classmethod
    def make(
        cls,
        flags: Texts,
        variables: Texts | None = None,
        earlier: rc_file.EarlierRun | None = None,
        interactive: bool = False,
    ) -> "Configuration":
        """Resolves every setting, and reports the warnings."""
        _check_folders()
        earlier = earlier or rc_file.EarlierRun()
        answers, to_remember = resolve(flags, variables or {}, earlier.answers, interactive)
        # Once settled on the pinned Bazel, a checkout does not wait for the same probes to fail again.
        bazel, warnings = (pinned_bazel(), []) if earlier.bazel == pinned_bazel().path else find_bazel()
        for warning in [*warnings, *(warning for answer in answers.values() for warning in answer.warnings)]:
            report(f"warning: {warning}")
        options = [
            f"--repo_env=TAILOR_CACHE={cache.cache_root()}",
            f"--repo_env=TAILOR_PYTHON={os.path.realpath(sys.executable)}",
            *(option for answer in answers.values() for option in answer.options),
        ]
        return cls(answers, bazel, rc_file.render(bazel, options, to_remember))

    @classmethod
    def apart(cls, flags: Texts) -> "Configuration":
        """For our own tools: it takes nothing from variables or from the checkout, except the choice of Bazel."""
        return cls.make(flags, earlier=rc_file.EarlierRun(bazel=rc_file.read().bazel))

    def install_tools(self) -> None:
        chosen = [package for answer in self.answers.values() for package in answer.packages]
        cache.install_all([*([cache.pin("bazel")] if self.bazel.prefix else []), *chosen, *map(cache.pin, _LIBRARIES)])

    @contextlib.contextmanager
    def session(self, output_base: Path | None = None, keep_server: bool = False) -> Iterator["Session"]:
        """Runs Bazel under this configuration. With an `output_base`, the checkout's outputs are left alone too."""
        self.install_tools()
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".bazelrc") as rc:
            rc.write(rc_file.standing_alone(self.rc_text))
            if output_base:
                rc.write("\nbuild --experimental_convenience_symlinks=ignore\n")
            rc.flush()
            startup = [f"--output_base={output_base}"] if output_base else []
            session = Session([str(self.bazel.path), "--noworkspace_rc", f"--bazelrc={rc.name}", *startup])
            try:
                yield session
            finally:
                if output_base and not keep_server:
                    session.run("shutdown")


def _check_folders() -> None:
    if not str(ROOT).isascii():
        raise UserError(f"Bazel cannot build in {ROOT}: move the checkout to a path that is all ASCII")
    if not re.fullmatch("[!-~]+", tools := str(cache.cache_root())):
        raise UserError(f"Bazel cannot run from {tools}: set TAILOR_CACHE to an ASCII path with no spaces")


def lasting_output_base(name: str) -> Path:
    """Where this checkout keeps the outputs of a configuration that is not its own."""
    return cache.cache_root() / "outputs" / f"{name}-{hashlib.sha256(os.fsencode(ROOT)).hexdigest()[:12]}"


@dataclass(frozen=True)
class Session:
    command: Sequence[str]

    @classmethod
    def of_tests(cls) -> "Session":
        """The session in which tools/test built the installed wheel, for tests that need another target."""
        return cls(json.loads(os.environ["TAILOR_TEST_BAZEL"]))

    def run(self, *arguments: str) -> None:
        self._run(arguments, stdout=None)

    def output(self, *arguments: str) -> str:
        return self._run([*arguments, "--ui_event_filters=-info", "--noshow_progress"], stdout=subprocess.PIPE)

    def build(self, *targets: str, options: Sequence[str] = ()) -> list[Path]:
        """Builds the targets and returns their files, with those of any folder among them."""
        self.run("build", "--show_result=0", *options, *targets)
        root = Path(self.output("info", "output_base").strip(), "execroot", "tflite_tailor")
        listed = self.output("cquery", "--output=files", *options, " + ".join(targets))
        outputs = [root / line for line in listed.splitlines()]
        return [file for output in outputs for file in (sorted(output.iterdir()) if output.is_dir() else [output])]

    def _run(self, arguments: Sequence[str], stdout: int | None) -> str:
        command = [*self.command, *arguments]
        with subprocess.Popen(
            command, cwd=ROOT, env=environment(), stdin=subprocess.DEVNULL, stdout=stdout, text=True
        ) as client:
            try:
                output: str = client.communicate()[0]
            finally:
                # Asked to stop, the client cancels the build. Killed, it would leave the server at work.
                client.terminate()
                client.wait()  # after Ctrl-C, leaving the `with` block would not
        if client.returncode:
            raise UserError(f"`bazel {arguments[0]}` failed; its messages are above")
        return output
