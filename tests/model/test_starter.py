"""The starter study's own files."""

import json
from collections import Counter

import pytest

from terriscan_lib.commands import adopt
from terriscan_lib.store import drafts

DRAFT = drafts.read_all(drafts.starter())
INDICATORS = list(DRAFT.registry.indicators.values())


def test_the_registry_has_the_shape_of_the_paper():
    assert Counter(entry.axis for entry in INDICATORS) == {"RA": 74, "CUE": 37, "ULV": 31}
    assert len(DRAFT.registry.groups) == 22
    assert len({entry.definition for entry in INDICATORS}) == 142


def test_sixty_are_measured_from_rasters_streets_or_the_gazetteer():
    local = [e for e in INDICATORS if e.method in DRAFT.methods and "national" not in e.needs]
    assert len(local) >= 60
    assert {entry.method for entry in INDICATORS} == {*DRAFT.methods, "hunt"}


def test_every_definition_passes_the_sense_check():
    assert list(adopt.faults(DRAFT)) == []


def test_translations_are_complete():
    for entry in INDICATORS:
        assert {"en", "fr"} <= entry.labels.keys(), entry.code
        assert entry.terms.keys() == {"en", "fr", "ar", "pt", "es", "vi"}, entry.code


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
