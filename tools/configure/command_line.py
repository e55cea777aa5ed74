"""The flags and the help of ./configure, made from the declared settings."""

import argparse
import shlex
import textwrap
from collections.abc import Sequence
from typing import NoReturn

from tools.configure.setting import NONE, Setting, Texts
from tools.configure.settings import SETTINGS
from tools.errors import UserError
from tools.words import suggestion

_DESCRIPTION = """\
Chooses what goes into the wheel, installs the tools that the build lacks into your cache, and writes
.tf_configure.bazelrc. After that, `tools/bazel build //:wheel` needs no network.

Each setting comes from its flag, its variable, a question (on a terminal), the answer that was last
given, or its default, in that order. If anything fails, the earlier configuration is kept."""

_EXAMPLES = """\
examples:
  ./configure                                         answer the questions
  ./configure --yes --build --models model.tflite     a wheel for one model, left in dist/
  ./configure --yes --build --platform linux_aarch64  the same models, for a 64-bit Raspberry Pi
  ./configure --yes --reset                           every op, for this machine

Tools are kept in TAILOR_CACHE (default: ~/.cache/tflite-tailor). docs/configure.md has the rest."""

_ACTIONS = {
    "yes": "ask nothing; it is implied where there is no terminal",
    "build": "then build the wheel, run the models on it, and leave it in dist/",
    "dry-run": "show the summary and the rc file, but save and build nothing",
    "reset": "forget the earlier answers",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message} (see ./configure --help)")


class _Formatter(argparse.RawDescriptionHelpFormatter):
    def _split_lines(self, text: str, width: int) -> list[str]:
        return [line for part in text.splitlines() for line in textwrap.wrap(part, width)]


def parse(arguments: Sequence[str], settings: Sequence[Setting] = SETTINGS) -> tuple[argparse.Namespace, Texts]:
    """Returns the actions, and the text of each setting that has a flag."""
    parser = _Parser(
        prog="./configure",
        usage="%(prog)s [--yes] [--build] [--dry-run] [--reset] [SETTING...]",
        description=_DESCRIPTION,
        epilog=_EXAMPLES,
        formatter_class=_Formatter,
        allow_abbrev=False,
    )
    for name, text in _ACTIONS.items():
        short = ["-y"] if name == "yes" else []
        parser.add_argument(*short, f"--{name}", action=argparse.BooleanOptionalAction, help=text)
    group = parser.add_argument_group("settings")
    for setting in settings:
        _add_setting(group, setting)

    parsed, unknown = parser.parse_known_args(_attach_compiler_flags(arguments))
    if unknown:
        known = [setting.flag for setting in settings] + [f"--{name}" for name in _ACTIONS]
        hint = " Did you mean --models?" if unknown[0].endswith(".tflite") else suggestion(unknown[0], known)
        parser.error(f"{unknown[0]} is not an option.{hint}")
    given = {setting.name: getattr(parsed, setting.name) for setting in settings}
    return parsed, {name: text_of(value) for name, value in given.items() if value is not None}


def text_of(value: str | Sequence[str]) -> str:
    """One text for a flag's arguments. Several are quoted, so that a parser can tell them apart again."""
    if isinstance(value, str):
        return value
    return value[0] if len(value) == 1 else shlex.join(value)


def _add_setting(group: argparse._ArgumentGroup, setting: Setting) -> None:
    text = f"{setting.help}\nvariable: {', '.join(setting.variables)}"
    if setting.metavar is None:
        group.add_argument(setting.flag, action="store_const", const="yes", help=text)
    elif setting.metavar.endswith("..."):
        group.add_argument(setting.flag, action="extend", nargs="+", metavar=setting.metavar[:-3], help=text)
    else:
        group.add_argument(setting.flag, metavar=setting.metavar, help=text)
    if setting.metavar is None or setting.optional:
        off = [NONE] if setting.optional else "no"
        negated = "--no-" + setting.flag.removeprefix("--")
        group.add_argument(negated, dest=setting.name, action="store_const", const=off, help="turn that off again")


def _attach_compiler_flags(arguments: Sequence[str]) -> list[str]:
    """argparse would take the value in `--opt-flags -O3` for another option."""
    words = iter(arguments)
    return [f"{word}={next(words, '')}" if word == "--opt-flags" else word for word in words]
