"""Reading a researcher's own features, and deciding which cities they reach."""

import zipfile

import geopandas as gpd
import pytest
import shapely
from pytest import approx
from support.grids import site_of
from support.layers import write_features

from terriscan_lib.measure import extents, features, gazetteer, own_layers, synthetic
from terriscan_lib.measure.primitives import Site
from terriscan_lib.model.errors import BadInput, NotMeasurable

CLEAN = "name,type,lon,lat\nA,Santé,-17.444,14.693\nB,school,-17.2,14.7\n"


def read(tmp_path, text, where=None, encoding="utf-8", **options):
    (path := tmp_path / "places.csv").write_bytes(text.encode(encoding))
    return features.read(path, where or {}, **options)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-16"),
        (CLEAN.replace(",", ";").replace(".", ","), "cp1252"),
        ("Health sites, 2024\nlongitude and latitude\n\n" + CLEAN.upper() + ",,,\n", "utf-8-sig"),
        ("_GPS_latitude\t_GPS_longitude\t Type \n14.693°\t−17.444\tsante ", "utf-8"),
        ("X,Y,type\n-17.444,14.693,Santé.", "utf-8"),
        ('WKT,type\n"POINT (-17.444 14.693)",Santé', "utf-8"),
    ],
)
def test_a_table_as_people_save_it(tmp_path, text, encoding):
    layer = read(tmp_path, text, {"type": ["santé"]}, encoding)
    assert [(point.x, point.y) for point in layer.chosen.geometry] == [(-17.444, 14.693)]
    assert not layer.limitations


def test_projected_coordinates_need_their_crs(tmp_path):
    text = "easting,northing\n500000,0.5"
    with pytest.raises(BadInput, match=r"row 2, column easting: .* --crs"):
        read(tmp_path, text)
    assert read(tmp_path, text, crs="EPSG:32628").chosen.geometry.x.item() == approx(-15)


def test_rows_with_no_position_are_declared_and_never_put_at_zero(tmp_path):
    layer = read(
        tmp_path, CLEAN + "C,school,,\nD,school,0,0\nE,Santé,n/a,n/a", {"type": ["school"]}
    )
    assert len(layer.every) == 2
    assert layer.limitations["unplaced_features"].startswith("2 of its 3 features")


@pytest.mark.parametrize(
    ("text", "where", "cause"),
    [
        ("name,beds\nA,3", {}, "no columns called longitude and latitude"),
        ("lon,lat\n17°26'W,14.7", {}, "row 2, column lon: “17°26'W” is not a number"),
        ("lon,lat\n-17,444,14,693", {}, "row 2 has more cells than the header"),
        ("lon,lat,home lat\n1,2,3", {}, "both lat and home lat"),
        ("lon,lat\n", {}, "none of its rows has a position"),
        (CLEAN, {"kind": ["school"]}, "no field 'kind'; its fields are name, type"),
        (CLEAN, {"type": ["shcool"]}, "nothing has type=shcool; it has school"),
        (CLEAN, {"type": ["school"], "name": ["A"]}, "type and name together"),
    ],
)
def test_a_faulty_table_is_refused_with_its_cause(tmp_path, text, where, cause):
    with pytest.raises(BadInput, match=cause):
        read(tmp_path, text, where)


def test_no_feature_of_a_geojson_file_is_dropped_in_silence(tmp_path):
    path = write_features(tmp_path / "a.geojson", shapely.points([(0, 0), (9, 9)]))
    path.write_text(path.read_text().replace('"Feature"', '"feature"', 1))
    with pytest.raises(BadInput, match='feature 1 lacks "type": "Feature"'):
        features.describe(path)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_shapefile_that_lost_its_cpg_keeps_its_accents(tmp_path, encoding):
    frame = gpd.GeoDataFrame(
        {"type": ["Santé", None]}, geometry=[shapely.Point(1, 1)] * 2, crs=4326
    )
    frame.to_file(path := tmp_path / "a.shp", encoding=encoding)
    path.with_suffix(".cpg").unlink()
    assert [*features.read(path, {"type": ["santé"]}).chosen["type"]] == ["Santé"]


def shapefile(folder, *names):
    """The files of a shapefile of points, by their extension."""
    points = [shapely.Point(x, 1) for x in range(len(names))]
    write_features(folder / "a.shp", points, 4326, name=names)
    return {file.suffix[1:]: file.read_bytes() for file in folder.glob("a.*")}


def zipped(folder, files):
    with zipfile.ZipFile(path := folder / "layer.zip", "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return path


def test_a_zipped_shapefile_is_read_however_its_parts_are_named(tmp_path):
    parts = shapefile(tmp_path, "Thiès", "Kédougou") | {"cpg": b"1252"}
    files = {f"My data/a.{ending.title()}": data for ending, data in parts.items()}
    files["My data/A.DBF"] = files.pop("My data/a.Dbf")
    files["__MACOSX/My data/._a.shp"] = b"junk"
    assert [*features.read(zipped(tmp_path, files), {}).chosen["name"]] == ["Thiès", "Kédougou"]


def test_no_layer_or_feature_of_a_zip_is_lost_in_silence(tmp_path):
    one, two = shapefile(tmp_path, "A"), shapefile(tmp_path, "A", "B")
    both = {f"{at}/a.{e}": data for at, own in (("x", one), ("y", two)) for e, data in own.items()}
    with pytest.raises(BadInput, match=r"--layer NAME: x/a\.shp/a, y/a\.shp/a"):
        features.read(zipped(tmp_path, both), {})
    assert len(features.read(zipped(tmp_path, both), {}, variable="y/a.shp/a").chosen) == 2
    with pytest.raises(BadInput, match=r"both a shapefile and map\.tif"):
        own_layers.is_grid(zipped(tmp_path, both | {"map.tif": b""}))
    faults = {
        "has 2 shapes, and its .dbf has 1 rows": {"dbf": one["dbf"]},
        "is cut short": {"shp": two["shp"][:-20]},
        "lacks its .shx": {"shx": None},
        "without its .dbf": {"dbf": None},
    }
    for cause, changed in faults.items():
        files = {f"a.{ending}": data for ending, data in (two | changed).items() if data}
        with pytest.raises(BadInput, match=cause):
            features.read(zipped(tmp_path, files), {"name": ["A"]})


def test_a_geopackage_of_several_layers_needs_one_named(tmp_path):
    path = write_features(tmp_path / "both.gpkg", [shapely.Point(0, 0)], beds=[3.0])
    gpd.GeoDataFrame(geometry=[shapely.box(0, 0, 1, 1)], crs=4326).to_file(path, layer="parks")
    assert not own_layers.is_grid(path)
    with pytest.raises(BadInput, match="--layer NAME: both, parks"):
        features.describe(path)
    assert features.describe(path, variable="Parks")["holds"] == ["polygons"]
    assert len(features.read(path, {"BEDS": ["3"]}, variable="both").chosen) == 1


def test_a_stated_area_is_simplified_and_loses_no_ground(tmp_path):
    parts = [shapely.Point(x, 45).buffer(0.3, quad_segs=500) for x in (10, 10.5, 12)]
    area = extents.read(write_features(tmp_path / "survey.gpkg", parts, 4326))
    whole = shapely.union_all(parts)
    assert shapely.get_num_coordinates(area) <= 400
    assert area.covers(whole) and area.area < 1.02 * whole.area


DAKAR, KAOLACK, ZIGUINCHOR = "-17.44,14.69", "-16.07,14.15", "-16.27,12.58"
SENEGAL = [
    DAKAR,
    KAOLACK,
    ZIGUINCHOR,
    "-12.18,12.55",
    "-16.5,16.03",
    "-16.96,14.41",
    "-16.68,13.44",
]
"""The last is a stray, in The Gambia."""


@pytest.mark.parametrize(
    ("lon", "lat", "country", "stated", "outcome"),
    [
        (-17.44, 14.69, "SN", None, ""),
        (-16.93, 14.79, "SN", None, "a true zero only if"),
        (-5.03, 7.69, "CI", None, "it lies elsewhere"),
        (14.69, -17.44, "AO", None, "seem swapped"),
        (-16.58, 13.45, "GM", None, "in another country"),
        (-13.25, 15.65, "SN", None, "nothing within 100 km"),
        (-13.25, 15.65, "SN", "SN", "a true zero only if"),
    ],
    ids=["Dakar", "Thiès", "Bouaké", "swapped", "Banjul", "Matam", "Matam, with --country"],
)
def test_a_city_with_nothing_has_a_zero_only_amid_the_layer(
    tmp_path, lon, lat, country, stated, outcome
):
    (path := tmp_path / "sites.csv").write_text("\n".join(["lon,lat", *SENEGAL]))
    plain = site_of(shapely.Point(lon, lat).buffer(0.05))
    site = Site(plain.place.replace(country=country), plain.geojson, gazetteer.packaged()[0])
    [window] = features.near(path, synthetic.source_of(path, "sites", country=stated), [site])
    if isinstance(window, NotMeasurable):
        assert outcome and outcome in str(window)
    else:
        frame, about = features.unpack(window)
        assert len(frame) == (0 if outcome else 1)
        assert outcome in about["limitations"].get("empty_layer", "")
