"""Asks a Python or a compiler what it is. Probes return plain records and print nothing."""

import json
import os
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tools.configure.programs import ask
from tools.errors import UserError

# Old Pythons must be able to run this, so that they can be refused by their version.
_PYTHON_PROBE = """
import json, platform, sys, sysconfig
free_threaded = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))
packages = [folder for folder in sys.path if folder.endswith("-packages")]
print("\\n" + json.dumps([platform.python_implementation(), "%d.%d" % sys.version_info[:2], free_threaded] + packages))
"""


@dataclass(frozen=True)
class Python:
    path: Path
    implementation: str
    version: str  # such as 3.12
    free_threaded: bool
    site_packages: Sequence[Path]


@dataclass(frozen=True)
class Compiler:
    path: Path
    version: str
    machine: str  # such as x86_64-linux-gnu


def find_program(text: str) -> Path:
    """A path, or a name on PATH. Links stay unresolved: they are what makes a virtual environment or a clang++."""
    # A terminal puts quotes round a file that is dropped on it.
    found = shutil.which(os.path.expanduser(text)) or shutil.which(os.path.expanduser(text.strip("\"'")))
    if not found:
        raise UserError("it is not a program" if os.path.exists(text) else "there is no such program")
    return Path(os.path.abspath(found))


def probe_python(path: Path) -> Python:
    try:
        answer = json.loads(ask([path, "-c", _PYTHON_PROBE]).splitlines()[-1])
        implementation, version, free_threaded, *site_packages = answer
    except (ValueError, IndexError, TypeError):
        raise UserError(f"{path} is not a Python") from None
    return Python(path, implementation, version, free_threaded, list(map(Path, site_packages)))


def probe_compiler(path: Path) -> Compiler:
    version, machine = (ask([path, flag]).strip().partition("\n")[0] for flag in ("--version", "-dumpmachine"))
    try_compiling([path], "#include <span>\nstd::span<int> works;\n")
    return Compiler(path, version, machine)


def try_compiling(command: Sequence[str | Path], source: str = "", **variables: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        file, output = Path(folder, "probe.cc"), Path(folder, "probe.o")
        file.write_text(source)
        ask([*command, "-std=c++20", "-c", file, "-o", output], 60, **variables)
        if not output.exists():
            raise UserError(f"{command[0]} is not a C++ compiler")
