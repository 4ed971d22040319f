import pytest
from support.planted import build_planted

from terriscan_lib import Study


@pytest.fixture(scope="session")
def planted(built_once):
    """24 synthetic districts. Do not change them."""
    return Study(built_once("planted", build_planted))
