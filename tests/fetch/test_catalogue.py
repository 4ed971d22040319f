from pathlib import Path

import pytest
import yaml

from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.sources import Catalogue, Source

FIELDS = yaml.safe_load((Path(__file__).parents[2] / "data/catalogue.yaml").read_bytes())
CATALOGUE = Catalogue.checked(FIELDS, "data/catalogue.yaml")
GHSL = "GHS_{}_E{}_GLOBE_R2023A_{}_V1_0{}"


@pytest.mark.parametrize(
    ("name", "role", "year", "per", "iso3", "flags"),
    [
        ("civ_pop_2024_CN_1km_R2025A_UA_v1.tif", "population", 2024, "cell", "CIV", "constrained"),
        ("mar_pop_2030_CN_100m_R2025A_v1.tif", "population", 2030, "cell", "MAR", "both"),
        ("com_ppp_2020_UNadj.tif", "population", 2020, "cell", "COM", ""),
        ("COM_PPP_2000 (1).TIF", "population", 2000, "cell", "COM", ""),
        ("gha_ppp_2020_UNadj_constrained.tif", "population", 2020, "cell", "GHA", "constrained"),
        ("C:\\data\\sen_pd_2020_1km.tif", "population", 2020, "km2", "SEN", ""),
        (GHSL.format("POP", 2025, "4326_3ss", ".tif"), "population", 2025, "cell", 0, "projected"),
        (GHSL.format("BUILT_S", 2020, "54009_100", "_R5_C18.zip"), "built_up", 2020, "cell", 0, ""),
        (
            GHSL.format("BUILT_S_NRES", 2020, "4326_3ss", ".tif"),
            "built_up_nres",
            2020,
            "cell",
            0,
            "",
        ),
        (GHSL.format("BUILT_V", 1975, "54009_1000", ".tif"), "built_volume", 1975, "cell", 0, ""),
        ("ESA_WorldCover_10m_2021_v200_S03W081_Map.tif", "land_cover", 2021, "class", 0, ""),
        ("Copernicus_DSM_COG_10_S01_00_W081_00_DEM.tif", "elevation", 2021, "value", 0, ""),
        ("ivory-coast-260101.osm.pbf", "osm", 2026, None, "CIV", ""),
        ("senegal-and-gambia-latest.osm.pbf", "osm", None, None, 0, ""),
        ("ndgain_countryindex_2026.zip", "national", None, None, 0, ""),
        ("vulnerability.csv", "national", None, None, 0, ""),
        ("API_SP.POP.TOTL_DS2_en_csv_v2_38144.zip", "national", None, None, 0, ""),
    ],
)
def test_a_published_name_describes_its_source(name, role, year, per, iso3, flags):
    fields = CATALOGUE.recognise(name)
    assert fields.pop("iso3", 0) == iso3
    source = Source(sha256="0" * 64, size=1, file=name, suffix="", **fields)
    assert (source.role, source.year, source.per) == (role, year, per)
    assert source.constrained == (flags in ("constrained", "both"))
    assert source.projected == (flags in ("projected", "both"))
    assert source.licence


@pytest.mark.parametrize(
    "name",
    [
        "population.tif",
        "com_ppp_2020_resampled.tif",
        "civ_pop_2020_CN_1km_R2024B_UA_v1.tif",
        GHSL.format("BUILT_V_NRES", 2020, "54009_100", ".tif"),
        "gain_delta.csv",
        "comoros.osm.pbf",
        "",
    ],
)
def test_other_names_are_not_guessed(name):
    assert CATALOGUE.recognise(name) is None


def test_a_product_separates_releases_and_resolutions_but_not_years():
    names = [
        "civ_pop_{}_CN_1km_R2025A_UA_v1.tif",
        "civ_pop_{}_CN_100m_R2025A_v1.tif",
        "civ_ppp_{}.tif",
        "civ_ppp_{}_UNadj.tif",
        "civ_ppp_{}_constrained.tif",
        "civ_ppp_{}_1km_Aggregated.tif",
        "civ_pd_{}_1km.tif",
        "GHS_POP_E{}_GLOBE_R2023A_54009_100_V1_0.tif",
        "GHS_POP_E{}_GLOBE_R2023A_54009_1000_V1_0.tif",
        "ESA_WorldCover_10m_{}_v100_N33W009_Map.tif",
        "ESA_WorldCover_10m_{}_v200_N33W009_Map.tif",
    ]
    early, late = (
        [CATALOGUE.recognise(name.format(year))["product"] for name in names]
        for year in (2015, 2020)
    )
    assert early == late
    assert len(set(late)) == len(names)


def test_one_population_product_with_two_epochs_is_fetched_by_default():
    [chosen] = [entry for entry in CATALOGUE.datasets if entry.fetch and entry.role == "population"]
    assert len(chosen.epochs) == 2


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"service": "nowhere"}, "nowhere is not under services"),
        ({"path": "{town}.tif"}, "cannot hold {town}"),
        ({"epochs": []}, "needs its epochs"),
        ({"path": ""}, "cannot be fetched"),
    ],
)
def test_a_mistaken_entry_is_explained(change, cause):
    with pytest.raises(BadInput, match=cause):
        Catalogue.checked({**FIELDS, "datasets": [{**FIELDS["datasets"][0], **change}]}, "file")
