"""Reads names as people type them, and offers the nearest to one that is misspelt."""

import difflib
import re
from collections.abc import Iterable


def split_words(text: str) -> list[str]:
    """The items of a list, whatever separates them. Quotes and brackets come along when a list is pasted."""
    return re.findall(r"""[^\s,;"'\[\]]+""", text)


def folded(name: str) -> str:
    """What all spellings of a name share."""
    return re.sub(r"[-_]", "", name).casefold()


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence, with a space before it, that offers the nearest choice; or nothing."""
    by_key = {folded(choice): choice for choice in choices}
    return "".join(f" Did you mean {by_key[key]}?" for key in difflib.get_close_matches(folded(word), by_key, n=1))
