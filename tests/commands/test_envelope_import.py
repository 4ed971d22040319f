import geopandas as gpd
import pytest
import shapely
from support.studies import head, square

from terriscan_lib.model.errors import BadInput

BETA_WEST, BETA_EAST = shapely.box(2.19, 24.79, 2.2, 24.81), shapely.box(2.2, 24.79, 2.21, 24.81)


def outlines(folder, *features):
    names, shapes = zip(*features, strict=True)
    gpd.GeoDataFrame({"Town": names}, geometry=list(shapes), crs=4326).to_file(folder / "all.gpkg")
    return folder / "all.gpkg"


def test_many_envelopes_are_frozen_in_one_lot(study, tmp_path):
    features = [("alpha ", square(5)), ("BETA", BETA_WEST), ("Beta", BETA_EAST), ("Far", square())]
    file, lots = outlines(tmp_path, *features), len(study.log()["entries"])
    done = study.envelope_import(file, by="town")
    assert (done["frozen"], done["unmatched"], done["absent"]) == (["ALPHA", "BETA"], ["Far"], [])
    assert study._ledger.envelope("BETA").bounds == (2.19, 24.79, 2.21, 24.81)
    assert study.envelope_import(file, by="town")["frozen"] == []
    assert len(study.log()["entries"]) == lots + 1
    assert study.show("BETA", "population")["stale"] and study.verify().ok


@pytest.mark.parametrize(
    ("feature", "by", "cause"),
    [
        (("Beta", shapely.box(9, 25, 9.1, 25.1)), "Town", "BETA: the outline lies 6"),
        (("Far", square()), "Town", "names no city of the panel: Far"),
        (("Beta", BETA_WEST), "Name", "no field 'Name'; its fields are Town"),
    ],
)
def test_a_wrong_file_freezes_nothing(study, tmp_path, feature, by, cause):
    before = head(study)
    with pytest.raises(BadInput, match=cause):
        study.envelope_import(outlines(tmp_path, feature), by=by)
    assert head(study) == before
