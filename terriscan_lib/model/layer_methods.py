"""The methods that `indicator add` offers, and the registry entry that each of them makes.

A method's notebook records plain amounts, in km, km² or people. The unit that the researcher asks
for chooses what the amount is divided by, and the factor. Both go in the entry's formula.
"""

import re
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from terriscan_lib.model import units
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.indicators import LayerMethod
from terriscan_lib.model.source_kinds import KINDS
from terriscan_lib.model.sources import Source

WALK_M = 500
"""The walk that SDG 11.2.1 allows to a stop, which is taken where none is given."""
_GRID = ("a grid",)
_SHAPES = ("points", "lines", "polygons")


class Method(NamedTuple):
    """One method of a shipped notebook."""

    notebook: str
    takes: tuple[str, ...]
    """What its layer may hold."""
    amount: str
    """The column that the notebook records."""
    unit: str
    """That column's unit, or "" where it is the layer's own."""
    over: tuple[str, ...]
    """The raw values that the amount may be divided by, where "" is none."""
    examples: str
    """Units that it can give."""
    text: str
    """The definition, in which {layer} is the layer, and {near} any distance around it."""
    weighs_people: bool = False


_ANY = "the grid's own unit"
_SPREAD = "People are spread evenly over each cell of the population grid."
METHODS = {
    "mean": Method(
        *("own_raster", _GRID, "mean", "", ("",), _ANY),
        "Mean of {layer} over the envelope, each cell weighted by its area inside.",
    ),
    "population_mean": Method(
        *("own_raster", _GRID, "mean", "", ("",), _ANY),
        f"Mean of {{layer}} where the envelope's people live, weighted by their number. {_SPREAD}",
        weighs_people=True,
    ),
    "sum": Method(
        *("own_raster", _GRID, "total", "", ("",), _ANY),
        "Sum of {layer} over the envelope, each cell counting for the share of it inside.",
    ),
    "area_above": Method(
        *("own_raster", _GRID, "area", "km²", ("", "known_area"), "km², ha or %"),
        "Area of the envelope where {layer} is above {threshold:g}.",
    ),
    "people_above": Method(
        *("own_raster", _GRID, "people", "people", ("", "known_people"), "people or %"),
        f"People of the envelope who live where {{layer}} is above {{threshold:g}}. {_SPREAD}",
        weighs_people=True,
    ),
    "count": Method(
        *("own_features", (*_SHAPES, "stops"), "count", "count", ("", "envelope_area")),
        "'clinics' or 'clinics per km²'",
        "Number of {layer} inside the envelope.",
    ),
    "per_people": Method(
        *("own_features", (*_SHAPES, "stops"), "count", "count", ("population",)),
        "'per 100,000 people' or 'clinics per 1000 people'",
        "Number of {layer} inside the envelope.",
    ),
    "length": Method(
        *("own_features", ("lines",), "length", "km", ("", "envelope_area", "population")),
        "km, 'km per km²' or 'm per 1000 people'",
        "Length of {layer} inside the envelope. A shared stretch counts once.",
    ),
    "area_share": Method(
        *("own_features", (*_SHAPES, "stops"), "area", "km²", ("envelope_area", "", "population")),
        "%, km² or 'm² per person'",
        "Area of the envelope that lies {near} {layer}. Overlaps count once.",
    ),
    "people_inside": Method(
        *("own_features", (*_SHAPES, "stops"), "people", "people", ("", "everyone"), "people or %"),
        f"People of the envelope who live {{near}} {{layer}}. {_SPREAD}",
        weighs_people=True,
    ),
    "people_within_walk": Method(
        *("own_walk", (*_SHAPES, "stops"), "people", "people", ("", "everyone"), "people or %"),
        "People of the envelope who live within a {within_m:g} m walk of {layer}. The walk follows "
        "the mapped streets and paths, and includes the stretch to the street at each end.",
        weighs_people=True,
    ),
}
"""Each method, by the name that `--method` takes."""

_DIVISORS: dict[str, tuple[dict[str, Any], str]] = {
    "known_area": ({"unit": "km²"}, "the envelope's area where the grid has data"),
    "known_people": ({"unit": "people"}, "the envelope's people where the grid has data"),
    "envelope_area": ({"unit": "km²"}, "the envelope's area, water included"),
    "everyone": ({"unit": "people"}, "all the envelope's people"),
    "population": ({"unit": "people", "cell": ["population"]}, "the envelope's population"),
}
_OTHER_POPULATION = {
    "code": "other_population",
    "formula": "everyone / population",
    "range": [0.999, 1.001],
    "text": "The weights come from another grid or epoch than the city's population.",
}
_STREETLESS = {
    "code": "streetless_people",
    "formula": "far / everyone",
    "range": [None, 0.25],
    "text": "Over a quarter of the people live far from any mapped street.",
}
_SPARSE_STREETS = {
    "code": "sparse_streets",
    "formula": "roads / built",
    "range": [5.28, None],
    "text": "Under 5.28 km of road is mapped per km² built up, so the map may be incomplete.",
}


def _contents(role: str, sources: Sequence[Source]) -> set[str]:
    """What the role's files hold, in the words of `Method.takes`."""
    if role in KINDS:
        if not KINDS[role].is_grid:
            raise BadInput(f"{role} is no layer; export the part that you need, and add that")
        return {*_GRID}
    if held := {one for source in sources for one in (_GRID if source.per else source.holds)}:
        return held
    raise BadInput(f"{role} has no grid or features; `terriscan source add FILE --as {role}`")


def _check_options(layer: LayerMethod, held: Collection[str]) -> None:
    """Refuse a method that does not fit the layer, and an option that it lacks or would ignore."""
    name, method = layer.method, METHODS[layer.method]
    if not any(one in held for one in method.takes):
        fitting = [key for key, other in METHODS.items() if {*other.takes} & {*held}]
        raise BadInput(
            f"{layer.source} holds {' and '.join(sorted(held))}, so --method takes "
            f"{', '.join(fitting)}, and not {name}"
        )
    above, around = name.endswith("_above"), name in ("area_share", "people_inside")
    if above and layer.threshold is None:
        raise BadInput(f"{name} needs --threshold, in the grid's own numbers")
    if layer.threshold is not None and not (above or "stops" in held):
        raise BadInput("--threshold is for area_above, people_above, and the stops of a GTFS feed")
    if layer.threshold is not None and not above and layer.threshold <= 0:
        raise BadInput("For stops, --threshold is the most minutes between services, such as 15")
    if layer.where and method.takes == _GRID:
        raise BadInput("--where chooses features by a field, and a grid has none")
    if layer.within_m and not (around or name == "people_within_walk"):
        raise BadInput("--within-m is for people_within_walk, people_inside and area_share")
    if around and "polygons" not in held and not layer.within_m:
        raise BadInput(f"{layer.source} has no area: say how far around it to go, with --within-m")


def _grid_unit(layer: LayerMethod, sources: Sequence[Source], unit: str) -> str:
    """The unit of a grid's mean or sum. For a researcher's own grid, it is theirs to say."""
    role, kind = layer.source, KINDS.get(layer.source)
    pers = {*kind.pers} if kind else {source.per for source in sources if source.per}
    if "class" in pers:
        raise BadInput(f"{role} holds classes, which have no {layer.method}")
    if layer.method != "sum":
        return kind.unit if kind else "%" if pers <= {"percent", "fraction"} else unit
    if kind and not kind.unit.endswith(" per cell"):
        raise BadInput(f"{role} holds readings, which do not add up; take their mean")
    if not kind and not pers <= {"cell", "km2"}:
        raise BadInput(
            f"To sum {role}, say whether its numbers are amounts per cell or per km²: add it again "
            "with --per cell or --per km2"
        )
    return kind.unit.removesuffix(" per cell") if kind else unit


def _counted(unit: str) -> str:
    """What a unit counts, as "clinics" in "clinics per 1000 people"."""
    things = re.split(r"\bper\b|/", unit)[0].strip()
    return things if things and units.is_thing(things) else "count"


def _formula(method: Method, amount_unit: str, unit: str) -> tuple[str, str] | None:
    """The formula that gives the unit, and what it divides by; or None if there is none."""
    for divisor in method.over:
        below = _DIVISORS[divisor][0]["unit"] if divisor else "1"
        if factor := units.factor(amount_unit, below, unit):
            quotient = f"({method.amount} / {divisor})" if divisor else method.amount
            return quotient.strip("()") if factor == 1 else f"{factor:.12g} * {quotient}", divisor
    return None


def _in_words(layer: LayerMethod, divisor: str, held: Collection[str]) -> str:
    chosen = [f"{field} is {' or '.join(values)}" for field, values in layer.where.items()]
    what = "grid" if "a grid" in held else f"{' and '.join(sorted(held))} of"
    what = f"the {what} {layer.source}"
    what += f" where {' and '.join(chosen)}" if chosen else ""
    near = f"within {layer.within_m:g} m, in a straight line, of" if layer.within_m else "inside"
    text = METHODS[layer.method].text.format(
        layer=what, near=near, threshold=layer.threshold, within_m=layer.within_m
    )
    if "stops" in held:
        text += " A stop counts if it is served on the feed's busiest weekday"
        every = f", on average every {layer.threshold or 0:g} minutes or less from 07:00 to 19:00"
        text += f"{every}." if layer.threshold else "."
    return f"{text} It is divided by {_DIVISORS[divisor][1]}." if divisor else text


def _kind(unit: str) -> str:
    return "share" if unit == "%" else "ratio" if re.search(r"\bper\b|/", unit) else "count"


def published(unit: str, label: str) -> dict[str, Any]:
    """The fields of an indicator whose one figure is cited from a publication."""
    if not units.factor(unit, "1", unit):
        raise BadInput(f"--unit {unit!r} cannot be read; write it like 'beds per 1000 people'")
    return {
        "definition": f"{label}, as published for the city.",
        "unit": unit,
        "kind": _kind(unit),
        "formula": "figure",
        "raw": {"figure": {"unit": unit}},
        "bounds": (None, None),
    }


def measured(
    layer: LayerMethod, unit: str, sources: Sequence[Source], cells: Collection[str]
) -> dict[str, Any]:
    """The fields of an indicator that a shipped notebook measures on a layer.

    `sources` are the layer's files, and `cells` the short names in the registry. Raises BadInput
    if the method, its options, the layer and the unit do not fit together.
    """
    held, method = _contents(layer.source, sources), METHODS[layer.method]
    _check_options(layer, held)
    if layer.method == "per_people":
        unit = re.sub(r"(?<=\d)$", " people", re.sub(r"(?<=\d)[kK]\b", ",000", unit))
    own = _counted(unit) if method.unit == "count" else method.unit
    own = own or _grid_unit(layer, sources, unit)
    if not (found := _formula(method, own, unit)):
        examples = own if method.examples == _ANY and own != unit else method.examples
        raise BadInput(f"{layer.method} cannot give {unit!r}; --unit takes the likes of {examples}")
    formula, divisor = found
    raw = {method.amount: {"unit": own}} | ({divisor: _DIVISORS[divisor][0]} if divisor else {})
    context: dict[str, Any] = {}
    checks: list[dict[str, Any]] = []
    needs = [layer.source]
    if method.weighs_people:
        raw["population"] = _DIVISORS["population"][0]
        context |= {} if "everyone" in raw else {"everyone": {"unit": "people"}}
        checks.append(_OTHER_POPULATION)
    if "population" in raw:
        needs.append("population")
    if layer.method == "people_within_walk":
        layer = layer.replace(within_m=layer.within_m or WALK_M)
        context |= {"places": {"unit": "places"}, "far": {"unit": "people"}}
        checks.append(_STREETLESS)
        needs.append("osm")
        if "road_length" in cells and "built_area" in cells:
            context["roads"] = {"unit": "km", "cell": ["road_length"]}
            context["built"] = {"unit": "km²", "cell": ["built_area"]}
            checks.append(_SPARSE_STREETS)
    is_share = unit == "%" and bool(divisor)
    return {
        "definition": _in_words(layer, divisor, held),
        "unit": unit,
        "kind": "index" if method.amount == "mean" else _kind(unit),
        "formula": formula,
        "raw": raw,
        "context": context,
        "checks": checks,
        "method": method.notebook,
        "layer": layer,
        "perimeter": "envelope",
        "needs": list(dict.fromkeys(needs)),
        "bounds": (None if method.amount == "mean" else 0, 100 if is_share else None),
    }
