import pytest

from tests.shop.served import serve_shop


@pytest.fixture
def shop():
    """A development build of the shop. The first test to use it waits for Metro."""
    with serve_shop() as server:
        yield server
