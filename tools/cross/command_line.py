"""The options of tools/matrix, and its move into the environment that has the auditing tools."""

import argparse
import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from tools.errors import UserError
from tools.platforms import PLATFORMS, host_platform
from tools.starlark import ROOT
from tools.testing.environment import TestEnvironment


def main(arguments: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="tools/matrix",
        description="Builds each platform's wheels and C library into dist/, audits them, and runs the op tests "
        "on them under qemu or wine. The checkout's own configuration is neither used nor changed.",
    )
    parser.add_argument("platforms", nargs="*", metavar="PLATFORM", help=f"default: all of {', '.join(PLATFORMS)}")
    parser.add_argument("--models", nargs="+", type=Path, help="build for these models alone, and test their ops")
    parser.add_argument("--cases", type=Path, help="keep the recorded op tests in this folder, and reuse any there")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="run one case in N")
    parser.add_argument(
        "--same-bytes", nargs="+", type=Path, default=[], metavar="MODEL",
        help="more quantized models, beside the example, whose outputs must be the same bytes everywhere",
    )  # fmt: skip
    parser.add_argument("--no-run", action="store_true", help="build and audit only")
    parser.add_argument("--list", action="store_true", help="print the platforms as a GitHub Actions matrix")
    options = parser.parse_args(arguments)
    options.platforms = options.platforms or list(PLATFORMS)
    if unknown := [name for name in options.platforms if name not in PLATFORMS]:
        parser.error(f"there is no platform {unknown[0]}; choose from {', '.join(PLATFORMS)}")
    if options.every < 1:
        parser.error("--every must be at least 1")
    if options.list:
        print(json.dumps([{"platform": name, "runner": PLATFORMS[name].runner} for name in options.platforms]))
        return
    if not options.no_run and host_platform() != "linux_x86_64":
        raise UserError("the emulated machines need an x86-64 Linux host; --no-run builds and audits anywhere")

    environment = TestEnvironment.prepare("matrix")
    if Path(sys.prefix) != environment.folder:
        os.execv(environment.python, [str(environment.python), f"{ROOT}/tools/matrix", *arguments])
    from tools.cross.matrix import Matrix

    Matrix(options, environment).run()
