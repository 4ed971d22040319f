"""The sweep, on made-up tables whose right answers can be worked out by hand.

The files in layouts/ imitate statistics offices and councils. Each layout begins with

    == name | city | country | its known size, or nothing | the file's name, or nothing

A last line that begins with "=> " gives all that is offered first: indicator, value and year.
Where the formula awaits the population, the value is the cited input.
"""

from functools import cache
from pathlib import Path

import pytest
import yaml

from terriscan_lib.gates.sweep import sweep, unsearched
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


THIES = "Area,Population 2023\nRégion de Thiès,2463677\nDépartement de Thiès,880266\n"
THIES += "Commune de Thiès,391253\n"


@pytest.mark.parametrize(
    ("tier", "people"), [("city", 391253), ("district", 880266), ("province", 2463677)]
)
def test_a_panels_entry_takes_the_figure_of_its_own_tier(tier, people):
    [offer] = offers(THIES, city("Thiès", "SN", tier=tier))
    assert (value_of(offer), offer.tier, offer.unsure_area) == (people, tier, "")


def test_a_person_must_say_that_a_longer_name_is_the_citys():
    text = "Municipio,Población 2018\nSantiago de Cali,2227642\nBuga,128945\n"
    [offer] = offers(text, city("Cali", "CO"))
    assert (value_of(offer), offer.unsure_area) == (2227642, "Santiago de Cali")


def test_an_empty_category_is_named_where_it_is_left_out():
    text = "Households by cooking fuel 2021\nCity,Total,LPG,Electricity,Wood\n"
    text += "Wa,500,100,-,400\nHo,900,300,50,550\n"
    [offer] = (x for x in offers(text, city("Wa")) if hunted()[x.indicator].name == "clean_cooking")
    assert value_of(offer) == 20
    assert "“Electricity” is empty, and is left out." in offer.tier_questions


def test_a_table_in_unknown_words_is_reported():
    known = open_document(b"Kota,Jumlah penduduk\nBogor,1043070\nDepok,2056335\n", "a.csv")
    unknown = open_document(b"Mji,Idadi ya watu\nMoshi,221733\nTanga,393429\n", "a.csv")
    assert unsearched(known) == []
    assert "name nothing that is known" in unsearched(unknown)[0]


@pytest.mark.long
def test_pembas_census_count_comes_first_far_down_a_sheet(shared):
    file = "mz_ine_census2017_population_by_bairro.xlsx"
    found = offers((shared / "documents" / file).read_bytes(), city("Pemba", "MZ"), file=file)
    assert firsts(found)["census_population"] == (200529, 2017)
