"""Fetching, proposing envelopes and trying other shapes, through a study."""

import subprocess
import sys

import nbformat
import numpy as np
import pytest
import shapely
import yaml
from support import servers
from support.grids import write_grid
from support.studies import CELL, NORTH, WEST, edit, head, square, write_outline

from terriscan_lib.commands.start import start
from terriscan_lib.model.errors import NotMeasurable


def point_catalogue_at(study, url):
    path = study.path / "data/catalogue.yaml"
    catalogue = yaml.safe_load(path.read_bytes())
    for service in catalogue["services"].values():
        service["base"] = url
    path.write_text(yaml.safe_dump(catalogue), encoding="utf-8")


def test_fetch_shows_sizes_then_pins_with_address_date_and_licence(study, tmp_path):
    grid = write_grid(
        tmp_path / "g.tif", np.full((30, 30), 50.0), west=WEST, north=NORTH, cell=CELL
    )
    with servers.serve({"*": servers.static_file(grid.read_bytes(), ranges=False)}) as server:
        point_catalogue_at(study, server.url)
        before = head(study)
        planned = study.fetch(dry_run=True, dataset="worldpop")["downloads"]
        assert [one["bytes"] for one in planned] == [grid.stat().st_size] * 2 and head(
            study
        ) == before
        assert study.fetch(dataset="worldpop").ok
        pinned = study.source_list()["sources"][-1]
        assert (pinned["url"], pinned["licence"], pinned["country"]) == (
            planned[1]["url"],
            "CC BY 4.0",
            "DZ",
        )
        assert pinned["retrieved"] and pinned["constrained"]


@pytest.mark.long
def test_nothing_is_downloaded_for_indicators_that_are_off(study):
    def planned(**asked):
        return {one["dataset"] for one in study.fetch(dry_run=True, **asked)["downloads"]}

    with servers.serve({}) as server:
        point_catalogue_at(study, server.url)
        study.indicator_on(["pm25_exposure", "national_population"], only=True)
        assert planned() == {"pm25", "worldpop", "world_bank_population"}
        assert planned(dataset="nd_gain") == {"nd_gain"}
        study.indicator_on("census_population", only=True)
        server.requests.clear()
        assert start(study.path, fetch=True, progress=lambda line: None).ok
        assert server.requests == []


def test_an_unreachable_host_leaves_its_barrier_and_never_a_value(study, tmp_path):
    with servers.unreachable() as url:
        point_catalogue_at(study, url)
        reply = study.fetch()
        receipt = study.show("ALPHA", "built_area")
        assert not reply.ok and (receipt["state"], receipt["value"]) == ("NFE", None)
        assert url in receipt["tries"][0]["barriers"][0]
        assert study.show("ALPHA", "population")["tries"] == []
        before = head(study)
        study.fetch()
        assert head(study) == before
    built = write_grid(
        tmp_path / "b.tif", np.full((30, 30), 1e5), west=WEST, north=NORTH, cell=CELL
    )
    study.source_add(built, role="built_up", producer="Synthetic", year=2020, per="cell")
    study.run()
    assert study.show("ALPHA", "built_area")["value"] == pytest.approx(1.6)


def test_a_repair_shows_its_change_in_area_and_in_values(study, tmp_path):
    west, south, east, north = square().bounds
    bow = shapely.Polygon([(west, south), (east, north), (east, south), (west, north)])
    reply = study.envelope_add("ALPHA", write_outline(tmp_path / "bow.geojson", bow), repair=True)
    assert "population: 3,200 becomes 1,600 people" in str(reply) and "km² became" in str(reply)
    lot = study.log()["entries"][-1]["lot"]
    assert "becomes 1,600" in (study.path / f"outputs/decisions/{lot}.json").read_text("utf-8")


def test_a_proposal_changes_nothing_until_it_is_accepted(study, tmp_path):
    with pytest.raises(NotMeasurable, match="no centre"):
        study.envelope_propose("ALPHA")
    people = np.zeros((60, 60))
    people[31:37, 31:37] = 4000
    grid = write_grid(tmp_path / "dense.tif", people, west=WEST - 0.3, north=NORTH + 0.3, cell=CELL)
    study.source_add(grid, role="population", producer="Other", year=2024, per="cell")
    before = head(study)
    proposal = study.envelope_propose("ALPHA")
    assert head(study) == before and proposal["area_km2"] == pytest.approx(36 * 1.118, rel=0.15)
    assert study.envelope_propose("ALPHA", accept=True)["kind"] == "functional"


def test_a_national_figure_enters_a_cell_only_where_its_tier_is_admitted(study, shared):
    study.source_add(
        shared / "documents/ref_worldbank_wdi_SP.POP.TOTL.csv",
        role="national",
        producer="World Bank",
    )
    study.source_add(
        shared / "documents/ref_ndgain_gain.csv",
        role="national",
        producer="ND-GAIN",
        product="ND-GAIN index",
    )
    text = (study.path / "data/registry/RA-NC.yaml").read_text("utf-8")
    entry = text[text.index("code: RA-NC2") : text.index("code: RA-NC3")]
    edit(
        study.path / "data/registry/RA-NC.yaml",
        entry,
        entry.replace("tiers: [national]", "tiers: [city]"),
    )
    study.adopt()
    study.run()
    admitted, proxy = study.show("ALPHA", "RA-NC4"), study.show("ALPHA", "RA-NC2")
    assert (admitted["state"], admitted["tier"]) == ("GRAVE", "national")
    assert (proxy["state"], proxy["tries"][0]["outcome"]) == ("NFE", "proxy")
    assert 30e6 < next(iter(proxy["context"].values()))["value"] < 60e6
    assert study.verify().ok


def test_the_sensitivity_notebook_moves_values_and_ranks(study, tmp_path):
    wide = write_outline(tmp_path / "wide.geojson", square(6))
    notebook = nbformat.read(study.path / "notebooks/audits/sensitivity.ipynb", 4)
    checks = """
assert round(values.loc[("population", "ALPHA"), "wide"]) == 36 * 200
assert list(ranks.loc["population", "in force"]) == [2, 1]
assert list(values.loc[("population", "BETA"), ["-1 km", "+1 km"]].round(-2)) == [2200, 9000]
"""
    notebook.cells.append(nbformat.v4.new_code_cell(checks))
    nbformat.write(notebook, tmp_path / "checked.ipynb")
    parameters = yaml.safe_dump(
        {"study": str(study.path), "alternatives": {"ALPHA": {"wide": str(wide)}}}
    )
    before = head(study)
    command = [sys.executable, "-m", "papermill", "checked.ipynb", "out.ipynb", "-y", parameters]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr[-1500:]
    assert head(study) == before
