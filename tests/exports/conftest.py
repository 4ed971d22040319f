import pytest
from support import unlike
from support.studies import QUIET

from terriscan_lib import Study


@pytest.fixture
def cite(study, tmp_path):
    """Cite ALPHA's census population from a small synthetic table."""

    def run(tier="city", value=3150, producer="Synthetic office", **more):
        path = tmp_path / f"census-{tier}-{value}.csv"
        path.write_text(f"Place,Population 2014\nAlpha,{value}\nGamma,77\nDelta,88\n", "utf-8")
        spot = {"locator": {"row": 2, "column": 2}, "value": value, "year": 2014}
        return study.cite(
            "ALPHA", "census_population", path, tier=tier, producer=producer, **spot, **more
        )

    return run


@pytest.fixture(scope="session")
def panel(built_once):
    """A study whose values differ in every way that bears on comparing them. Do not change it."""
    return Study(built_once("unlike", unlike.build), **QUIET)
