"""The limitations and notes that follow from a value's raw values.

Every path that writes a value works them out here, and validator V13 does so again.
"""

from collections.abc import Iterator, Mapping

from terriscan_lib.model import formulas
from terriscan_lib.model.cells import MAX_YEARS_APART, Cell, CellValue, Citation, Limitation, Raw
from terriscan_lib.model.cities import Envelope, Place
from terriscan_lib.model.indicators import Check, Definition, within


def cell_value(cell: Cell, digest: str) -> CellValue:
    """Another cell, stored under `digest`, as a raw value with its years and limitations."""
    assert cell.value is not None
    return CellValue(
        value=cell.value,
        years=tuple(sorted({year for raw in cell.raw.values() for year in raw.years})),
        tier=next(iter(cell.raw.values())).tier,
        units=tuple(sorted({unit for raw in cell.raw.values() for unit in raw.units})),
        limitations=cell.limitations,
        indicator=cell.indicator,
        cell=digest,
    )


def _limits(check: Check) -> str:
    low, high = check.range
    if low is not None and high is not None:
        return f"between {low:g} and {high:g}"
    return f"at least {low:g}" if low is not None else f"at most {high:g}"


def _failed_checks(entry: Definition, values: Mapping[str, Raw]) -> Iterator[Limitation | str]:
    """A limitation for each of the registry's checks that fails; a note for one not made."""
    numbers = {name: raw.value for name, raw in values.items()}
    for check in entry.checks:
        rule = f"{check.formula} should be {_limits(check)}"
        if absent := formulas.names(check.formula) - numbers.keys():
            text = f"Not checked, for want of {', '.join(sorted(absent))}: {rule}."
            qualifies = check.when_missing == "qualify"
            yield Limitation(code="unchecked", text=text) if qualifies else text
            continue
        try:
            found = formulas.evaluate(check.formula, numbers)
        except ArithmeticError as error:
            yield Limitation(code=check.code, text=f"{check.text} ({error}.)")
            continue
        if not within(found, check.range):
            yield Limitation(code=check.code, text=f"{check.text} ({rule}, and is {found:.3g}.)")


def _period(entry: Definition, raw: Mapping[str, Raw]) -> Iterator[Limitation]:
    """The limitations of figures whose years lie far apart, or miss the reference year."""
    dated = [raw[name].years for name in formulas.names(entry.formula) if raw[name].years]
    # A raw value's years are those of a change, unless it sets a layer against a population grid.
    latest = sorted(year for years in dated for year in (years if entry.layer else [max(years)]))
    if latest and latest[-1] - latest[0] > MAX_YEARS_APART:
        text = f"It combines figures of {latest[0]} and {latest[-1]}."
        yield Limitation(code="distant_years", text=text)
    if entry.year is not None and not any(entry.year in years for years in dated):
        yield Limitation(code="off_year", text=f"It is not of the reference year, {entry.year}.")


def _coverage(entry: Definition, raw: Mapping[str, Raw]) -> Iterator[Limitation]:
    """The limitations of figures that cover different areas, or count money differently."""
    used = [raw[name] for name in sorted(formulas.names(entry.formula))]
    if len(covered := {" + ".join(one.units) for one in used if one.units}) > 1:
        text = f"Its figures cover different statistical units: {'; '.join(sorted(covered))}."
        yield Limitation(code="different_units", text=text)
    money = {one.money for one in used if isinstance(one, Citation) and one.money}
    if len(money) > 1:
        text = "Its amounts differ in currency, price year or status."
        yield Limitation(code="different_money", text=text)


def declare(
    entry: Definition,
    raw: Mapping[str, Raw],
    context: Mapping[str, Raw],
    envelope: Envelope | None,
) -> tuple[tuple[Limitation, ...], tuple[str, ...]]:
    """A value's limitations, which make it QUALIFIE, and its notes, which do not."""
    found: list[Limitation | str] = [entry.note] if entry.note else []
    if envelope and envelope.status == "provisional":
        text = "The envelope is provisional; freeze your own with `terriscan envelope add`."
        found.append(Limitation(code="provisional_envelope", text=text))
    found += [limit for name in sorted(raw) for limit in raw[name].limitations]
    found += [
        *_period(entry, raw),
        *_coverage(entry, raw),
        *_failed_checks(entry, {**raw, **context}),
    ]
    once = list(dict.fromkeys(found))
    limitations = tuple(item for item in once if isinstance(item, Limitation))
    return limitations, tuple(item for item in once if isinstance(item, str))


def unmatched(entry: Definition, supports: Mapping[str, tuple[Cell, str]], year: int | None) -> str:
    """Why a measured year has no value, if its formula reads a cell of another year. Else ''."""
    read = (name for name in sorted(formulas.names(entry.formula)) if name in supports)
    other = (name for name in read if supports[name][0].year not in (year, None))
    needed = " and ".join(" or ".join(entry.raw[name].cell) for name in other)
    return needed and f"it needs {needed} of {year}"


def proxies(entry: Definition, place: Place, raw: Mapping[str, Raw]) -> list[str]:
    """The names of the raw values whose tier the indicator does not admit for this place."""
    own = {name: value for name, value in raw.items() if not isinstance(value, CellValue)}
    return [name for name, value in own.items() if value.tier not in place.admitted(entry.tiers)]
