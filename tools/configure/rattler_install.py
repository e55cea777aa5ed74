"""Usage: rattler_install PREFIX SPEC [--no-deps]. Stands in for `conda create`, and honours CONDA_SUBDIR as it does."""

import asyncio
import os
import sys

import rattler


async def install(prefix: str, spec: str, alone: bool) -> None:
    platform = rattler.Platform(os.environ.get("CONDA_SUBDIR") or str(rattler.Platform.current()))
    platforms = [platform, rattler.Platform("noarch")]
    if alone:
        found = await rattler.Gateway().query(["conda-forge"], platforms, [spec], recursive=False)
        records = [max(record for group in found for record in group)]
    else:
        machine = rattler.VirtualPackage.detect()
        records = await rattler.solve(["conda-forge"], [spec], platforms=platforms, virtual_packages=machine)
    await rattler.install(records, prefix, platform=platform, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(sys.argv[1], sys.argv[2], "--no-deps" in sys.argv))
