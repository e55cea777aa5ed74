"""Label files: one label a line, with or without its number in front."""

import csv
import io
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
    if numbered := _by_number(filled) or _by_number(_table_rows(text.strip())):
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
    raise ValueError(
        f"there are {len(filled)} labels, but the model has {classes} classes; "
        "give one label a line, or a table with one line of headings and a column of whole numbers"
    )


def _by_number(lines: list[str]) -> dict[int, str]:
    """Empty unless each line has a number of its own. "1 star, 2 stars, 3 stars, 4 stars" are labels as they stand."""
    numbered = {int(found[1]): found[2] for found in map(_NUMBERED.fullmatch, lines) if found}
    return numbered if len(numbered) == len(lines) < 2 * len(set(numbered.values())) else {}


def _table_rows(text: str) -> list[str]:
    """The number and the label in each row that follows a heading such as "index,mid,display_name"."""
    separator = re.match("[^\r\n]*?([,;\t])", text)
    if not separator:
        return []
    try:
        rows = [row for row in csv.reader(io.StringIO(text, None), delimiter=separator[1]) if "".join(row).strip()]
        columns = [[" ".join(cell.split()) for cell in column] for column in zip(*rows, strict=True)]
    except (csv.Error, ValueError):  # not a table
        return []
    numbers = [cells for heading, *cells in columns if not heading.isdecimal() and all(map(str.isdecimal, cells))]
    texts = [column for column in columns if any(column[1:]) and column[1:] not in numbers[:1]]
    texts = [column for column in texts if column[0].lower().endswith(("name", "label"))] or texts
    return list(map(" ".join, zip(numbers[0], texts[-1][1:], strict=True))) if numbers and texts else []
