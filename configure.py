"""Chooses what goes into the wheel and writes .tf_configure.bazelrc. See ./configure --help."""

import sys

# Any Python must be able to parse this file, to get this far.
if sys.version_info < (3, 10):  # noqa: UP036
    sys.exit("error: configure needs Python 3.10 or later; run it with one, as in `python3.12 configure.py`")
if sys.platform == "win32":
    sys.exit("error: Windows cannot build. Run ./configure --platform windows_x86_64 under WSL, Linux or macOS")

from tools.configure.main import main
from tools.errors import run_main

if __name__ == "__main__":
    run_main(main)
