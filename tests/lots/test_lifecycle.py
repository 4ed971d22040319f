"""Values, staleness, freezing and thawing, on synthetic grids."""

import shutil

import pytest
import shapely
from support.grids import write_grid
from support.studies import INDICATORS, QUIET, add_grid, git, head, square, write_outline

from terriscan_lib import Study
from terriscan_lib.measure import population
from terriscan_lib.model.errors import BadInput, Stopped
from terriscan_lib.model.records import sha256


def test_values_by_hand(study):
    assert study.show("ALPHA", "population")["value"] == pytest.approx(16 * 200)
    assert study.show("alpha", "RA-DE3")["value"] == pytest.approx(100 * (2**0.1 - 1))
    limitations = study.show("BETA", "population_density")["limitations"]
    assert [limit["code"] for limit in limitations] == ["provisional_envelope"]
    assert study.show("ALPHA", "built_area")["value"] is None


def test_a_run_with_nothing_to_do_changes_nothing(study):
    before = head(study)
    assert study.run()["lots"] == [] and head(study) == before


def test_stale_cells_leave_the_rates_still_verify_and_are_renewed(study, tmp_path):
    before = study.status()
    study.envelope_add("ALPHA", write_outline(tmp_path / "wider.geojson", square(5)))
    after = study.status()
    assert after["stale"] == 5 and after["states"] == before["states"]
    lost = before["provenance_complete"] - after["provenance_complete"]
    assert lost == pytest.approx(5 / (2 * len(INDICATORS)))
    assert study.table().set_index(["city", "name"]).loc[("ALPHA", "population"), "stale"]
    assert study.verify().ok
    study.run()
    receipt = study.show("ALPHA", "population")
    assert (receipt["value"], receipt["stale"]) == (pytest.approx(25 * 200), None)
    assert receipt["earlier"][0]["value"] == pytest.approx(3200)
    assert "envelope" in receipt["earlier"][0]["reason"]
    assert study.status()["stale"] == 0 and study.verify().ok


@pytest.mark.long
def test_a_failed_try_never_replaces_a_value(study):
    study.source_withdraw("people-2010-100.tif", reason="Wrong release.")
    study.run()
    growth = study.show("ALPHA", "population_growth")
    assert growth["state"] == "GRAVE" and growth["stale"]
    assert "two dated epochs" in growth["tries"][-1]["reason"]
    assert study.run()["lots"] == [] and study.verify().ok


@pytest.mark.long
def test_a_grid_far_from_the_gazetteer_qualifies_all_that_rests_on_it(study, tmp_path):
    study.city_add("TAMA", name="Tamanrasset", country="DZ", lon=5.52, lat=22.79)
    study.envelope_add(
        "TAMA", write_outline(tmp_path / "t.geojson", shapely.box(5.5, 22.77, 5.54, 22.81))
    )
    grid = write_grid(tmp_path / "thin.tif", [[10] * 20] * 20, west=5.4, north=22.9, cell=0.01)
    study.source_add(grid, role="population", producer="Synthetic", year=2020, per="cell")
    study.run()
    for name in ("population", "population_density", "weighted_density"):
        assert [one["code"] for one in study.show("TAMA", name)["limitations"]] == [
            "population_mismatch"
        ]


@pytest.mark.parametrize("kind", ["source", "window", "cell", "envelope", "notebook"])
def test_one_changed_byte_fails_verification_and_is_named(study, kind):
    receipt = study.show("ALPHA", "population")
    window = receipt["raw"]["people"]["windows"][0]["sha256"]
    name = {
        "source": receipt["sources"][0]["path"],
        "window": f"outputs/pinned/{window[:2]}/{window}.tif",
        "cell": "outputs/cells/ALPHA/RA-DE1.json",
        "envelope": receipt["envelope"]["path"],
        "notebook": receipt["notebook"]["path"],
    }[kind]
    file = study.path / name
    data = bytearray(file.read_bytes())
    data[len(data) // 2] ^= 1
    file.chmod(0o644)
    file.write_bytes(data)
    reply = study.verify()
    assert not reply.ok and name in str(reply)
    # Saving an executed notebook is everyday work, which never freezes a study.
    assert study.status()["frozen"] == (kind != "notebook")
    if kind != "notebook":
        with pytest.raises(Stopped, match="frozen"):
            study.run()
        with pytest.raises(Stopped, match="still fails"):
            study.thaw(reason="Hoping.")
    study.thaw(reason="A bad disk.", restore=True)
    assert study.verify().ok and not study.status()["frozen"]


def test_cells_that_no_longer_recompute_can_be_reopened(study, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(population, "gini", lambda amounts, areas: 0.5)
        assert not study.verify().ok
        reopened = study.thaw(reason="The method was corrected.", reopen=True)["reopened"]
    assert reopened == ["ALPHA/RA-DE6", "BETA/RA-DE6"]
    assert study.show("ALPHA", "RA-DE6")["state"] == "A_FAIRE" and study.verify().ok


@pytest.mark.long
def test_a_clone_asks_for_the_large_sources_before_it_measures(study, tmp_path):
    git(tmp_path, "clone", study.path, "clone")
    clone = Study(tmp_path / "clone", **QUIET)
    clone.envelope_add("ALPHA", write_outline(tmp_path / "wider.geojson", square(5)))
    reply = clone.run()
    assert reply["lots"] == [] and "lacks people-2010-100.tif" in reply["problems"][0]
    add_grid(clone, tmp_path, 2010, 100)
    add_grid(clone, tmp_path, 2020, 200)
    assert clone.run().ok and clone.show("ALPHA", "population")["value"] == pytest.approx(5000)


def test_a_zipped_grid_is_pinned_as_its_raster(study, tmp_path):
    grid = write_grid(tmp_path / "tile.tif", [[1.0]], west=0, north=1, cell=1)
    packed = shutil.make_archive(tmp_path / "tile", "zip", tmp_path, grid.name)
    pinned = study.source_add(packed, role="population", producer="Synthetic", per="cell")
    assert (pinned["file"], pinned["sha256"]) == ("tile.tif", sha256(grid.read_bytes()))


def test_the_same_input_twice_changes_nothing(study, tmp_path):
    before = head(study)
    add_grid(study, tmp_path, 2020, 200)
    study.envelope_add("ALPHA", write_outline(tmp_path / "again.geojson", square()))
    assert head(study) == before


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (
            lambda s, f: s.source_add(f, role="population", producer="X"),
            "grid.tif: .*--per cell or",
        ),
        (lambda s, f: s.source_add(f, role="population", per="cell"), "grid.tif: .*--producer"),
        (lambda s, f: s.source_add(f, role="people", producer="X"), "Did you mean --as population"),
        (lambda s, f: s.source_add(f, role="osm", producer="X"), "grid.tif"),
        (lambda s, f: s.source_add(f.with_name("no.tif"), role="osm"), "no.tif: there is no such"),
        (lambda s, f: s.envelope_add("NOPE", f), "not the code of a city"),
        (
            lambda s, f: s.city_add("ALPHA", name="A", country="DZ", lon=0, lat=0),
            "already in the panel",
        ),
        (lambda s, f: s.city_add("../X", name="A", country="DZ", lon=0, lat=0), "code"),
        (lambda s, f: s.city_add("NEW", name="A", country="UK", lon=0, lat=0), "not a two-letter"),
        (lambda s, f: s.city_add("NEW", name="A", country="DZ", lon=0, lat=91), "lat"),
        (
            lambda s, f: s.city_add("NEW", name="Bouake", country="CI", lon=7.69, lat=-5.03),
            "swapped",
        ),
        (lambda s, f: s.city_add("con", name="A", country="DZ", lon=0, lat=0), "Windows"),
        (lambda s, f: s.show("ALPHA", "popluation"), "Did you mean population"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(study, tmp_path, command, cause):
    grid = write_grid(tmp_path / "grid.tif", [[1.0]], west=0, north=1, cell=1)
    before = (
        head(study),
        git(study.path, "status", "--porcelain", "--ignored", "-uall", "outputs").stdout,
    )
    with pytest.raises(BadInput, match=cause):
        command(study, grid)
    assert (
        head(study),
        git(study.path, "status", "--porcelain", "--ignored", "-uall", "outputs").stdout,
    ) == before
