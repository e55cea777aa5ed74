"""Usage: rattler_install.py SPEC PREFIX. With CONDA_SUBDIR set, unpacks that platform's package and nothing else."""

import asyncio
import os
import sys

import rattler


async def install(spec: str, prefix: str, subdir: str | None) -> None:
    platforms = [subdir or str(rattler.Platform.current()), "noarch"]
    if subdir:
        found = await rattler.Gateway().query(["conda-forge"], platforms, [spec], recursive=False)
        records = [max(record for group in found for record in group)]
    else:
        machine = rattler.VirtualPackage.detect()
        records = await rattler.solve(["conda-forge"], [spec], platforms=platforms, virtual_packages=machine)
    await rattler.install(records, prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(sys.argv[1], sys.argv[2], os.environ.get("CONDA_SUBDIR")))
