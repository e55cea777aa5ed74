"""The PEP 517 back end: `pip install . -C models=PATH` is ./configure --build with nothing remembered or saved."""

import gzip
import io
import os
import shutil
import sys
import tarfile
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from tools.configure.command_line import text_of
from tools.configure.configuration import Configuration
from tools.configure.settings import SETTINGS
from tools.errors import UserError
from tools.starlark import ROOT
from tools.wheel.metadata import Project

ConfigSettings = Mapping[str, str | list[str]] | None

_SDIST_FILES = [".bazelignore", ".bazelrc", ".bazelversion", "BUILD", "WORKSPACE", "configure", "configure.py"]
_SDIST_FILES += ["CHANGELOG.md", "LICENSE", "README.md", "pyproject.toml"]
_SDIST_FOLDERS = ["docs", "examples", "tensorflow_lite", "tests", "third_party", "toolchains", "tools"]


def build_wheel(
    wheel_directory: str, config_settings: ConfigSettings = None, metadata_directory: str | None = None
) -> str:
    destination = Path(wheel_directory).absolute()
    # pip runs us in the source, which may be its own copy; the user's paths are relative to where they ran pip.
    if os.path.isdir(start := os.environ.get("PWD", "")):
        os.chdir(start)
    try:
        configuration = Configuration.make({"python": sys.executable} | _flags(config_settings or {}), os.environ)
        with tempfile.TemporaryDirectory() as outputs, configuration.session(Path(outputs)) as bazel:
            (wheel,) = bazel.build("//:wheel")
            shutil.copyfile(wheel, destination / wheel.name)
    except UserError as error:
        sys.exit(f"error: {error}")
    finally:
        os.chdir(ROOT)
    return wheel.name


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: ConfigSettings = None) -> str:
    """Lets pip resolve dependencies without a build."""
    project = Project.read(ROOT / "pyproject.toml")
    folder = Path(metadata_directory, f"{project.stem}.dist-info")
    folder.mkdir()
    (folder / "METADATA").write_text(project.metadata([]), "utf-8")
    return folder.name


def build_sdist(sdist_directory: str, config_settings: ConfigSettings = None) -> str:
    project = Project.read(ROOT / "pyproject.toml")
    files = {path.relative_to(ROOT).as_posix(): (path.read_bytes(), os.access(path, os.X_OK)) for path in _sources()}
    files["PKG-INFO"] = project.metadata(["LICENSE"]).encode(), False
    sdist = Path(sdist_directory, f"{project.stem}.tar.gz")
    with gzip.GzipFile(sdist, "wb", mtime=0) as stream, tarfile.open(fileobj=stream, mode="w") as archive:
        for name, (data, executable) in sorted(files.items()):
            entry = tarfile.TarInfo(f"{project.stem}/{name}")
            entry.size, entry.mode = len(data), 0o755 if executable else 0o644
            archive.addfile(entry, io.BytesIO(data))
    return sdist.name


def _flags(config_settings: Mapping[str, str | list[str]]) -> dict[str, str]:
    flags = {key.lstrip("-").replace("-", "_"): text_of(value) for key, value in config_settings.items()}
    names = [setting.name for setting in SETTINGS]
    if unknown := sorted(flags.keys() - names):
        raise UserError(f"-C {unknown[0]} is not a setting. Choose from {', '.join(names)}")
    return flags


def _sources() -> Iterator[Path]:
    yield from (ROOT / name for name in _SDIST_FILES)
    for folder in _SDIST_FOLDERS:
        yield from (path for path in (ROOT / folder).rglob("*") if path.is_file() and "__pycache__" not in path.parts)
