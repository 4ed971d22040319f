"""Which area a cited figure is recorded to cover. All the figures are made up."""

import pytest

from terriscan_lib.gates import citing, covered_area
from terriscan_lib.model.cities import City
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.quotes import Quote
from terriscan_lib.read.documents import open_document
from terriscan_lib.read.search import find

METRO, EFFIA = "Sekondi-Takoradi Metropolitan", "Effia-Kwesimintsim Municipal"
WHOLE = "Sekondi-Takoradi (whole city)"


def city(names, *units):
    listed = [dict(zip(("name", "kind", "tier", "since"), unit, strict=False)) for unit in units]
    return City(code="XX", country="MA", lon=0, lat=0, names=names, units=listed)


KENITRA = city(
    ["Kenitra–Mehdiya", "Kénitra"],
    ("Kénitra", "commune", "city"),
    ("Mehdya", "commune", "city"),
    ("Province de Kénitra", "province", "province"),
)
TWIN = city(
    ["Sekondi-Takoradi", "Takoradi"],
    (METRO, "assembly", "city"),
    (EFFIA, "assembly", "city", "2018-03-15"),
    ("Western", "region", "province"),
)
MANTA = city(
    ["Manta"], ("Manta (urban area)", "urban area", "city"), ("Cantón Manta", "canton", "district")
)


def found(place, label, year=2021):
    """A table's row, or a sentence if the label ends in a full stop."""
    text = label if label.endswith(".") else f"Place,Population {year}\n{label},5000\nOmega,70\n"
    document = open_document(text.encode(), "a.txt")
    excerpt = find(document, places=place.spellings, about="population")[0].excerpt
    return Quote(source="a", excerpt=excerpt, names=place.spellings, year=year), document.words


def accepted(place, label, tier="city", typed="", year=2021):
    quote, words = found(place, label, year)
    return quote.replace(**covered_area.covered(place, tier, quote, typed, words))


def cited(place, *quotes):
    return citing.citation(quotes, "city", place, None, decision="", found_in="0000")


@pytest.mark.parametrize(
    ("place", "label", "tier", "typed", "area"),
    [
        (KENITRA, "Rabat-Salé-Kénitra", "province", "", "Rabat-Salé-Kénitra"),
        (city(["Kénitra"]), "Rabat-Salé-Kénitra", "province", "", "Rabat-Salé-Kénitra"),
        (
            KENITRA,
            "Rabat-Salé-Kénitra has a population of 5000.",
            "province",
            "",
            "Rabat-Salé-Kénitra",
        ),
        (KENITRA, "Rabat-Salé-Kénitra", "province", "Région RSK", "Région RSK"),
        (KENITRA, "Kénitra", "province", "", "Province de Kénitra"),
        (KENITRA, "04. Kénitra (province)", "province", "", "Province de Kénitra"),
        (TWIN, "Sekondi-Takoradi", "province", "", "Sekondi-Takoradi (province)"),
        (TWIN, "Sekondi-Takoradi", "province", "western", "Western"),
        (KENITRA, "Commune de Kénitra", "city", "", "Kénitra"),
        (KENITRA, "Kénitra", "city", "whole", "Kenitra–Mehdiya (whole city)"),
        (TWIN, "Sekondi Takoradi Metro", "city", "", METRO),
        (TWIN, "The Sekondi-Takoradi Metropolis has a population of 5000.", "city", "", METRO),
        (TWIN, "Sekondi-Takoradi", "city", "", WHOLE),
        (TWIN, "Sekondi-Takoradi City", "city", "Sekondi-Takoradi", WHOLE),
        (TWIN, "Sekondi-Takoradi", "city", METRO, METRO),
        (MANTA, "Ciudad de Manta", "city", "", "Manta (urban area)"),
        (MANTA, "Manta", "district", "", "Cantón Manta"),
        (city(["Manta"]), "Manta", "city", "", "Manta (city)"),
        (city(["Manta"]), "Manta Norte", "city", "", "Manta Norte"),
    ],
)
def test_the_area_is_the_documents_or_the_persons(place, label, tier, typed, area):
    quote = accepted(place, label, tier, typed)
    assert quote.statistical_unit == area
    assert covered_area.unsupported(place, tier, quote) == ""


@pytest.mark.parametrize(
    ("place", "label", "tier", "typed", "cause"),
    [
        (KENITRA, "Rabat-Salé-Kénitra", "city", "", "Say which part"),
        (KENITRA, "Grand Kénitra has a population of 5000.", "province", "", "Say which area"),
        (KENITRA, "Mehdya", "city", "whole", "only a part"),
        (TWIN, "Takoradi", "city", "", "Say which part"),
        (TWIN, "Effia Kwesimintsim,40\nSekondi-Takoradi", "city", "", "Say which part"),
        (TWIN, "All districts,40\nSekondi-Takoradi", "city", "", "Say which part"),
        (TWIN, "Sekondi-Takoradi", "city", "Sekondy", "Say which part"),
        (TWIN, METRO, "city", "whole", "only a part"),
        (MANTA, "Manta Norte", "city", "", "Say which part"),
        (MANTA, "Cantón Manta", "city", "", "Say which part"),
    ],
)
def test_an_area_that_nobody_stated_is_asked_for(place, label, tier, typed, cause):
    with pytest.raises(BadInput, match=cause):
        accepted(place, label, tier, typed)


def test_the_whole_city_covers_the_units_of_its_year_and_is_summed_with_none():
    whole, part = accepted(TWIN, "Sekondi-Takoradi"), accepted(TWIN, METRO)
    assert (cited(TWIN, whole).units, cited(TWIN, whole).limitations) == ((EFFIA, METRO), ())
    assert [limit.code for limit in cited(TWIN, part).limitations] == ["partial_units"]
    undivided = cited(TWIN, accepted(TWIN, METRO, typed="whole", year=2010))
    assert (undivided.units, undivided.limitations) == ((METRO,), ())
    with pytest.raises(BadInput, match="twice"):
        cited(TWIN, whole, part.replace(source="b"))


@pytest.mark.parametrize(
    ("place", "tier", "area"),
    [
        (KENITRA, "province", "Province de Kénitra"),
        (KENITRA, "city", "Kénitra"),
        (city(["Kénitra"]), "province", "Kénitra (province)"),
    ],
)
def test_a_stored_area_that_nobody_stated_is_recognised(place, tier, area):
    stored = found(place, "Rabat-Salé-Kénitra")[0].replace(statistical_unit=area)
    assert "Rabat-Salé-Kénitra" in covered_area.unsupported(place, tier, stored)
    assert covered_area.unsupported(place, tier, stored.replace(area_stated=True)) == ""
