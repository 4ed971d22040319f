import json
import zipfile

import geopandas as gpd
import pytest
import shapely
from support.studies import write_outline

from terriscan_lib.measure import geometry, outlines, own_layers
from terriscan_lib.model.cities import Place
from terriscan_lib.model.errors import BadInput

PLACE = Place(code="TEST", country="CI", lon=-5.0, lat=7.7)
WEST, EAST = shapely.box(-5.1, 7.6, -5.0, 7.8), shapely.box(-5.0, 7.6, -4.9, 7.8)
FRAME = gpd.GeoDataFrame(
    {"Name": ["Ouest", "Bouaké", "Far"]}, geometry=[WEST, EAST, shapely.box(0, 0, 1, 1)], crs=4326
)


def read(path, **options):
    return outlines.read(path, PLACE, **{"where": {}, **options})


def zipped(path, *files):
    with zipfile.ZipFile(path, "w") as archive:
        for file in files:
            archive.write(file, f"inner/{file.name}" if path.suffix == ".zip" else "doc.kml")
    return path


@pytest.mark.parametrize("suffix", [".geojson", ".gpkg", ".shp", ".zip", ".kml", ".kmz"])
def test_every_format_gives_the_same_union(tmp_path, suffix):
    saved = tmp_path / f"city é{ {'.zip': '.shp', '.kmz': '.kml'}.get(suffix, suffix) }"
    if "km" in suffix:
        FRAME.to_file(saved, driver="KML")
    else:
        FRAME.to_crs(32630).to_file(saved)
    assert saved.is_file()
    if suffix in (".zip", ".kmz"):
        saved = zipped(tmp_path / f"packed{suffix}", *tmp_path.glob("city*"))
    outline = read(saved, where={"name": ["ouest", " BOUAKÉ"]})
    assert outline.features == ["Name=Ouest", "Name=Bouaké"]
    assert outline.shape.symmetric_difference(WEST | EAST).area < 1e-9


def test_area_is_on_the_ellipsoid():
    # A degree at the equator is 111.3195 km east to west, and 110.5743 km south to north.
    assert geometry.area_km2(shapely.box(0, 0, 0.1, 0.1)) == pytest.approx(
        11.13195 * 11.05743, 1e-5
    )


def test_a_crossed_outline_is_refused_or_repaired_whole(tmp_path):
    bow = shapely.Polygon([(-5.1, 7.6), (-4.9, 7.8), (-4.9, 7.6), (-5.1, 7.8)])
    path = write_outline(tmp_path / "bow.geojson", bow)
    with pytest.raises(BadInput, match=r"bow.geojson.*Self-intersection.*--repair"):
        read(path)
    repaired = read(path, repair=True)
    assert repaired.shape.area == pytest.approx(0.02)
    assert "km² became" in repaired.repair


def test_a_missing_crs_is_asked_for(tmp_path):
    FRAME[:1].to_crs(32630).to_file(tmp_path / "bare.shp")
    (tmp_path / "bare.prj").unlink()
    with pytest.raises(BadInput, match="give --crs"):
        read(tmp_path / "bare.shp")
    assert read(tmp_path / "bare.shp", crs="EPSG:32630").shape.area == pytest.approx(0.02)


@pytest.mark.parametrize(
    ("shape", "options", "cause"),
    [
        (shapely.box(7.6, -5.1, 7.8, -4.9), {}, "swapped"),
        (shapely.box(20, 20, 20.1, 20.1), {}, "km from the point"),
        (shapely.box(-8, 5, -2, 10), {}, "choose the city's features"),
        (shapely.box(270000, 840000, 280000, 850000), {}, "do not fit"),
        (shapely.Point(-5, 7.7), {}, "no polygon"),
        (WEST, {"where": {"nom": ["x"]}}, "no field 'nom'"),
        (WEST, {"where": {"name": ["Ouest", "Ouets"]}}, "name=Ouets; the nearest are ouest"),
        (WEST, {"crs": "mercator?"}, "not a known CRS"),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(tmp_path, shape, options, cause):
    with pytest.raises(BadInput, match=f"given.geojson: .*{cause}"):
        read(write_outline(tmp_path / "given.geojson", shape, name="Ouest"), **options)


@pytest.mark.parametrize("name", ["a.geojson", "a.zip", "a.gpkg", "a.kml", "a.txt"])
def test_a_file_that_is_not_an_outline(tmp_path, name):
    (tmp_path / name).write_bytes(b"not an outline")
    with pytest.raises(BadInput, match=name):
        read(tmp_path / name)


def test_several_layers_need_a_choice(tmp_path):
    path = tmp_path / "two.gpkg"
    FRAME[:1].to_file(path, layer="old")
    FRAME[1:2].to_file(path, layer="new")
    with pytest.raises(BadInput, match="layer=NAME: old, new"):
        read(path)
    assert read(path, where={"layer": ["new"]}).shape.equals(EAST)


def _rings(*parts):
    """Polygons from rings of (x, y), in hundredths of a degree from a point on the equator."""
    return [[[(10 + x / 100, y / 100) for x, y in [*ring, ring[0]]] for ring in p] for p in parts]


def _box(west, south, east, north):
    return [(west, south), (east, south), (east, north), (west, north)]


@pytest.mark.parametrize(
    ("parts", "units"),
    [
        pytest.param([[_box(0, 0, 2, 2)], [_box(1, 0, 3, 2)]], 6, id="overlapping"),
        pytest.param([[_box(0, 0, 3, 3)], [_box(1, 1, 2, 2)]], 9, id="nested"),
        pytest.param([[_box(0, 0, 2, 2)], [_box(0, 0, 2, 2)]], 4, id="repeated"),
        pytest.param([[_box(0, 0, 4, 3), _box(1, 1, 2, 2)], [_box(3, 0, 5, 3)]], 14, id="hole"),
        pytest.param([[_box(0, 0, 4, 3), _box(1, 1, 3, 2)], [_box(2, 0, 5, 3)]], 14, id="filled"),
        pytest.param([[_box(0, 0, 5, 3), _box(1, 1, 3, 2), _box(2, 1, 4, 2)]], 12, id="two-holes"),
        pytest.param([[[(0, 0), (2, 2), (2, 0), (0, 2)]]], 2, id="bow-tie"),
        pytest.param(
            [[[(0, 0), (3, 0), (3, 2), (1, 2), (1, 1), (2, 1), (2, 3), (0, 3)]]], 8, id="loop"
        ),
    ],
)
def test_a_repair_keeps_all_that_was_enclosed_and_the_real_holes(tmp_path, parts, units):
    path = tmp_path / "outline.geojson"
    path.write_text(json.dumps({"type": "MultiPolygon", "coordinates": _rings(*parts)}))
    place = Place(code="XX", country="GA", lon=10, lat=0)
    mended = outlines.read(path, place, where={}, repair=True)
    assert mended.shape.area == pytest.approx(units / 100**2)


@pytest.mark.parametrize("name", ["a:b!.gpkg", "a;b.gpkg", "a!b.shp", "a!b.kml", "new!/a.gpkg"])
def test_a_path_is_never_taken_for_an_address(tmp_path, name):
    path = tmp_path / name
    path.parent.mkdir(exist_ok=True)
    FRAME[:2].to_file(tmp_path / f"plain{path.suffix}", driver="KML" if "kml" in name else None)
    for file in tmp_path.glob("plain.*"):
        file.rename(path.with_suffix(file.suffix))
    assert read(path).shape.symmetric_difference(WEST | EAST).area < 1e-9
    assert not own_layers.is_grid(path)
