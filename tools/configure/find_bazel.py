"""Chooses between a Bazel that is on PATH and the pinned one."""

import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from tools.configure import cache
from tools.configure.programs import ask
from tools.errors import UserError

# 7.4 is the first that can bound its disk cache. 8 downloads rule sets that 7 has built in.
SUITABLE = ">=7.4.0,<8"
_PROBE_SECONDS = 10


@dataclass(frozen=True)
class Bazel:
    path: Path
    version: str
    prefix: Path | None = None  # the conda environment of the pinned one


def pinned_bazel() -> Bazel:
    package = cache.pin("bazel")
    prefix = cache.package_path(package)
    # bin/bazel is a wrapper that splits its arguments at spaces.
    return Bazel(prefix / "bin" / "bazel-real", package.version, prefix)


def find_bazel() -> tuple[Bazel, list[str]]:
    """Returns the Bazel to use, and why any others were passed over."""
    pinned = pinned_bazel()
    reasons: list[str] = []
    for path in filter(None, map(shutil.which, ["bazel", "bazelisk"])):
        try:
            # The variable keeps bazelisk from answering for the binary that an earlier run named in .bazeliskrc.
            output = ask([path, "--version"], _PROBE_SECONDS, USE_BAZEL_VERSION=pinned.version)
            return Bazel(Path(path).absolute(), _suitable_version(path, output)), reasons
        except UserError as error:
            reasons.append(f"{str(error).splitlines()[0].rstrip(':')}, so it is not used")
    return pinned, reasons


def _suitable_version(path: str, output: str) -> str:
    # What follows the numbers is a distributor's label, or marks a release candidate.
    found = re.search(r"^bazel (\d+(?:\.\d+)+)(rc\d+)?", output, re.MULTILINE | re.IGNORECASE)
    if not found:
        raise UserError(f"{path} does not say which version it is")
    sys.path.insert(0, str(cache.install(cache.pin("packaging"))))
    from packaging.specifiers import SpecifierSet

    version = found[1] + (found[2] or "")
    if not SpecifierSet(SUITABLE).contains(version, prereleases=True):
        raise UserError(f"{path} is Bazel {version} and the build needs {SUITABLE}")
    return version
