"""Taking one lot's edits out of a panel, registry or list that later lots have edited too.

Each is taken apart into named items, such as "city BOUA", which are put back one by one.
"""

from collections.abc import Mapping
from typing import Any, TypeVar

from terriscan_lib.model.cities import Panel
from terriscan_lib.model.indicators import Group, Indicator, Registry
from terriscan_lib.model.orders import Charter, Methods
from terriscan_lib.model.records import Record
from terriscan_lib.model.sources import Producers

R = TypeVar("R", bound=Record)
ADOPTED: dict[str, type[Record]] = {
    "charter": Charter,
    "producers": Producers,
    "panel": Panel,
    "registry": Registry,
    "methods": Methods,
}


def items(record: Record) -> dict[str, Any]:
    """The parts of an adopted record that can be edited apart, by name and in order."""
    if isinstance(record, Panel):
        return {f"city {city.code}": city for city in record.cities}
    if isinstance(record, Methods):
        return {f"method {name}": method for name, method in record.notebooks.items()}
    if not isinstance(record, Registry):
        return {f"the {type(record).__name__.lower()}": record}
    found: dict[str, Any] = {}
    for group in record.groups:
        found[f"group {group.group}"] = group.replace(indicators=(), switched_off=())
        found |= {f"indicator {entry.code}": entry for entry in group.indicators}
    off = (entry for entry in record.indicators.values() if entry.name in record.off)
    return found | {f"switch of {entry.code}": "off" for entry in off}


def differing(first: Mapping[str, Any], second: Mapping[str, Any]) -> list[str]:
    """The names of the items that only one has, or that differ."""
    return [name for name in {**first, **second} if first.get(name) != second.get(name)]


def _registry(parts: Mapping[str, Any], present: Registry) -> Registry:
    entries = [one for one in parts.values() if isinstance(one, Indicator)]
    off = {entry.name for entry in entries if f"switch of {entry.code}" in parts}
    held = {group.group: group for group in present.groups}
    heads = {one.group: one for one in parts.values() if isinstance(one, Group)}
    groups = []
    # A group stays for as long as a later indicator is in it.
    for code in dict.fromkeys(one.group for one in parts.values() if not isinstance(one, str)):
        own = [entry for entry in entries if entry.group == code]
        was = held.get(code) or heads[code]
        group = was.replace(labels=heads.get(code, was).labels, indicators=own)
        groups.append(
            group if group.off == off & {one.name for one in own} else group.with_off(off)
        )
    return Registry(groups=tuple(groups))


def taken_back(present: R, before: R, after: R) -> tuple[R, list[str]]:
    """`present` without the edits that led from `before` to `after`.

    An item that has changed again is left as it is, and named in the list that comes second.
    Raises ValueError if the items no longer fit together.
    """
    if present == after:
        return before, []
    now, old, new = items(present), items(before), items(after)
    edited = differing(old, new)
    clashes = [name for name in edited if now.get(name) != new.get(name)]
    names = list(now)
    for previous, name in zip([None, *old], old, strict=False):
        if name not in now:
            names.insert(names.index(previous) + 1 if previous else 0, name)
    back = {*edited} - {*clashes}
    chosen = {name: (old if name in back else now).get(name) for name in names}
    parts = {name: part for name, part in chosen.items() if part is not None}
    made: Any
    if isinstance(present, Panel):
        made = Panel(cities=tuple(parts.values()))
    elif isinstance(present, Methods):
        made = Methods(notebooks={name.split()[1]: part for name, part in parts.items()})
    elif isinstance(present, Registry):
        made = _registry(parts, present)
    else:
        [made] = parts.values()
    return made, clashes
