"""tools/test: builds the full wheel, installs it in an environment of its own, and runs every check on it."""

import argparse
import json
from collections.abc import Sequence

from tools.configure import rc_file
from tools.configure.configuration import Configuration, lasting_output_base
from tools.starlark import ROOT
from tools.testing.environment import TestEnvironment
from tools.testing.gpu import test_on_gpu
from tools.testing.lint import lint, reformat


def main(arguments: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="tools/test",
        usage="%(prog)s [--slow] [--only|--gpu] [PYTEST_ARGUMENT...]\n       %(prog)s --lint|--format [PATH...]",
        description="Builds the full wheel, installs it, and runs the linters, the C++ tests and pytest. "
        "The checkout's own configuration is neither used nor changed.",
        allow_abbrev=False,
    )
    parser.add_argument("--slow", action="store_true", help="add the slow tests, tools/sanitize and tools/matrix")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--only", action="store_true", help="run pytest alone")
    mode.add_argument("--gpu", action="store_true", help="build with CUDA, and run the GPU tests and benchmark alone")
    mode.add_argument("--lint", action="store_true", help="run the linters alone")
    mode.add_argument("--format", action="store_true", help="reformat the sources")
    options, rest = parser.parse_known_args(arguments)

    environment = TestEnvironment.prepare(*(["slow"] if options.slow else []))
    if options.lint or options.format:
        (lint if options.lint else reformat)(environment, rest)
        return
    if options.gpu:
        test_on_gpu(environment, rest)
        return
    if not options.only:
        lint(environment, [])

    configuration = Configuration.apart({})
    # A checkout that is configured just so shares its Bazel server and outputs with the tests.
    output_base = lasting_output_base("test") if rc_file.differs_from_saved(configuration.rc_text) else None
    with configuration.session(output_base) as bazel:
        (wheel,) = bazel.build("//:wheel_with_graph")
        environment.install(wheel)
        if not options.only:
            bazel.run("test", "//...")
        # Passed by the environment, so that `-m` among the arguments wins.
        markers = "" if options.slow else "-m 'not slow'"
        environment.run(["pytest", *rest], PYTEST_ADDOPTS=markers, TAILOR_TEST_BAZEL=json.dumps(bazel.command))
    if options.slow and not options.only:
        environment.run([ROOT / "tools" / "sanitize"])
        environment.run([ROOT / "tools" / "matrix", "--every", "10"])
