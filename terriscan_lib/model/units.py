"""Units as people write them, their dimensions, and the factor that a formula needs.

Powers of ten in a formula are taken to convert units. Any other number may be part of the method,
as the 2 of a mean is, so it is only refused where it cannot stand for the factor that is lacking.
"""

import ast
import math
import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple

from terriscan_lib.model import formulas
from terriscan_lib.model.indicators import Definition

_PHYSICAL = """
meter = [length] = m = metre
second = [time] = s
gram = [mass] = g
watt = [power] = W
steradian = [solid_angle] = sr
degree = [angle]
kilo- = 1e3 = k-
centi- = 1e-2 = c-
micro- = 1e-6 = µ- = u-
nano- = 1e-9 = n-
mega- = 1e6 = M-
hectare = 1e4 * meter ** 2 = ha
liter = 1e-3 * meter ** 3 = L = litre
tonne = 1e6 * gram
minute = 60 * second = min
hour = 60 * minute = h
day = 24 * hour
month = 30.4375 * day
year = 12 * month
watt_hour = watt * hour = Wh
percent = 0.01
ratio = 1 = index = rank = share = count
person = [person] = people = inhabitant = resident = capita
"""


@cache
def _registry() -> Any:
    import pint

    # Pint's own table would read "points" as a length and takes far longer to load.
    return pint.UnitRegistry(_PHYSICAL.splitlines())


def quantity(unit: str) -> Any:
    """One of a unit, as a pint quantity, such as 1 "people per km²".

    A word that is no physical unit, such as "buildings", gets a dimension of its own.
    """
    if len(unit) > formulas.MAX_LENGTH:
        raise ValueError(f"a unit may have {formulas.MAX_LENGTH} characters at most")
    registry = _registry()
    text = unit.replace("%", "percent").replace("²", "**2").replace("³", "**3")
    text = re.sub(r"\b(k?m)([23])\b", r"\1**\2", re.sub(r"^per ", "1 per ", text))
    text = re.sub(r"[°º] ?(?=[CF]\b)", "degrees_", text)
    text = re.sub(r",|(?<=\d)\s(?=\d{3}\b)", "", text)  # per 1,000 or per 100 000
    # Pint would work out a tower of whole-number powers, such as 9**9**9, digit by digit.
    text = re.sub(r"(?<![\w.])(?<!\d[eE][-+])[0-9][0-9_]*(?![\w.])", r"\g<0>.0", text)
    for word in re.findall(r"[^\W\d]\w*", text):
        if word != "per" and not registry.parse_unit_name(word):
            thing = word.removesuffix("s") or word
            registry.define(f"{thing} = [{thing}_counted] = _ = {thing}s")
    expression = " / ".join(f"({part})" for part in text.split(" per "))
    return registry.Quantity(1.0) * registry.parse_expression(expression)


def factor(above: str, below: str, unit: str) -> float | None:
    """What a quotient of two units is multiplied by to be in `unit`, or None if it cannot be.

    >>> factor("km²", "1", "ha"), factor("people", "people", "%"), factor("km", "1", "%")
    (100.0, 100.0, None)
    """
    try:
        ratio = (quantity(above) / quantity(below) / quantity(unit)).to_base_units()
    except Exception:  # pint's parser raises many unrelated kinds
        return None
    return float(f"{ratio.magnitude:.12g}") if ratio.dimensionless else None


def is_thing(unit: str) -> bool:
    """Whether a unit only names what is counted, as "bus stops" does and "km" or "%" does not."""
    if not re.fullmatch(r"[^\W\d]+(?: [^\W\d]+)*", unit) or re.search("thousand|million", unit):
        return False
    dimensions = quantity(unit).dimensionality
    return any(name.endswith("_counted]") or name == "[person]" for name in dimensions)


def mismatch(formula: str, raw_units: Mapping[str, str], unit: str) -> str | None:
    """Why the formula cannot give this unit, or None when the dimensions agree."""
    functions = {
        **formulas.FUNCTIONS,
        "ln": lambda x: math.log(abs(float(x))),
        "sqrt": lambda x: x**0.5,
    }
    try:
        # Unequal magnitudes, so that no difference of raw values is zero.
        values = {
            name: math.sqrt(rank + 2) * quantity(raw_unit).to_base_units().units
            for rank, (name, raw_unit) in enumerate(raw_units.items())
        }
        year = 1.0 * quantity("year").to_base_units().units
        result = quantity("1") * formulas.apply(formula, {**values, "year": year}, functions)
        wanted = quantity(unit)
    except Exception as error:  # pint's parser raises many unrelated kinds
        return f"the units of {formula} do not fit together: {error}"
    if result.dimensionality != wanted.dimensionality:
        return f"{formula} gives {result.dimensionality}, but '{unit}' is {wanted.dimensionality}"
    return None


# 365 days may stand for a year, and 30 for a month.
_TOLERANCE = 0.02
# How far a number such as the 50 of `50 * (a + b) / c` may be from the factor that it holds.
_LARGEST_CONSTANT = 12.5


class _Term(NamedTuple):
    """The scale of a part of a formula."""

    unit: float
    """What a value of 1 stands for, in base units, once the powers of ten are applied."""
    other: float = 1.0
    """The product of the numbers that are no power of ten."""


_Operand = _Term | float


class _UnlikeTerms(Exception):
    """Terms are added or compared whose units differ by this factor."""


def _near(first: float, second: float) -> bool:
    return math.isclose(first, second, rel_tol=_TOLERANCE)


def _power_of_ten(number: float, tolerance: float = 1e-9) -> bool:
    return math.isclose(number, 10 ** round(math.log10(number)), rel_tol=tolerance)


def _term(operand: _Operand) -> _Term:
    if isinstance(operand, _Term):
        return operand
    size = abs(operand)
    return _Term(1 / size) if _power_of_ten(size) else _Term(1, size)


def _product(first: _Operand, second: _Operand, sign: int = 1) -> _Term:
    a, b = _term(first), _term(second)
    return _Term(a.unit * b.unit**sign, a.other * b.other**sign)


def _power(base: _Operand, exponent: _Operand) -> _Term:
    if isinstance(exponent, _Term):
        return _Term(1)
    return _Term(_term(base).unit ** exponent, _term(base).other ** exponent)


def _alike(*operands: _Operand) -> _Term:
    """The common scale of terms that are added or compared. A bare number is in their unit."""
    first, *rest = (term for term in operands if isinstance(term, _Term))
    for term in rest:
        if _near(first.unit / first.other, term.unit / term.other):
            first = first if first.other == 1 else term
        elif first.other == term.other == 1:
            raise _UnlikeTerms(max(first.unit / term.unit, term.unit / first.unit))
        elif _near(first.unit, term.unit):
            first = _Term(first.unit, first.other + term.other)
        else:
            raise ArithmeticError("weights hide the scale")
    return first


def _sum(first: _Operand, second: _Operand) -> _Term:
    total = _alike(first, second)
    if 1 in (first, second) and _near(total.unit, 0.01):
        raise _UnlikeTerms(100)  # as in 1 - share, with the share in %
    return total


def _on_terms(plain: Callable[..., Any], scaled: Callable[..., _Term]) -> Callable[..., Any]:
    """An operation that is `plain` on numbers, and `scaled` once any operand is a term."""
    return lambda *given: (scaled if any(isinstance(x, _Term) for x in given) else plain)(*given)


_SCALED: dict[Any, Callable[..., _Term]] = {
    ast.Add: _sum,
    ast.Sub: _sum,
    ast.Mult: _product,
    ast.Div: lambda a, b: _product(a, b, -1),
    ast.Pow: _power,
    ast.USub: _term,
    "abs": _term,
    "sqrt": lambda x: _power(x, 0.5),
    "ln": lambda x: _Term(1),
    "min": _alike,
    "max": _alike,
}
_OPERATORS = {kind: _on_terms(plain, _SCALED[kind]) for kind, plain in formulas.OPERATORS.items()}
_FUNCTIONS = {name: _on_terms(plain, _SCALED[name]) for name, plain in formulas.FUNCTIONS.items()}


def _size(unit: str) -> float:
    return float(quantity(unit).to_base_units().magnitude)


def _shown(factor: float) -> str:
    return f"{factor:.0f}" if _power_of_ten(factor) else f"{factor:.6g}"


def fault(formula: str, raw_units: Mapping[str, str], unit: str) -> str | None:
    """A message naming the conversion factor that a formula lacks, such as 100 for a percentage.

    None if the scale is right or cannot be derived. The dimensions must already agree; see
    `mismatch`.
    """
    values = {name: _Term(_size(text)) for name, text in {**raw_units, "year": "year"}.items()}
    try:
        result = formulas.apply(formula, values, _FUNCTIONS, _OPERATORS)
        # An index may run to 1, to 100 or to anything else.
        if not isinstance(result, _Term) or unit.strip() == "index":
            return None
        lacking = result.unit / _size(unit)
        rest = lacking / result.other
        if _near(lacking, 1) or _near(rest, 1):
            return None
        if _power_of_ten(rest, _TOLERANCE):
            lacking = 10 ** round(math.log10(rest))
        elif max(result.other, 1 / result.other) > _LARGEST_CONSTANT > max(rest, 1 / rest):
            return None
    except _UnlikeTerms as unlike:
        return (
            f"{formula} adds or compares terms whose units differ by a factor of "
            f"{_shown(unlike.args[0])}; convert one of them"
        )
    except (ArithmeticError, ValueError):
        return None
    verb, factor = ("multiply", lacking) if lacking > 1 else ("divide", 1 / lacking)
    return (
        f"{formula} is out by a factor of {_shown(factor)} for a value in '{unit}'; "
        f"{verb} it by {_shown(factor)}, or correct the units"
    )


@cache
def _cached_fault(formula: str, raw_units: tuple[tuple[str, str], ...], unit: str) -> str | None:
    return fault(formula, dict(raw_units), unit)


def fault_of(entry: Definition) -> str | None:
    """A message naming the conversion factor that an indicator's formula lacks, or None."""
    raw_units = tuple((name, spec.unit) for name, spec in entry.raw.items())
    return _cached_fault(entry.formula, raw_units, entry.unit)
