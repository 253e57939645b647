import importlib

import pytest


@pytest.fixture
def driver(rig):
    scheme, _, name = rig.address.partition(":")
    backend = importlib.import_module(f"squiggle_rt.drivers.{scheme}")
    driver = backend.locate(name, rig.settings).open()
    yield driver
    rig.heal()
    driver.close()
