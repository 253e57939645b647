import pytest

from tests.standins.rig import open_rig


@pytest.fixture
def rig():
    with open_rig("adb") as rig:
        yield rig
