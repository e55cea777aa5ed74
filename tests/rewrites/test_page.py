import re

from tools.starlark import ROOT


def test_the_page_lists_the_rewrites_in_their_order():
    table = (ROOT / "tensorflow_lite/optimize/table.bzl").read_text("utf-8")
    rewrites = re.findall(r'^    _rewrite\("(\w+)"', table, re.MULTILINE)
    listed = re.findall(r"^\| `(\w+)` \|", (ROOT / "docs/rewrites.md").read_text("utf-8"), re.MULTILINE)
    assert rewrites and listed[: len(rewrites)] == rewrites
