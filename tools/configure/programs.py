"""Runs other programs: probes that may hang, and installers that may take a while."""

import contextlib
import itertools
import os
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from tools.errors import UserError
from tools.starlark import ROOT

Command = Sequence[str | Path]

_PROGRESS_SECONDS = 10


def report(message: str) -> None:
    """Shows progress or a warning, as one write so that threads do not mix their lines."""
    sys.stderr.write(message + "\n")


def environment(**variables: str) -> dict[str, str]:
    """Our environment for a child. pip's build isolation would otherwise follow it and hide its packages."""
    return {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "PYTHONHOME")} | variables


def ask(command: Command, seconds: float = 20, **variables: str) -> str:
    """Returns what a program prints when it is run in the workspace."""
    with _start(command, variables, own_group=True) as process:
        try:
            output = process.communicate(timeout=seconds)[0]
        except subprocess.TimeoutExpired:
            raise UserError(f"{command[0]} did not answer within {seconds:g} s") from None
        finally:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
    if process.returncode:
        raise UserError(f"{command[0]} failed{_tail(output)}")
    return output


def run_quietly(what: str, command: Command, **variables: str) -> None:
    """Runs a program that may take minutes. Its output is shown only if it fails."""
    with _start(command, variables, own_group=False) as process:
        for waited in itertools.count(_PROGRESS_SECONDS, _PROGRESS_SECONDS):
            try:
                output = process.communicate(timeout=_PROGRESS_SECONDS)[0]
                break
            except subprocess.TimeoutExpired:
                report(f"  still working: {what} ({waited} s)")
    if process.returncode:
        raise UserError(f"could not {what}{_tail(output)}")


@contextlib.contextmanager
def _start(command: Command, variables: dict[str, str], own_group: bool) -> Iterator[subprocess.Popen[str]]:
    try:
        process = subprocess.Popen(
            command,
            cwd=ROOT,
            env=environment(**variables),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            start_new_session=own_group,
        )
    except OSError as error:
        raise UserError(f"cannot run {command[0]}: {error.strerror}") from error
    with process:
        try:
            yield process
        finally:
            process.kill()


def _tail(output: str) -> str:
    lines = output.strip().splitlines()[-10:]
    return "\n  ".join([":", *lines]) if lines else ""
