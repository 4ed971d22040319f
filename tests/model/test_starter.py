"""The starter study's own files."""

import json
from pathlib import Path

import pytest

from terriscan_lib.commands import adopt
from terriscan_lib.read import vocabulary
from terriscan_lib.store import drafts

LANGUAGES = {"en", "fr", "es", "pt", "ar", "vi", "id"}
DRAFT = drafts.read_all(drafts.starter())
INDICATORS = list(DRAFT.registry.indicators.values())


def test_the_registry_has_three_axes_and_no_definition_twice():
    assert {entry.axis for entry in INDICATORS} == {"RA", "CUE", "ULV"}
    assert len({entry.definition for entry in INDICATORS}) == len(INDICATORS)


def test_the_manual_counts_the_indicators_rightly():
    def words(path):
        return " ".join((Path(__file__).parents[2] / path).read_text("utf-8").split())

    total, published = len(INDICATORS), sum(entry.method == "hunt" for entry in INDICATORS)
    assert f"{total} indicators in {len(DRAFT.registry.groups)} groups" in words("docs/registry.md")
    assert f"cities and {total} indicators" in words("README.md")
    assert f"{total - published} indicators are measured and {published} are" in words("README.md")


def test_sixty_are_measured_from_rasters_streets_or_the_gazetteer():
    local = [e for e in INDICATORS if e.method in DRAFT.methods and "national" not in e.needs]
    assert len(local) >= 60
    assert {entry.method for entry in INDICATORS} == {*DRAFT.methods, "hunt"}


def test_every_definition_passes_the_sense_check():
    assert list(adopt.faults(DRAFT)) == []


def test_translations_are_complete():
    for entry in INDICATORS:
        assert {"en", "fr"} <= entry.labels.keys(), entry.code
        assert entry.terms.keys() == LANGUAGES, entry.code
        for item in entry.tables.words if entry.tables else ():
            assert isinstance(item, str) or item.keys() == LANGUAGES, entry.code
    for name, languages in vocabulary.shared().items():
        assert languages.keys() == LANGUAGES and all(languages.values()), name


def test_every_published_indicator_has_words_for_each_figure_that_it_cites():
    for entry in INDICATORS:
        assert bool(entry.tables) == (entry.method == "hunt"), entry.code
        if entry.tables and len(entry.raw) > 1:
            cited = [name for name, spec in entry.raw.items() if not spec.cell]
            assert [figure.raw for figure in entry.tables.figures] == cited, entry.code


def test_every_shared_list_is_used():
    items = (item for entry in INDICATORS if entry.tables for item in entry.tables.words)
    assert {item for item in items if isinstance(item, str)} == vocabulary.shared().keys()


def test_each_city_is_described():
    assert " ".join(DRAFT.panel.by_code) == "KMST TEMA NCAI SHZA DIAM BOUA SEKO PEMB BINH MANT"
    for city in DRAFT.panel.cities:
        assert city.geonames and city.languages and city.typology and city.units


@pytest.mark.parametrize(
    "path", sorted((drafts.starter() / "notebooks").glob("*/*.ipynb")), ids=lambda path: path.name
)
def test_a_notebook_opens_with_its_purpose_and_carries_no_outputs(path):
    cells = json.loads(path.read_bytes())["cells"]
    assert cells[0]["cell_type"] == "markdown"
    assert not any(cell.get("outputs") for cell in cells)
    assert sum("parameters" in cell["metadata"].get("tags", []) for cell in cells) <= 1
