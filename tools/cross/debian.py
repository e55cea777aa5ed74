"""Unpacks Debian packages of any architecture into the cache, leaving the system's own apt and dpkg alone."""

import shutil
import tempfile
from pathlib import Path

from tools.configure import cache
from tools.configure.programs import ask, report, run_quietly
from tools.errors import UserError

# The first release with riscv64, and with a musl that loads NumPy's wheels.
SUITE = "trixie"
PYTHON_VERSION = "3.13"


def system_root(architecture: str, *packages: str) -> Path:
    """A folder that holds the packages and their dependencies."""
    root = cache.cache_root() / "machines" / "-".join([SUITE, architecture, *packages])
    with cache.once(root) as needed, tempfile.TemporaryDirectory() as state:
        if needed:
            report(f"Unpacking Debian's {', '.join(packages)} for {architecture}")
            apt = _private_apt(Path(state), architecture, "deb")
            run_quietly("download packages", [*apt, "install", "-yd", "--no-install-recommends", *packages])
            root.mkdir()
            for archive in Path(state, "archives").glob("*.deb"):
                ask(["dpkg-deb", "-x", archive, root], 120)
            if not (root / "lib").exists():
                (root / "lib").symlink_to("usr/lib")
    return root


def unpack_source(package: str, folder: Path) -> None:
    """Unpacks a package's upstream source, without Debian's patches."""
    with tempfile.TemporaryDirectory() as state:
        apt = _private_apt(Path(state), "amd64", "deb-src")
        run_quietly("download a source package", ["env", "-C", state, *apt, "source", "--download-only", package])
        (archive,) = Path(state).glob("*.orig.tar.xz")
        folder.mkdir(parents=True)
        ask(["tar", "-xf", archive, "-C", folder, "--strip-components=1"], 120)


def _private_apt(state: Path, architecture: str, kind: str) -> list[str]:
    for folder in ["lists/partial", "archives/partial", "parts"]:
        (state / folder).mkdir(parents=True)
    (state / "status").touch()
    (state / "sources.list").write_text(f"{kind} {_mirror()} {SUITE} main\n")
    settings = {
        "APT::Architecture": architecture,
        "APT::Architectures": architecture,
        "APT::Sandbox::User": "root",
        "Debug::NoLocking": "1",
        "Dir::Cache": state,
        "Dir::Etc::SourceList": state / "sources.list",
        "Dir::Etc::SourceParts": state / "parts",
        "Dir::Etc::Trusted": "/usr/share/keyrings/debian-archive-keyring.gpg",
        "Dir::State::Lists": state / "lists",
        "Dir::State::status": state / "status",
    }
    apt = ["apt-get", *(f"-o{name}={value}" for name, value in settings.items())]
    run_quietly(f"read Debian's {SUITE} index", [*apt, "update"])
    return apt


def _mirror() -> str:
    """The mirror that this machine already uses."""
    if shutil.which("apt-get"):
        for mirror in ask(["apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian"]).split():
            return mirror
    raise UserError("the emulated systems come from Debian: run this on Debian, after `apt-get update`")
