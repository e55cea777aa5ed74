"""Writes files so that a failure leaves the earlier one, or none."""

import contextlib
import os
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import IO, Any

from tensorflow_lite import _remote


@contextlib.contextmanager
def replacing(target: str, storage_options: Mapping[str, Any] | None) -> Iterator[IO[bytes]]:
    if "://" in target:
        file_system, path = _remote.locate(target, storage_options)
        with file_system.transaction, file_system.open(path, "wb") as file:
            yield file
        return
    with tempfile.TemporaryDirectory(dir=Path(target).parent, prefix=".partial-") as folder:
        with Path(folder, "file").open("wb") as file:
            yield file
        os.replace(file.name, target)
