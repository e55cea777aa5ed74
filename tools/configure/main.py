"""./configure: resolve the settings, install the tools, build if asked, and save the configuration last."""

import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from tools.configure import cache, command_line, rc_file
from tools.configure.configuration import Configuration
from tools.configure.settings import SETTINGS
from tools.configure.trial import try_models
from tools.platforms import host_platform
from tools.starlark import ROOT

_SIZE_REPORT = "size_report.txt"


def main(arguments: Sequence[str]) -> None:
    actions, flags = command_line.parse(arguments)
    host_platform()
    interactive = not actions.yes and sys.stdin is not None and sys.stdin.isatty()
    earlier = None if actions.reset else rc_file.read()
    configuration = Configuration.make(flags, os.environ, earlier, interactive)
    print(("\n" if interactive else "") + _summary(configuration), flush=True)
    if actions.dry_run:
        print(f"{rc_file.RC_FILE.name} would be:\n\n{configuration.rc_text}", end="")
        return

    configuration.install_tools()
    wheel = _build(configuration) if actions.build else None
    rc_file.write(configuration.rc_text, configuration.bazel)
    print(f"Wrote {rc_file.RC_FILE.name}.")
    if wheel:
        print(f"Built {os.path.relpath(wheel)} ({wheel.stat().st_size / 1000:,.0f} kB).")
        print(f"What each op costs is in {os.path.relpath(wheel.with_name(_SIZE_REPORT))}.")
        print(f"Next: pip install {os.path.relpath(wheel)}")
    else:
        print("Next: tools/bazel build //:wheel  (or ./configure --yes --build, which also tries the wheel)")


def _summary(configuration: Configuration) -> str:
    bazel = configuration.bazel
    rows = [(setting.name.replace("_", " "), configuration.answers[setting.name].summary) for setting in SETTINGS]
    rows.append(("bazel", f"{bazel.version} (pinned)" if bazel.prefix else f"{bazel.path} ({bazel.version})"))
    rows.append(("tools in", str(cache.cache_root())))
    return "".join(
        f"  {'' if number else label:19}{line}\n"
        for label, text in rows
        for number, line in enumerate(text.splitlines())
    )


def _build(configuration: Configuration) -> Path:
    with configuration.session() as bazel:
        files = {file.suffix: file for file in bazel.build("//:wheel", "//:size_report")}
    built = files[".whl"]
    try_models(built, configuration.answers)
    wheel = ROOT / "dist" / built.name
    wheel.parent.mkdir(exist_ok=True)
    shutil.copyfile(built, wheel)
    shutil.copyfile(files[".txt"], wheel.with_name(_SIZE_REPORT))
    return wheel
