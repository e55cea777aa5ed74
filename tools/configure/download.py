"""Copies a model that is given by URL into the cache, where the build can read it with no network."""

import hashlib
import os
import re
import sys
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

from tools.configure import cache
from tools.configure.programs import report, run_quietly
from tools.starlark import ROOT

# The wheel's own reader, which needs neither NumPy nor the extension.
_DOWNLOAD = """
import pathlib, sys
from tensorflow_lite._remote import read
try:
    pathlib.Path(sys.argv[2]).write_bytes(read(sys.argv[1], None))
except (ValueError, ImportError) as error:
    sys.exit(str(error))
"""


def is_url(word: str) -> bool:
    return bool(re.match(r"(\w+::)*\w+://", word))


def download(url: str) -> Path:
    """Fetches it anew each time. After a failure the earlier copy, if any, is intact."""
    parts = urlsplit(url.rpartition("::")[2])
    name = re.sub(r"[^\w.-]", "_", Path(parts.path).stem[:100]) + ".tflite"
    target = cache.cache_root() / "models" / hashlib.sha256(url.encode()).hexdigest()[:16] / name
    python = _python_with_fsspec("http" if parts.scheme == "https" else parts.scheme)
    with tempfile.TemporaryDirectory(dir=cache.cache_root()) as folder:
        command = [str(python), "-c", _DOWNLOAD, url, str(partial := Path(folder, name))]
        run_quietly(f"download {name}", command, PYTHONPATH=str(ROOT / "tensorflow_lite" / "python"))
        target.parent.mkdir(parents=True, exist_ok=True)
        os.replace(partial, target)
    return target


def _python_with_fsspec(protocol: str) -> Path:
    """fsspec names its extras after the protocols."""
    pin = cache.pin("fsspec")
    folder = cache.cache_root() / "environments" / f"{pin.folder}-{protocol}-{sys.implementation.cache_tag}"
    python = folder / "bin" / "python"
    with cache.once(folder) as needed:
        if needed:
            requirement = f"{pin.name}[{protocol}]=={pin.version}"
            report(f"Installing {requirement} from PyPI")
            cache.make_environment(folder)
            run_quietly(f"install {requirement}", [python, "-m", "pip", "install", requirement])
    return python
