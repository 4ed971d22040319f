"""Following cities and indicators from one panel and registry to the next, with their cells.

A renamed one lists its earlier codes and names under `formerly`. Cells pin it under the first of
them, so a rename changes no input, and only moves each cell to its new path.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from terriscan_lib.model.cells import Cell, Renaming
from terriscan_lib.model.cities import City, Panel
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.indicators import HUNT, Indicator, Registry
from terriscan_lib.store import drafts, layout
from terriscan_lib.store.drafts import Drafts
from terriscan_lib.store.ledger import Ledger

Key = tuple[str, str]
E = TypeVar("E", City, Indicator)
NEARBY_DEGREES = 0.1


def _same_city(old: City, new: City) -> bool:
    """Whether two entries are one place, whatever their codes."""
    apart = max(abs(old.lon - new.lon), abs(old.lat - new.lat))
    named = bool({*old.names} & {*new.names})
    return old.tier == new.tier and (not apart or (named and apart < NEARBY_DEGREES))


def _same_indicator(old: Indicator, new: Indicator) -> bool:
    """Whether two entries are one indicator, whatever their codes."""
    told = old.definition == new.definition or old.label == new.label
    return old.name == new.name or (told and old.unit == new.unit)


def _predecessors(
    old: Mapping[str, E], new: Sequence[E], same: Callable[[E, E], bool]
) -> dict[str, E]:
    """The entry in force that each drafted one carries on, by its drafted code."""
    found = {e.code: old[e.code] for e in new if e.code in old and same(old[e.code], e)}
    free = {code: one for code, one in old.items() if code not in found}
    for entry in (one for one in new if one.code not in found):
        said = [one for one in free.values() if one.code in entry.formerly]
        alike = said or [one for one in free.values() if same(one, entry)]
        if len(alike) == 1:
            found[entry.code] = free.pop(alike[0].code)
    return found | {e.code: free[e.code] for e in new if e.code in free and e.code not in found}


def _city(city: City, old: City | None) -> City:
    formerly = old.codes if old and old.code != city.code else old.formerly if old else ()
    return city if formerly == city.formerly else city.replace(formerly=formerly)


def _indicator(entry: Indicator, old: Indicator | None, produces: Collection[str]) -> Indicator:
    formerly = [*old.formerly] if old else []
    formerly += [old.code] if old and old.code != entry.code else []
    if old and old.name != entry.name and (old.unit, old.formula) == (entry.unit, entry.formula):
        formerly.append(old.name)
    kept = entry.replace(formerly=tuple(dict.fromkeys(formerly)))
    if entry.name in produces and kept.names[0] not in produces:
        # Its notebook was edited to give the new name, so its cells are measured again anyway.
        kept = kept.replace(formerly=[key for key in kept.formerly if key not in kept.names])
    return kept


def followed(ledger: Ledger, draft: Drafts) -> Drafts:
    """The drafts, with `formerly` saying which cities and indicators were renamed.

    Raises BadInput if one takes a code or a name that another has had.
    """
    panel, registry = draft.panel, draft.registry
    if panel != ledger.panel:
        was = _predecessors(ledger.panel.by_code, panel.cities, _same_city)
        cities = [_city(city, was.get(city.code)) for city in panel.cities]
        panel = Panel.checked({"cities": cities}, drafts.PANEL)
    entries = [*registry.indicators.values()]
    old = _predecessors(ledger.registry.indicators, entries, _same_indicator)

    def entry_of(entry: Indicator) -> Indicator:
        before = old.get(entry.code)
        if not (entry.formerly or (before and before.names + before.codes != _keys(entry))):
            return entry
        source = entry.method != HUNT and not entry.layer and draft.methods.get(entry.method)
        path = drafts.method_path(entry.method)
        return _indicator(entry, before, drafts.declared_products(source, path) if source else ())

    if (made := {entry.code: entry_of(entry) for entry in entries}) != registry.indicators:
        groups = []
        for group in registry.groups:
            own = [made[entry.code] for entry in group.indicators]
            groups.append(group.replace(indicators=own))
        registry = Registry.checked({"groups": groups}, drafts.REGISTRY)
    return replace(draft, panel=panel, registry=registry)


def _keys(entry: Indicator) -> tuple[str, ...]:
    return entry.names + entry.codes


def moved(before: Ledger, after: Ledger) -> dict[Key, Key]:
    """The new key of each stored cell whose city or indicator has another code in `after`."""
    cities = {code for code in before.panel.by_code if after.panel.today.get(code, code) != code}
    codes = {c for c in before.registry.indicators if after.registry.today.get(c, c) != c}
    stored = before.stored() if cities or codes else ()
    moves = {key: after.today(*key) for key in stored if key[0] in cities or key[1] in codes}
    # One that lies idle moves too, unless it cannot be checked any more and is deleted.
    return {
        old: new
        for old, new in moves.items()
        if after.has(*new) or not _loses_its_past(before, after, old)
    }


def _loses_its_past(before: Ledger, after: Ledger, key: Key) -> bool:
    """Whether a cell's city or indicator was once renamed, and now leaves with its `formerly`."""
    city, entry = before.panel.by_code.get(key[0]), before.registry.indicators.get(key[1])
    return bool(
        (city and city.formerly and key[0] not in after.panel.today)
        or (entry and entry.formerly and key[1] not in after.registry.today)
    )


def _relabelled(cell: Cell, key: Key, lot: str) -> Cell:
    return cell.replace(
        city=key[0],
        indicator=key[1],
        renamed=Renaming(lot=lot, key=cell.made_as),
        series=[_relabelled(one, key, lot) for one in cell.series],
    )


def cell_files(before: Ledger, moves: Mapping[Key, Key], lot: str) -> dict[str, bytes | None]:
    """The changes by which the lot `lot` moves these cells."""
    files: dict[str, bytes | None] = {}
    for old, new in moves.items():
        if cell := before.cell(*old):
            files[layout.cell(*old)] = None
            files[layout.cell(*new)] = _relabelled(cell, new, lot).to_bytes()
    return files


def _refuse_collision(before: Ledger, path: str, name: str) -> None:
    if before.tree.read(path) is not None:
        raise BadInput(
            f"The study still holds {path}, from an earlier {name}. Choose another code."
        )


def carried(before: Ledger, after: Ledger, lot: str, *, erase: bool) -> dict[str, bytes | None]:
    """The changes to cells and lists of envelopes that go with a new panel and registry.

    Those of a city or indicator that leaves are deleted with `erase`, and otherwise only lie idle.
    A renamed one's never do, since they cannot be checked without its `formerly`.
    """
    moves = moved(before, after)
    for key in moves.values():
        _refuse_collision(before, layout.cell(*key), "/".join(key))
    files = cell_files(before, moves, lot)

    def leaving(old: Mapping[str, E], kept: Collection[str]) -> set[str]:
        return {code for code, one in old.items() if code not in kept and (erase or one.formerly)}

    cities = leaving(before.panel.by_code, after.panel.today)
    codes = leaving(before.registry.indicators, after.registry.today)
    for key in before.stored() if cities or codes else ():
        if key[0] in cities or key[1] in codes:
            files[layout.cell(*key)] = None
    for old in before.panel.by_code:
        path, new = layout.envelope_register(old), after.panel.today.get(old, old)
        if new != old:
            _refuse_collision(before, layout.envelope_register(new), new)
            files[layout.envelope_register(new)] = before.tree.read(path)
        if new != old or old in cities:
            files[path] = None
    return files
