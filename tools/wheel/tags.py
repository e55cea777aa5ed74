"""Holds a binary to what its wheel's platform tag promises."""

import re

from tools.wheel.elf import Elf

_C_LIBRARY = r"lib(c|m|dl|rt|pthread)\.so.*|ld-linux.*"


def broken_promises(tag: str, binary: bytes) -> list[str]:
    """The libraries and symbol versions that the binary needs and a machine that accepts the tag may lack."""
    promise = re.search(r"-(many|musl)linux_(\d+)_(\d+)_", tag)
    if not promise:
        return []
    newest = (int(promise[2]), int(promise[3])) if promise[1] == "many" else ()

    def is_promised(version: str) -> bool:
        glibc = re.fullmatch(r"GLIBC_([\d.]+)", version)
        return glibc is not None and tuple(map(int, glibc[1].split("."))) <= newest

    elf = Elf(binary)
    libraries = {name for name in elf.needed_libraries() if not re.fullmatch(_C_LIBRARY, name)}
    return sorted(libraries | {version for version in elf.needed_versions() if not is_promised(version)})
