"""Label files: one label a line, with or without its number in front."""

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
    numbered = {int(found[1]): found[2] for found in map(_NUMBERED.fullmatch, filled) if found}
    # Labels such as "5 euros" begin with numbers too, but those are no list of positions.
    if filled and len(numbered) == len(filled):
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
