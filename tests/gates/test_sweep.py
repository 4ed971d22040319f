"""The sweep, on made-up tables whose right answers can be worked out by hand."""

from functools import cache
from pathlib import Path

import pytest
import yaml

from terriscan_lib.gates.sweep import sweep
from terriscan_lib.model import formulas
from terriscan_lib.model.cities import City
from terriscan_lib.model.indicators import HUNT, Group, Indicator
from terriscan_lib.model.offers import PRINTED, Offer
from terriscan_lib.model.sources import Source
from terriscan_lib.read.documents import open_document

HERE = Path(__file__).parent
LAYOUTS = [
    layout
    for path in sorted((HERE / "layouts").glob("*.txt"))
    for layout in path.read_text(encoding="utf-8").split("\n== ")[1:]
]


@cache
def hunted() -> dict[str, Indicator]:
    paths = sorted((HERE.parents[1] / "data" / "registry").glob("*.yaml"))
    groups = (Group(**yaml.load(path.read_bytes(), yaml.CSafeLoader)) for path in paths)
    return {one.code: one for group in groups for one in group.indicators if one.method == HUNT}


def city(name, country="MA", **fields):
    return City(code="CITY", names=[name], country=country, lon=0, lat=0, **fields)


def offers(text, place, size=None, file="table.csv", entries=None, **options):
    document = open_document(text if isinstance(text, bytes) else text.encode(), file)
    source = Source(
        sha256=document.sha256, size=1, file=file, suffix=".csv", role="document", producer="Office"
    )
    sizes = {place.code: size} if size else {}
    return sweep(document, source, [place], entries or list(hunted().values()), sizes, **options)


def value_of(offer: Offer) -> float:
    inputs = {name: arithmetic.value for name, arithmetic in offer.raw.items()}
    formula = hunted()[offer.indicator].formula
    if PRINTED in inputs or formulas.names(formula) - inputs.keys():
        return next(iter(inputs.values()))
    return formulas.evaluate(formula, inputs)


def firsts(found):
    best = {hunted()[offer.indicator].name: offer for offer in reversed(found)}
    return {name: (value_of(offer), offer.year) for name, offer in best.items()}


@pytest.mark.parametrize("layout", LAYOUTS, ids=[text.split(" |")[0] for text in LAYOUTS])
def test_a_layout_offers_just_what_it_gives(layout):
    heading, _, body = layout.partition("\n")
    _, name, country, size, file = (part.strip() for part in heading.split("|"))
    text, _, answers = body.partition("=> ")
    expected = {
        indicator: (pytest.approx(float(value), rel=1e-3), None if year == "None" else int(year))
        for indicator, value, year in (answer.split() for answer in answers.split(";") if answer)
    }
    found = offers(text, city(name, country), size and float(size), file or "table.csv")
    assert firsts(found) == expected
