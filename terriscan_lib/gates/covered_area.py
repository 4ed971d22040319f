"""The area that a cited figure covers: one that its document names, or that a person states."""

import re
from collections.abc import Iterable
from typing import Any

from terriscan_lib.model.cities import City, StatisticalUnit
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.quotes import Quote
from terriscan_lib.model.records import Tier
from terriscan_lib.read.glossary import area_rank, family, sense
from terriscan_lib.read.place_names import PlaceName
from terriscan_lib.read.words import fold

WHOLE = "whole"
"""Given as the statistical unit, it means all the units of the city together."""


def _name(label: str) -> tuple[object, ...]:
    """A label's name, without a row number, a year, or words like "commune of"."""
    meant = sense(re.sub(r"^\W*\d[\d.]*\W+|\b(?:19|20)\d\d\b|\(\w\)", " ", label))
    beside = family("area", "whole", "subject", "measure") - {"new"} | {"year", "urban"}
    return meant.others, meant.notions - beside


def _kinds(label: str) -> set[str]:
    """The beginnings of a label's words for a kind of area, so that "Metro" is "Metropolitan"."""
    return {word[:3] for word in fold(label).split() if area_rank(word) is not None}


def printed_area(quote: Quote) -> str:
    """The name under which the document gives the figure, or '' if it cannot be told."""
    excerpt = quote.excerpt
    if not excerpt.place or excerpt.place in (*excerpt.row_labels, *excerpt.column_headers):
        return excerpt.place
    text = excerpt.place if excerpt.row_labels or excerpt.column_headers else excerpt.text
    place, found = PlaceName(quote.names), set()
    for start, end in place.spans(text):
        start -= len(re.findall(r"(?:\w+[-–])*$", text[:start])[0])
        end += len(re.findall(r"^(?:[-–]\w+)*", text[end:])[0])
        if not place.stands_alone(text, start, end):
            return ""
        # "The commune of Kénitra" and "Sekondi-Takoradi Metropolis" say which kind of area it is.
        before = re.search(r"\w+ (?:(?:of|de|du|d[oa]) |d['’])?$", text[:start])
        after = re.match(r" \w+", text[end:])
        start -= len(before[0]) if before and _kinds(before[0]) else 0
        end += len(after[0]) if after and _kinds(after[0]) else 0
        found.add(text[start:end])
    return found.pop() if len(found) == 1 else ""


def _unit_named(city: City, tier: Tier, label: str) -> str:
    """The one unit of the tier that the label is the name of, or ''."""

    def fits(unit: StatisticalUnit) -> bool:
        if fold(label) == fold(unit.name):
            return True
        described = f"{unit.name} {unit.kind}"
        own = tier == city.tier or "city" in sense(label).notions
        if own and _name(unit.name) == _name(city.name):
            # Only a word such as "Metropolitan" or "Cantón" tells this unit from the city.
            return _name(label) == _name(unit.name) and bool(_kinds(label) & _kinds(described))
        same_kind = area_rank(label) is None or area_rank(described) in (None, area_rank(label))
        return _name(label) == _name(unit.name) and same_kind

    named = [unit.name for unit in city.units if unit.tier == tier and label and fits(unit)]
    return named[0] if len(named) == 1 else ""


def _is_longer(city: City, label: str) -> bool:
    """Whether the city's name is only a part of the name in the label."""
    place = PlaceName(city.spellings)
    if _name(label) in map(_name, city.spellings):
        return False
    return place.named_in(label) and not place.is_all_of(label, header=True)


def _is_another_area(city: City, label: str) -> bool:
    """Whether the label is a longer name, or that of a listed unit such as the city's canton."""
    wider = {unit.tier for unit in city.units} - {city.tier} if area_rank(label) is not None else ()
    return _is_longer(city, label) or any(_unit_named(city, tier, label) for tier in wider)


def _is_whole(city: City, label: str, words: Iterable[str]) -> bool:
    """Whether the label is the city's bare name, in a document that does not speak of its units."""
    if _name(label) != _name(city.name) or area_rank(label) is not None:
        return False
    units = [unit for unit in city.units if unit.tier == city.tier]
    signs = {"district", "metropolitan", "metro", "municipal", "mmda"}
    signs |= {word for unit in units for word in fold(f"{unit.name} {unit.kind}").split()}
    signs -= set(fold(city.name).split())
    stems = "|".join(re.escape(sign.rstrip("y")) for sign in signs if len(sign) > 3)
    numbered = rf"{re.escape(fold(city.name))} \d\b(?! \d)"
    return not any(re.search(rf"\b(?:{stems}|{numbered})", part) for part in words)


def _part_of_the_city(
    city: City, quote: Quote, typed: str, words: Iterable[str]
) -> tuple[str, bool]:
    """The unit, or else the whole city, where the panel lists the city's units."""
    units = [unit.name for unit in city.units if unit.tier == city.tier]
    label = printed_area(quote)
    named = _unit_named(city, city.tier, label)
    if stated := [name for name in units if typed and fold(name) == fold(typed)]:
        return stated[0], False
    whole = fold(typed) in (WHOLE, fold(city.name))
    if len(units) == 1 and (whole or not (typed or _is_another_area(city, label))):
        return units[0], False
    if whole:
        may_be_the_city = f"{fold(city.name)} ".startswith(f"{fold(label)} ")
        others = {
            unit.name
            for unit in city.units
            if unit.tier == city.tier and unit.existed_in(quote.year)
        }
        if named and others - {named} and not may_be_the_city and "agglom" not in fold(label):
            raise BadInput(
                f"The document gives the figure for “{label}”, which is only a part of "
                f"{city.name}. Accept it as {named}, and sum the other parts with --add."
            )
    elif named and not typed:
        return named, False
    elif typed or not _is_whole(city, label, words):
        raise BadInput(
            f"Say which part of {city.name} the figure covers, with --statistical-unit: "
            f"{', '.join(units)}; or “{WHOLE}” for the whole city. Others can be listed in "
            "data/panel.yaml."
        )
    return f"{city.name} (whole city)", True


def _wider_area(city: City, tier: Tier, quote: Quote) -> str:
    """The name of the district, province or country that a figure covers."""
    label = printed_area(quote)
    if named := _unit_named(city, tier, label):
        return named
    if not label and quote.names[0] not in _searched(city, tier):
        label = quote.names[0]  # as a person gave it, with --place
    if tier == "national" or _name(label) in map(_name, city.spellings):
        return f"{city.name} ({tier})"
    if not label:
        listed = "".join(f", such as {unit.name}" for unit in city.units if unit.tier == tier)
        raise BadInput(
            "The document's name for the area cannot be read. Say which area the figure covers, "
            f"with --statistical-unit{listed}."
        )
    return label


def _searched(city: City, tier: Tier) -> set[str]:
    """The city's spellings, and the names of its units of this tier."""
    return {*city.spellings, *(unit.name for unit in city.units if unit.tier == tier)}


def covered(
    city: City, tier: Tier, quote: Quote, typed: str, words: Iterable[str]
) -> dict[str, Any]:
    """The fields of a quote that say which area it covers.

    `typed` is the area that a person stated, if any, and `words` are the folded words of each part
    of the document. Raises BadInput where neither the person nor the document names the area.
    """
    units = [unit.name for unit in city.units if unit.tier == tier]
    typed, whole = typed.strip(), False
    if tier == city.tier and units:
        area, whole = _part_of_the_city(city, quote, typed, words)
    elif tier == city.tier and fold(typed) in ("", WHOLE):
        label = "" if typed else printed_area(quote)
        area = label if _is_longer(city, label) else f"{city.name} ({tier})"
    elif fold(typed) == WHOLE:
        raise BadInput(f"“{WHOLE}” means the whole city. Name the {tier}-tier area instead.")
    elif typed:
        area = next((name for name in units if fold(name) == fold(typed)), typed)
    else:
        area = _wider_area(city, tier, quote)
    return {"statistical_unit": area, "whole_city": whole, "area_stated": bool(typed)}


def unsupported(city: City, tier: Tier, quote: Quote) -> str:
    """Why nothing shows that a stored quote covers the area that it records, or '' if it does.

    A quote that does not say who stated its area may have been given the only unit of its tier, a
    unit whose name is a mere part of the label, or the city's name in place of a longer one.
    """
    area, label = quote.statistical_unit, printed_area(quote)
    units = [unit.name for unit in city.units if unit.tier == tier]
    if quote.area_stated or tier == "national" or _unit_named(city, tier, label) == area:
        return ""
    if area in units and len(units) == 1:
        assumed = tier != city.tier or _is_another_area(city, label)
    elif area in units:
        assumed = fold(area) in fold(quote.excerpt.place)
    else:
        assumed = tier != city.tier and area == f"{city.name} ({tier})" and _is_longer(city, label)
    printed = f"the document says “{label}”" if label else "the document's own name is unread"
    return f"it records the area “{area}”, and {printed}" if assumed else ""
