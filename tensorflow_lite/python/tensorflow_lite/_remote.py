"""Files by path or URL. fsspec supplies the file systems, their options and the caching."""

import contextlib
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import IO, Any

from tensorflow_lite._extras import require

_PLUG_INS = {"s3": "s3fs", "gs": "gcsfs", "gcs": "gcsfs", "http": "aiohttp", "https": "aiohttp"}


def locate(url: str, storage_options: Mapping[str, Any] | None) -> tuple[Any, str]:
    """The file system, and the path within it."""
    fsspec = require("fsspec", "fsspec", "a URL")
    for protocol in re.findall(r"(\w+)://", url)[:1]:
        if package := _PLUG_INS.get(protocol):
            require(package, package, f"a {protocol}:// URL")
    file_system, path = fsspec.url_to_fs(url, **(storage_options or {}))
    return file_system, path


def read(url: str, storage_options: Mapping[str, Any] | None) -> bytes:
    if "://" not in url:
        return Path(url).read_bytes()
    file_system: Any = None
    try:
        file_system, path = locate(url, storage_options)
        return bytes(file_system.cat_file(path))
    except BaseException as error:
        # A caching file system would serve what it got of the file from now on.
        if hasattr(file_system, "pop_from_cache"):
            file_system.pop_from_cache(path)
            if partial := file_system._check_file(path):  # simplecache keeps no list to pop from
                os.remove(partial)
        if isinstance(error, ImportError) or not isinstance(error, Exception):
            raise
        # Each file system has exceptions of its own, and callers expect the one for a bad path.
        raise ValueError(without_secrets(f"Could not open '{url}': {type(error).__name__}: {error}")) from None


@contextlib.contextmanager
def replacing(target: str, storage_options: Mapping[str, Any] | None) -> Iterator[IO[bytes]]:
    """A file to write. A failure leaves the earlier one, or none."""
    if "://" in target:
        file_system, path = locate(target, storage_options)
        with file_system.transaction, file_system.open(path, "wb") as file:
            yield file
        return
    import tempfile  # slow to import, and seldom needed

    with tempfile.TemporaryDirectory(dir=Path(target).parent, prefix=".partial-") as folder:
        with Path(folder, "file").open("wb") as file:
            yield file
        os.replace(file.name, target)


def without_secrets(message: str) -> str:
    """Drops passwords and signed queries from the URLs in a message."""
    return re.sub(r"(?<=://)(?:[^/@\s]*@)?([^?\s']*)(?:\?[^\s']*)?", r"\1", message)
