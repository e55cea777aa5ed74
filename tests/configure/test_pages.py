"""The pages, .bazelrc and the workflow say what the tables do."""

import json
import re

from tests.support.checkout import run
from tools.configure.settings import SETTINGS, UNSUPPORTED_VARIABLES
from tools.platforms import INSTRUCTION_SETS, PLATFORMS
from tools.starlark import ROOT


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text("utf-8")


def test_the_configure_page_has_every_flag_and_variable():
    names = [name for setting in SETTINGS for name in [setting.flag, *setting.variables]] + [*UNSUPPORTED_VARIABLES]
    assert [name for name in names if not re.search(f"`{name}[` =]", page("configure"))] == []


def test_the_platforms_page_has_every_row():
    for name, platform in PLATFORMS.items():
        sets = ", ".join(isa.name for isa in INSTRUCTION_SETS[platform.cpu])
        assert f"| `{name}` | `{platform.wheel_tag}` | {sets} |" in page("platforms")


def test_every_platform_is_a_config_and_in_the_workflows_matrix():
    configs = re.findall(r"^build:(\w+) --platforms=//toolchains:\1$", (ROOT / ".bazelrc").read_text(), re.MULTILINE)
    listed = [row["platform"] for row in json.loads(run([ROOT / "tools" / "matrix", "--list"]).stdout)]
    assert configs == listed == list(PLATFORMS)
