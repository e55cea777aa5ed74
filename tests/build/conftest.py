import sys

import pytest

from tests.support.checkout import EXAMPLE, Checkout, run


@pytest.fixture(scope="session")
def shared_checkout(tmp_path_factory):
    """One Bazel server for all the tests that can share it."""
    with Checkout(tmp_path_factory.mktemp("build")) as checkout:
        yield checkout


@pytest.fixture
def checkout(shared_checkout):
    shared_checkout.rc.unlink(missing_ok=True)
    return shared_checkout


@pytest.fixture
def run_example(tmp_path_factory):
    """Installs a requirement in an empty environment, and there runs the example from another folder."""

    def install_and_run(*requirement, python=sys.executable, **options):
        folder = tmp_path_factory.mktemp("user")
        run([python, "-m", "venv", folder / "venv"])
        run([folder / "venv/bin/pip", "install", *requirement], **options)
        return run([folder / "venv/bin/python", EXAMPLE.with_name("run.py")], cwd=folder).stdout

    return install_and_run
