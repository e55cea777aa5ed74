"""Reads the manual's examples."""

import re

from tools.starlark import ROOT


def blocks(page, language):
    """The fenced blocks of a page that are in that language."""
    found = re.findall(r"^```(\w*)\n(.*?)^```$", (ROOT / page).read_text("utf-8"), re.DOTALL | re.MULTILINE)
    return [text for named, text in found if named == language]
