"""Turns the [project] table of a pyproject.toml into the metadata of a wheel or an sdist."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomli

_SINGLE_FIELDS = {"description": "Summary", "license": "License-Expression", "requires-python": "Requires-Python"}
_LIST_FIELDS = {"classifiers": "Classifier", "dependencies": "Requires-Dist"}


@dataclass(frozen=True)
class Project:
    table: dict[str, Any]
    folder: Path

    @classmethod
    def read(cls, pyproject: Path) -> "Project":
        return cls(tomli.loads(pyproject.read_text("utf-8"))["project"], pyproject.parent)

    @property
    def version(self) -> str:
        return str(self.table["version"])

    @property
    def stem(self) -> str:
        """How the names of its distribution files begin."""
        return f"{re.sub(r'[-_.]+', '_', self.table['name']).lower()}-{self.version}"

    def metadata(self, license_files: list[str]) -> str:
        fields = [("Metadata-Version", "2.4"), ("Name", self.table["name"]), ("Version", self.version)]
        fields += [(field, self.table[key]) for key, field in _SINGLE_FIELDS.items() if key in self.table]
        fields += [(field, value) for key, field in _LIST_FIELDS.items() for value in self.table.get(key, [])]
        fields += [("License-File", name) for name in license_files]
        for extra, requirements in self.table.get("optional-dependencies", {}).items():
            fields.append(("Provides-Extra", extra))
            fields += [("Requires-Dist", _for_extra(requirement, extra)) for requirement in requirements]
        body = ""
        if "readme" in self.table:
            fields.append(("Description-Content-Type", "text/markdown"))
            body = "\n" + (self.folder / self.table["readme"]).read_text("utf-8")
        return "".join(f"{field}: {value}\n" for field, value in fields) + body

    def entry_points(self) -> str:
        scripts = "".join(f"{name} = {target}\n" for name, target in self.table.get("scripts", {}).items())
        return scripts and f"[console_scripts]\n{scripts}"


def _for_extra(requirement: str, extra: str) -> str:
    name, _, marker = requirement.partition(";")
    return f'{name}; {f"({marker.strip()}) and " if marker else ""}extra == "{extra}"'
