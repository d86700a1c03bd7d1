import pytest

import footage
import vidglean as vg


@pytest.fixture(scope="package")
def model():
    return vg.learn(*footage.track(), label="thing")


@pytest.fixture(scope="package")
def paper_model():
    return vg.learn(*footage.track(), label="thing", method="paper")
