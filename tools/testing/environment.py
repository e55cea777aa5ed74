"""The virtual environment in which the linters and the tests run."""

import hashlib
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from tools.configure import cache
from tools.configure.programs import Command, environment, report, run_quietly
from tools.errors import UserError
from tools.starlark import ROOT

_FOLDER = ROOT / ".tailor" / "test"


@dataclass(frozen=True)
class TestEnvironment:
    folder: Path

    @classmethod
    def prepare(cls, *extra_groups: str) -> "TestEnvironment":
        """Makes the environment, or brings it up to pyproject.toml's dependency groups."""
        sys.path.insert(0, str(cache.install(cache.pin("tomli"))))
        import tomli

        groups = tomli.loads((ROOT / "pyproject.toml").read_text("utf-8"))["dependency-groups"]
        self = cls(_FOLDER / sys.implementation.cache_tag)
        with cache.once(self.folder) as needed:
            if needed:
                cache.make_environment(self.folder)
        for group in ["test", *extra_groups]:
            requirements = groups[group]
            stamp = self.folder / hashlib.sha256(repr(requirements).encode()).hexdigest()[:12]
            if requirements and not stamp.exists():
                report(f"Installing {', '.join(requirements)}")
                run_quietly("install the test packages", [self.python, "-m", "pip", "install", *requirements])
                stamp.touch()
        return self

    @property
    def python(self) -> Path:
        return self.folder / "bin" / "python"

    def install(self, wheel: Path) -> None:
        options = ["--force-reinstall", "--no-deps", "--no-index", "--no-compile"]
        run_quietly("install the wheel", [self.python, "-m", "pip", "install", *options, wheel])

    def run(self, command: Command, **variables: str) -> None:
        """Runs a command from the workspace, with the environment's programs first on PATH."""
        path = f"{self.folder / 'bin'}{os.pathsep}{os.environ['PATH']}"
        if subprocess.run(command, cwd=ROOT, env=environment(PATH=path, **variables)).returncode:
            raise UserError(f"{Path(command[0]).name} failed")
