import pytest

from tests.support.checkout import Checkout


@pytest.fixture(scope="session")
def shared_checkout(tmp_path_factory):
    with Checkout(tmp_path_factory.mktemp("checkout")) as checkout:
        yield checkout


@pytest.fixture
def checkout(shared_checkout):
    """A checkout that has never been configured."""
    shared_checkout.rc.unlink(missing_ok=True)
    (shared_checkout.root / ".bazeliskrc").unlink(missing_ok=True)
    return shared_checkout
