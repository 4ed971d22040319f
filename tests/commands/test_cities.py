"""A panel from names, and from a file of boundaries."""

from unicodedata import normalize

import geopandas as gpd
import pytest
import shapely
from support import studies
from support.studies import head

from terriscan_lib import Study
from terriscan_lib.commands.cities import new_code
from terriscan_lib.measure import namesakes, outlines
from terriscan_lib.model.cities import City
from terriscan_lib.model.errors import BadInput

# Around two towns of Senegal.
THIES, MBOUR = shapely.box(-17.0, 14.7, -16.8, 14.9), shapely.box(-17.0, 14.3, -16.8, 14.5)
BOW = shapely.Polygon([(-16.2, 14), (-16, 14.2), (-16, 14), (-16.2, 14.2)])


@pytest.fixture
def empty(built_once, tmp_path):
    built = built_once("empty", lambda at: Study.init(at / "study", empty=True, **studies.QUIET))
    return studies.copy(built, tmp_path / "study")


def boundaries(folder, *features):
    names, codes, shapes = zip(*features, strict=True)
    frame = gpd.GeoDataFrame({"Nom": names, "Code": codes}, geometry=list(shapes), crs=4326)
    frame.to_file(folder / "areas.gpkg")
    return folder / "areas.gpkg"


def test_a_name_gives_the_point_and_namesakes_are_listed(empty):
    added = empty.city_add("BOUA", name=" BOUAKE", country="ci")
    assert (round(added["lon"], 1), round(added["lat"], 1)) == (-5.0, 7.7)
    assert added["geonames"] == [2290956]
    before = head(empty)
    with pytest.raises(BadInput, match=r"Choose one with --geonames ID") as refusal:
        empty.city_add("SANF", name="San Fernando", country="PH")
    assert "1690039" in str(refusal.value) and "1690033" in str(refusal.value)
    with pytest.raises(BadInput, match=r"no place called Bouakke in CI\. Is it Bouaké"):
        empty.city_add("BOUK", name="Bouakke", country="CI")
    with pytest.raises(BadInput, match="both --lon and --lat"):
        empty.city_add("DALO", name="Daloa", country="CI", lat=6.9)
    assert head(empty) == before
    chosen = empty.city_add("SANF", name="San Fernando", country="PH", geonames=[1690033])
    assert round(chosen["lat"], 1) == 16.6
    assert empty.city_add("THIE", name="Thies", country="SN", tier="district")["geonames"] == []
    assert empty._ledger.panel.find("thiès").code == "THIE"


@pytest.mark.parametrize(
    ("name", "country", "meant"),
    [("Marrakech", "MA", 2542997), ("da nang", "VN", 1583992), ("القنيطرة", "MA", 2544571)],
)
def test_a_town_is_found_by_any_of_its_spellings(name, country, meant):
    found = namesakes.find([name], country)
    assert found[0].id == meant and namesakes.stands_out(found)


@pytest.mark.parametrize(
    ("name", "official", "code"),
    [
        ("Thiès", "sn0702", "SN0702"),
        ("Thiès", "0702", "SN0702"),
        ("Thiès", "37247803B47496652532681", "THIE"),
        ("Mbour", "", "MBOUR"),
        ("Con", "", "CON2"),
        ("تمارة", "", "SN"),
        ("24 de Mayo", "", "SN24"),
    ],
)
def test_a_code_is_the_official_one_or_comes_from_the_name(name, official, code):
    assert new_code(name, "SN", {"MBOU"}, official) == code


def test_a_bad_ring_does_not_block_the_rest_and_is_added_once_repaired(empty, tmp_path):
    features = [("Thiès", "T1", THIES), ("Mbour", "M1", MBOUR), ("Kaolack", "K1", BOW)]
    file = boundaries(tmp_path, *features, (None, "X1", MBOUR), ("Void", "V1", None))
    lots = len(empty.log()["entries"])
    done = empty.city_import(file, name="nom", code="CODE", country="sn")
    assert done["added"] == ["T1", "M1"] and len(empty.log()["entries"]) == lots + 1
    assert "--repair" in done["skipped"]["Kaolack"] and "no shape" in done["skipped"]["Void"]
    assert done["skipped"]["feature 4 X1"] == "its Nom is empty"
    again = empty.city_import(file, name="nom", country="SN", repair=True)
    assert (again["added"], again["present"]) == (["KAOL"], ["T1", "M1"])
    assert "km² became" in str(again)
    thies = empty._ledger.panel.by_code["T1"]
    assert (thies.tier, thies.geonames, thies.official_code) == ("district", (), "T1")
    assert empty._ledger.envelope("T1").bounds == THIES.bounds and empty.verify().ok


def test_outlines_of_towns_are_bound_to_them_and_the_reply_says_so(empty, tmp_path):
    file = boundaries(tmp_path, ("Commune de THIES", "1", THIES), ("Mbour", "2", MBOUR))
    done = empty.city_import(file, name="Nom", country="SN", tier="city", where={"nom": "m'bour"})
    assert done["added"] == ["MBOU"] and "It is GeoNames 2248477" in str(done)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"country": "GH"}, "2 of its 2 areas cannot be in GH"),
        ({"name": "Name"}, "no field 'Name'; its fields are Nom, Code"),
        ({"code": "Code"}, "Thiès: its Code, A, is also that of Mbour"),
        ({"tier": "canton"}, "canton or county is a district"),
        ({"licence": "ODbL"}, "--producer"),
    ],
)
def test_a_wrong_request_adds_nothing(empty, tmp_path, options, cause):
    file, before = boundaries(tmp_path, ("Thiès", "A", THIES), ("Mbour", "A", MBOUR)), head(empty)
    with pytest.raises(BadInput, match=cause):
        empty.city_import(file, **{"name": "Nom", "country": "SN"} | options)
    assert head(empty) == before


def test_a_canton_beside_a_foreign_namesake_is_in_its_country(empty, shared):
    cantons, where = shared / "geo/boundaries/ecu_cod_adm2.geojson", {"ADM2_ES": "Espíndola"}
    assert empty.city_import(cantons, name="ADM2_ES", country="EC", where=where)["added"] == [
        "ESPI"
    ]


def test_namesakes_are_never_merged_and_the_parts_of_one_area_are(tmp_path):
    file = boundaries(tmp_path, ("Bolívar", "1", THIES), ("Bolívar", "2", MBOUR))
    areas, _ = outlines.read_areas(file, "Nom", parent_field="Code", where={})
    assert [area.parent for area in areas] == ["1", "2"]
    assert [area.outline.shape.bounds for area in areas] == [THIES.bounds, MBOUR.bounds]
    city = City(code="BOLI", names=("Bolivar",), country="SN", lon=-16.9, lat=14.8)
    matched, _, skipped = outlines.read_each(file, [city], "Nom", where={})
    assert not matched and "2 features that lie apart" in skipped["BOLI"]
    file = boundaries(tmp_path, ("Bolívar", "1", THIES), ("Bolívar", "1", MBOUR))
    [area], _ = outlines.read_areas(file, "Nom", where={})
    assert area.outline.shape.equals(THIES | MBOUR)


def test_accents_are_ignored_unless_they_alone_tell_two_areas_apart(tmp_path):
    file = boundaries(tmp_path, ("Thanh Hóa", "1", THIES), ("Thạnh Hóa", "2", MBOUR))
    city = City(code="THAN", names=("Thanh Hóa",), country="SN", lon=-16.9, lat=14.8)
    matched, unmatched, _ = outlines.read_each(file, [city], "Nom", where={})
    assert matched["THAN"].shape.equals(THIES) and unmatched == ["Thạnh Hóa"]
    with pytest.raises(BadInput, match="may be thanh hóa or thạnh hóa"):
        outlines.read(file, city, where={"Nom": ["thanh hoa"]})


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (lambda text: text.encode("utf-8-sig"), None),
        (lambda text: normalize("NFD", text).replace("Mbour", " Mbour\u00a0").encode(), None),
        (lambda text: text.encode("cp1252"), "not JSON in UTF-8"),
        (lambda text: f"```\n{text}```".encode(), "line 1 column 1"),
        (lambda text: text.replace('"Feature"', '"feature"', 1).encode(), "feature 1 lacks"),
    ],
)
def test_a_file_as_it_is_saved_gives_every_area_or_the_cause(tmp_path, saved, cause):
    shapes = [THIES, MBOUR, THIES.centroid, BOW.boundary]
    frame = gpd.GeoDataFrame({"Nom": ["Thiès", "Mbour", "Thiès", "Kaolack"]}, geometry=shapes)
    (file := tmp_path / "areas.geojson").write_bytes(saved(frame.to_json(ensure_ascii=False)))
    if cause:
        with pytest.raises(BadInput, match=cause):
            outlines.read_areas(file, "Nom", where={})
    else:
        areas, skipped = outlines.read_areas(file, "Nom", where={})
        assert [area.name for area in areas] == ["Thiès", "Mbour"] and list(skipped) == ["Kaolack"]
