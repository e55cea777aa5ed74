"""The action behind python_wheel: packs one wheel, whose bytes depend on its contents alone."""

import base64
import hashlib
import json
import sys
import zipfile
from pathlib import Path
from typing import Any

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
            wheel.writestr(entry, data, zipfile.ZIP_DEFLATED, compresslevel=9)


def _build_info(facts: dict[str, Any]) -> str:
    constants = {name: tuple(value) if isinstance(value, list) else value for name, value in facts.items()}
    return '"""What this wheel was built with."""\n\n' + "".join(f"{k} = {v!r}\n" for k, v in constants.items())


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()


if __name__ == "__main__":
    pack(json.loads(Path(sys.argv[1]).read_text()))
