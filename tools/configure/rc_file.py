"""Reads and writes .tf_configure.bazelrc. The remembered answers are a comment in it, so one rename saves both."""

import json
import os
import re
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from tools.configure.find_bazel import Bazel
from tools.configure.setting import Texts
from tools.errors import UserError
from tools.starlark import ROOT

RC_FILE = ROOT / ".tf_configure.bazelrc"
_BAZELISK_FILE = ROOT / ".bazeliskrc"
_HEADER = "# Written by ./configure, which replaces it. Options of your own go in .bazelrc.user.\n"
_ANSWERS_VERSION = 1


@dataclass(frozen=True)
class EarlierRun:
    answers: Texts = field(default_factory=dict)
    bazel: Path | None = None


def read() -> EarlierRun:
    comments = dict(re.findall(r"^# (answers|bazel): (.*)", _text_of(RC_FILE), re.MULTILINE))
    if "answers" not in comments:
        return EarlierRun()
    try:
        stored = json.loads(comments["answers"])
        if stored["version"] > _ANSWERS_VERSION:
            raise UserError(f"a later release wrote the answers in {RC_FILE.name}; --reset starts afresh")
        return EarlierRun({name: str(text) for name, text in stored["answers"].items()}, Path(comments["bazel"]))
    except (ValueError, KeyError, TypeError, AttributeError):
        raise UserError(f"the answers in {RC_FILE.name} are damaged; --reset starts afresh") from None


def render(bazel: Bazel, options: Iterable[str], answers: Texts) -> str:
    lines = [
        f"# answers: {json.dumps({'version': _ANSWERS_VERSION, 'answers': answers})}",
        f"# bazel: {bazel.path}",  # read by tools/bazel
    ]
    if bazel.prefix:
        # conda-forge's Bazel finds its shared libraries only from this root.
        lines.append("startup " + _quote(f"--output_user_root={bazel.prefix}/share/bazel"))
        lines.append("startup " + _quote(f"--server_javabase={bazel.prefix}/lib/jvm"))
    # `query` and `fetch` need the repositories too.
    lines += [f"{'common' if option.startswith('--repo_env') else 'build'} {_quote(option)}" for option in options]
    return _HEADER + "".join(line + "\n" for line in lines)


def write(text: str, bazel: Bazel) -> None:
    """Saves the configuration. A .bazeliskrc that the user wrote is left alone."""
    if not _BAZELISK_FILE.exists() or _text_of(_BAZELISK_FILE).startswith(_HEADER):
        if bazel.prefix:
            _replace(_BAZELISK_FILE, f"{_HEADER}USE_BAZEL_VERSION={bazel.path}\n")
        else:
            _BAZELISK_FILE.unlink(missing_ok=True)
    _replace(RC_FILE, text)


def differs_from_saved(text: str) -> bool:
    """Whether Bazel would be given other options than the checkout's own."""
    ours, saved = ([line for line in rc.splitlines() if not line.startswith("#")] for rc in (text, _text_of(RC_FILE)))
    return ours != saved


def standing_alone(text: str) -> str:
    """The workspace's .bazelrc, with `text` in place of the checkout's own configuration."""
    return _text_of(ROOT / ".bazelrc").replace(f"try-import %workspace%/{RC_FILE.name}\n", text)


def _quote(option: str) -> str:
    if re.fullmatch(r"[\w/=:,.@+-]+", option, re.ASCII):
        return option
    return "'" + re.sub(r"(['\\])", r"\\\1", option) + "'"


def _text_of(path: Path) -> str:
    return path.read_text("utf-8", "replace") if path.exists() else ""


def _replace(path: Path, text: str) -> None:
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=path.name + ".") as folder:
        draft = Path(folder, path.name)
        draft.write_text(text, "utf-8")
        os.replace(draft, path)
