from collections import defaultdict

import geopandas
import pytest
from support import studies

from terriscan_lib import Study
from terriscan_lib.commands import towns
from terriscan_lib.measure import gazetteer
from terriscan_lib.model.cities import City
from terriscan_lib.model.errors import BadInput


@pytest.fixture(scope="module")
def add():
    index = towns.Towns({}, defaultdict(list))
    for town in gazetteer.towns_of(gazetteer.packaged()[0]):
        index.by_id[town.id] = town
        index.by_country[town.country].append(town)

    def add(name, country, lon, lat, *ids):
        city = City(code="NEW", names=(name,), country=country, lon=lon, lat=lat, geonames=ids)
        return towns.located(index, city)

    return add


@pytest.mark.parametrize(
    "given",
    [
        ("Sidi Gabir", "EG", 29.9502, 31.2148),
        ("Arvella", "ML", -3, 20.8),
        ("Alpha", "DZ", 2.04, 24.96),
        ("Plains", "US", -99, 38.85),
        ("Laâyoune", "MA", -13.2, 27.15),
        ("Hanga Roa", "CL", -109.43, -27.15),
        ("Alert", "CA", -62.34, 82.5),
        ("Rosso", "SN", -15.8, 16.5),
    ],
    ids=lambda given: given[0],
)
def test_a_true_point_is_accepted_however_remote(add, given):
    assert add(*given).lon == given[2]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (("Daloa", "CI", 6.45, 6.877), "longitude -6.45, latitude 6.877: the longitude has the"),
        (("Unlisted", "CI", 6.45, 6.877), "by Daloa, so it seems that the longitude has the wrong"),
        (("Pemba", "MZ", 40.52, 12.97), "the latitude has the wrong sign"),
        (("Manta", "EC", 80.72, 0.96), "both have the wrong sign"),
        (("Accra", "GH", 0.197, 5.556), "the longitude has the wrong sign"),
        (("Capital", "GH", 0.197, 5.556, 2306104), "the longitude has the wrong sign"),
        (("Alexandrie", "EG", 31.2, 29.92), "the two are swapped"),
        (("Thiès", "SN", 14.79, 16.93), "swapped, and a sign is wrong"),
        (("Bouaké", "GH", -5.03, 7.69), "is in CI and not in GH"),
        (("Unlisted", "GH", -5.03, 7.69), "km from Bouaké in CI"),
        (("Unlisted", "DZ", 0, 0), "check the country and the point"),
    ],
)
def test_a_slip_is_refused_with_its_cause(add, given, cause):
    with pytest.raises(BadInput, match=cause):
        add(*given)


def test_a_district_is_not_bound_to_the_city_around_it(add):
    near_cairo = "EG", 31.246, 30.046
    assert add("Abdin", *near_cairo).geonames == ()
    assert add("Le Caire", *near_cairo).geonames == add("Cairo", *near_cairo).geonames == (360630,)


def test_no_district_of_egypt_is_refused(add, shared):
    path = shared / "geo/boundaries/egy_geoboundaries_adm2_simplified.geojson"
    districts = geopandas.read_file(path)
    points = zip(districts["shapeName"], districts.representative_point(), strict=True)
    assert len([add(name, "EG", point.x, point.y) for name, point in points]) == 365


def test_a_hand_edit_of_the_panel_is_checked_too(tmp_path):
    study = Study.init(tmp_path / "study", empty=True, **studies.QUIET)
    study.city_add("DALO", name="Daloa", country="CI", lon=-6.45, lat=6.877)
    studies.edit(study.path / "data/panel.yaml", "-6.45", "6.45")
    with pytest.raises(BadInput, match="DALO: Daloa lies at longitude -6"):
        study.adopt()
