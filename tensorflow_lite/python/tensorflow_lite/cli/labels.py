"""Label files: one label a line, with or without its number in front."""

import csv
import re
import unicodedata

_NUMBERED = re.compile(r"(\d{1,9})(?:\s*[:,;=)]\s*|\.\s+|\s+)(.*)")


def parse_labels(content: bytes, classes: int | None) -> dict[int, str]:
    """The label of each class that has one. A detector does not say how many classes it has."""
    try:
        text = unicodedata.normalize("NFC", content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise ValueError("the labels are not UTF-8 text; save them as UTF-8")
    lines = [line.strip() for line in text.rstrip().splitlines()]
    filled = [line for line in lines if line]
    if numbered := _by_number(filled) or _by_number(_table_rows(filled)):
        if len(numbered) == classes and sorted(numbered) == list(range(1, classes + 1)):
            return {number - 1: label for number, label in numbered.items()}
        if classes is None or max(numbered) < classes:
            return numbered
    for candidate in (lines, filled):
        if classes in (None, len(candidate)):
            return dict(enumerate(candidate))
    # ImageNet's labels come with and without this class, as do its models.
    if len(filled) - 1 == classes and filled[0].lower() == "background":
        return dict(enumerate(filled[1:]))
    raise ValueError(f"there are {len(filled)} labels, but the model has {classes} classes")


def _by_number(lines: list[str]) -> dict[int, str]:
    """Empty unless each line has a number of its own. "1 star, 2 stars, 3 stars, 4 stars" are labels as they stand."""
    numbered = {int(found[1]): found[2] for found in map(_NUMBERED.fullmatch, lines) if found}
    return numbered if len(numbered) == len(lines) < 2 * len(set(numbered.values())) else {}


def _table_rows(lines: list[str]) -> list[str]:
    """The first and last columns of what follows a heading such as "index,mid,display_name"."""
    separator = re.search("[,;\t]", lines[0]) if lines else None
    rows = list(csv.reader(lines, delimiter=separator[0])) if separator and max(map(len, lines)) < 1000 else []
    return [f"{row[0]} {row[-1]}" for row in rows[1:]] if len(set(map(len, rows))) == 1 else []
