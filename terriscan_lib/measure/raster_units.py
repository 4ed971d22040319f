"""The unit that a raster declares, and the factor that turns it into the unit of its role.

Formats keep a unit as free text, so it is read by its words. A unit that says nothing of the
role's quantity is passed over, except for heights, where any other reading would be a guess.
"""

import re
from typing import NamedTuple

from terriscan_lib.model.sources import Per


class Meaning(NamedTuple):
    per: Per | None = None
    """What the numbers are, where the unit tells."""
    factor: float = 1


_METRE = "met(?:er|re)s?"
_METRES = {
    r"(?:u ?s )?survey f(?:oo|ee)?t|u ?s f(?:oo|ee)?t|f(?:oo|ee)?t ?us": 1200 / 3937,
    r"f(?:oo|ee)?t|pieds?": 0.3048,
    r"yd|yards?": 0.9144,
    r"inch(?:es)?": 0.0254,
    r"mi|miles?": 1609.344,
    rf"mm|milli{_METRE}": 0.001,
    rf"cm|centi{_METRE}": 0.01,
    rf"dm|deci{_METRE}": 0.1,
    rf"km|kilo{_METRE}": 1000,
    rf"m|masl|{_METRE}|mètres?|metros?": 1,
}
_LENGTH = "|".join(_METRES)
_SQUARE_METRES = {"ha": 1e4, "hectare": 1e4, "acre": 4046.8564224}
_AREA = rf"\b(?:(?:sq|square) ?({_LENGTH})|({_LENGTH}) ?(?:2|squared)|(ha|hectare|acre)s?1?)\b"
_VOLUME = rf"\b(?:(?:cu|cubic) ?({_LENGTH})|({_LENGTH}) ?3)\b"
_NANOWATTS = {"n": 1, "nano": 1, "u": 1e3, "μ": 1e3, "micro": 1e3, "m": 1e6, "milli": 1e6, "": 1e9}
_SILENT = {"", "1", "unknown", "unspecified", "undefined", "none", "n a", "elevation", "height"}


def _words(unit: str) -> str:
    plain = unit.casefold().translate(str.maketrans("²³", "23", "^*⁻"))
    return " ".join(re.findall(r"[^\W_]+|%", re.sub(r"-(?=[123]\b)", "", plain)))


def _metres(length: str) -> float:
    return next(size for pattern, size in _METRES.items() if re.fullmatch(pattern, length))


def _areas_m2(words: str) -> list[float]:
    return [
        _SQUARE_METRES[named] if named else _metres(before or after) ** 2
        for before, after, named in re.findall(_AREA, words)
    ]


def _height(words: str) -> Meaning | None:
    found = re.search(rf"\b(?:{_LENGTH})\b(?! \d\b)", words)
    multiple = re.match(r"(\d+(?: \d+)?) ", words)
    if not found or _areas_m2(words):
        return None
    return Meaning(
        None, _metres(found[0]) * float(multiple[1].replace(" ", ".") if multiple else 1)
    )


def _people(words: str) -> Meaning | None:
    many = {r"\bthousands?\b|^1 ?000s?\b": 1e3, r"\bmillions?\b": 1e6}
    factor = next((size for pattern, size in many.items() if re.search(pattern, words)), 1)
    if re.search(r"%|\bpercent", words):
        return Meaning("percent")
    if re.search(r"(pixel|cell)s?\b", words):
        return Meaning("cell", factor)
    if re.search(rf"\d ?(?:{_LENGTH}) ?2\b", words):
        return None  # "per 100 m2" is often written for a cell of 100 m by 100 m
    if areas := _areas_m2(words):
        return Meaning("km2", factor * 1e6 / areas[0])
    counted = re.fullmatch(r"(number of )?(persons?|people|inhabitants|residents|counts?)", words)
    return Meaning("cell" if counted else None, factor)


def _surface(words: str) -> Meaning:
    areas = _areas_m2(words)
    if re.search(r"%|\bper ?cent", words):
        return Meaning("percent")
    if re.search(r"\b(fraction|proportion)", words):
        return Meaning("fraction")
    if len(areas) == 2 and not re.search(r"(pixel|cell)s?\b", words):
        return Meaning("fraction", areas[0] / areas[1])
    return Meaning("cell", areas[0]) if areas else Meaning()


def _volume(words: str) -> Meaning | None:
    if found := re.search(_VOLUME, words):
        cubic_metres = _metres(found[1] or found[2]) ** 3
        return None if _areas_m2(words) else Meaning("cell", cubic_metres)
    return None if re.search(rf"\b(?:{_LENGTH})2?\b", words) else Meaning()


def _radiance(words: str) -> Meaning | None:
    power = re.match(rf"({'|'.join(_NANOWATTS)}) ?w(?:atts?)?\b", words)
    if power and (areas := _areas_m2(words)):
        return Meaning(None, _NANOWATTS[power[1]] * 1e-4 / areas[0])
    return None if re.match(r"dn\b|digital number", words) else Meaning()


def is_stated(unit: str) -> bool:
    """False for the words that programs write when they have no unit."""
    return _words(unit) not in _SILENT


def meaning(unit: str, role: str, per: Per | None = None) -> Meaning | None:
    """What a declared unit says of a grid of this role, or None if such a grid cannot be in it."""
    if not is_stated(unit):
        return Meaning()
    readers = {
        "elevation": _height,
        "population": _people,
        "built_up": _surface,
        "built_up_nres": _surface,
        "built_volume": _volume,
        "night_lights": _radiance,
    }
    if role in readers:
        return readers[role](_words(unit))
    # Of a researcher's own kind of grid, only an amount's denominator can be understood.
    denominator = re.search(r"(?:/|\bper\b)(.*)|(\w+\W*-[12]\b)", unit.casefold())
    areas = _areas_m2(_words(denominator[0])) if denominator and per in ("cell", "km2") else []
    return Meaning("km2", 1e6 / areas[0]) if areas else Meaning()
