"""The action behind python_wheel: packs one wheel, whose bytes depend on its contents alone."""

import base64
import hashlib
import json
import sys
import zipfile
import zlib
from pathlib import Path
from typing import Any

import zopfli.zlib

from tools.wheel.metadata import Project
from tools.wheel.tags import broken_promises


def pack(request: dict[str, Any]) -> None:
    project = Project.read(Path(request["pyproject"]))
    project.table.setdefault("dependencies", []).extend(request["requirements"])
    tag = request["tag"]
    info = f"{project.stem}.dist-info"

    contents = {path: Path(source).read_bytes() for path, source in (request["files"] | request["extensions"]).items()}
    for path in request["extensions"]:
        if needed := broken_promises(tag, contents[path]):
            sys.exit(f"{path} needs {', '.join(needed)}, which the tag {tag} does not promise")
    for path, facts in request["build_info"].items():
        contents[path] = _build_info({"VERSION": project.version, **facts}).encode()
    contents = dict(sorted(contents.items()))
    for name, source in sorted(request["licenses"].items()):
        contents[f"{info}/licenses/{name}"] = Path(source).read_bytes()
    if entry_points := project.entry_points():
        contents[f"{info}/entry_points.txt"] = entry_points.encode()
    contents[f"{info}/METADATA"] = project.metadata(sorted(request["licenses"])).encode()
    pure = "false" if request["extensions"] else "true"
    contents[f"{info}/WHEEL"] = (
        f"Wheel-Version: 1.0\nGenerator: tflite-tailor\nRoot-Is-Purelib: {pure}\nTag: {tag}\n".encode()
    )
    record = [f"{path},sha256={_digest(data)},{len(data)}\n" for path, data in contents.items()]
    contents[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()

    with zipfile.ZipFile(Path(request["folder"], f"{project.stem}-{tag}.whl"), "w") as wheel:
        for path, data in contents.items():
            entry = zipfile.ZipInfo(path)  # dated 1980
            entry.external_attr = (0o100755 if path in request["extensions"] else 0o100644) << 16
            entry.compress_type = zipfile.ZIP_DEFLATED
            with wheel.open(entry, "w") as member:
                member._compressor = _Deflater()  # type: ignore[attr-defined]  # zipfile has no public way
                member.write(data)


class _Deflater:
    """Takes a file in one piece. Zopfli needs 5 seconds a megabyte, so a full build's extension is left to zlib."""

    def compress(self, data: bytes) -> bytes:
        stream = (
            zopfli.zlib.compress(data, numiterations=2, blocksplittingmax=0)
            if len(data) < 1 << 20
            else zlib.compress(data, 9)
        )
        return bytes(stream[2:-4])  # without the zlib format's header and checksum

    def flush(self) -> bytes:
        return b""


def _build_info(facts: dict[str, Any]) -> str:
    constants = {name: tuple(value) if isinstance(value, list) else value for name, value in facts.items()}
    return '"""What this wheel was built with."""\n\n' + "".join(f"{k} = {v!r}\n" for k, v in constants.items())


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()


if __name__ == "__main__":
    pack(json.loads(Path(sys.argv[1]).read_text()))
