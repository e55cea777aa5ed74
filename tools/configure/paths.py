"""Reads lists of paths and of words as people type, paste or drop them on a terminal."""

import os
import re
import shlex
from pathlib import Path

from tools.errors import UserError


def split_paths(text: str) -> list[Path]:
    """Reads one path as it is, or several as a shell would; commas, colons and semicolons also separate them."""

    def exists(word: str) -> bool:
        return os.path.exists(os.path.expanduser(word))

    def parts(word: str) -> list[str]:
        return [word] if exists(word) else [part.strip() for part in re.split(r"[,:;\r\n]", word) if part.strip()]

    words = parts(text)
    if not all(map(exists, words)):
        words = [part for word in shell_words(text) for part in parts(word)]
    for word in words:
        if not exists(word):
            raise UserError(f"there is no file or folder {word}")
    if not words:
        raise UserError("it names no file")
    return sorted({Path(os.path.abspath(os.path.expanduser(word))) for word in words})


def shell_words(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError as error:
        raise UserError(str(error).lower()) from None
