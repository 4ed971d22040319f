from pathlib import Path

import pytest
import yaml

from terriscan_lib.exports import formats
from terriscan_lib.model.sources import Catalogue, Source

CATALOGUE = Catalogue(
    **yaml.safe_load((Path(__file__).parents[2] / "data/catalogue.yaml").read_bytes())
)
DEM = "Copernicus_DSM_COG_10_N34_00_W007_00_DEM.tif"
FILE = {"sha256": "0" * 64, "size": 1, "suffix": ".tif"}


def recognised(name):
    fields = CATALOGUE.recognise(name)
    fields.pop("iso3", None)
    return Source(**FILE, file=name, **fields)


@pytest.mark.parametrize(
    ("name", "epoch", "published", "doi"),
    [
        ("GHS_POP_E1990_GLOBE_R2023A_54009_100_V1_0.tif", 1990, 2023, "10.2905/2FF68A52-5B5B"),
        ("GHS_BUILT_S_E2015_GLOBE_R2023A_4326_3ss_V1_0.tif", 2015, 2023, "10.2905/9F06F36F-4B11"),
        ("mar_pop_2015_CN_100m_R2025A_v1.tif", 2015, 2025, "10.5258/SOTON/WP00839"),
        ("ESA_WorldCover_10m_2021_v200_N33W009_Map.tif", 2021, 2022, "10.5281/zenodo.7254221"),
        (DEM, 2021, 2021, "10.5270/ESA-c5d3d65"),
    ],
)
def test_bibtex_gives_the_year_of_publication_and_the_doi(name, epoch, published, doi):
    entry = formats.bibliography([recognised(name)]).decode()
    assert f"year = {{{published}}}" in entry and f"doi = {{{doi}" in entry
    assert (f"Epoch {epoch}" in entry) == (epoch != published)


def test_an_unknown_grids_epoch_is_not_given_as_its_year_of_publication():
    grid = Source(**FILE, file="a.tif", role="population", per="cell", producer="Mine", year=1990)
    entry = formats.bibliography([grid]).decode()
    assert "year =" not in entry and "Epoch 1990" in entry


def test_copernicus_dem_is_credited_as_its_licence_prescribes():
    by_hand = Source(
        **FILE, file="a.tif", role="elevation", per="value", producer="Copernicus", product="GLO-30"
    )
    for source in (recognised(DEM), by_hand):
        assert "© DLR e.V. 2010-2014 and © Airbus Defence and Space GmbH 2014-2018" in source.notice
        assert source.notice in formats.bibliography([source]).decode()
    assert not by_hand.replace(producer="NASA", product="SRTMGL1").notice
