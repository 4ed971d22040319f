"""`rename` and `remove`, for a city and for an indicator.

Each edits the draft and adopts it, as one lot that `undo` reverses.
"""

import re
from typing import Annotated

from terriscan_lib.commands import adopt
from terriscan_lib.commands.options import (
    Argument,
    CityCode,
    DryRun,
    IndicatorName,
    Option,
    Reason,
    command,
)
from terriscan_lib.commands.study_folder import StudyFolder
from terriscan_lib.exports.replies import Reply, listed
from terriscan_lib.model.cities import City, Panel
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.indicators import Indicator, Registry
from terriscan_lib.model.journal import REMOVE
from terriscan_lib.model.messages import N_
from terriscan_lib.model.source_kinds import short_name
from terriscan_lib.store import drafts
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.writer import Writer

_KEPT = "Its values, citations and questions are kept, and nothing is stale for it."


@command("city rename")
def city_rename(
    study: StudyFolder,
    city: CityCode,
    code: Annotated[str, Argument("Its new code.", "NEW")] = "",
    *,
    name: Annotated[str, Option("The name to show. The old one stays as a spelling.")] = "",
    reason: Reason = "",
) -> Reply:
    """Give a city another code or name. It keeps every value, outline and question."""
    writer = study._writer()
    with writer.turn() as ledger:
        old = ledger.panel.find(city)
        names = list(dict.fromkeys([name.strip() or old.name, *old.names]))
        fields = dict(old) | {"code": code or old.code, "names": names, "formerly": old.codes}
        new = City.checked(fields, f"The city {code or city}")
        if (new.code, new.name) == (old.code, old.name):
            raise BadInput(f"Say what {old.code} is to be called: a new code, or --name")
        if (other := ledger.panel.today.get(new.code, old.code)) != old.code:
            raise BadInput(f"{new.code} is taken by {ledger.panel.by_code[other].name}")
        panel = Panel(cities=tuple(new if one is old else one for one in ledger.panel.cities))
        summary = N_(f"Rename {old.code} ({old.name!s}) to {new.code} ({new.name!s})")
        lot = _adopt(writer, panel, ledger.registry, "rename", summary, reason)
    data = {"lot": lot, "code": new.code, "name": new.name}
    return Reply(data, f"{old.code} is now {new.code}, {new.name}. {_KEPT}")


@command("indicator rename")
def indicator_rename(
    study: StudyFolder,
    indicator: IndicatorName,
    new: Annotated[str, Argument("Its new short name, or a code such as MY-OWN7.", "NEW")] = "",
    *,
    label: Annotated[str, Option("What reports are to call it, in English.")] = "",
    reason: Reason = "",
) -> Reply:
    """Give an indicator another short name, code or label. It keeps every value and question."""
    writer = study._writer()
    with writer.turn() as ledger:
        old = ledger.registry.find(indicator, off_too=True)
        fields = dict(old) | {"labels": old.labels | {"en": label.strip() or old.label}}
        if re.fullmatch(r"(?i)[A-Z]+-[A-Z]+\d+", new := new.strip()):
            fields["code"] = new = new.upper()
        elif new:
            fields["name"] = new = short_name(new)
        if (other := ledger.registry.today.get(new, old.code)) != old.code or new == "all":
            raise BadInput(f"{new} is taken" + (f" by {other}" if other != old.code else ""))
        if (entry := Indicator.checked(fields, new or indicator)) == old:
            raise BadInput(f"Say what {old.name} is to be called: a new name or code, or --label")
        entry = entry.replace(formerly=[*old.formerly, old.code, old.name])
        summary = N_(f"Rename {old.code} ({old.name!s}) to {entry.code} ({entry.name!s})")
        registry = _registry_with(writer, old, entry)
        lot = _adopt(writer, ledger.panel, registry, "rename", summary, reason)
    data = {"lot": lot, "code": entry.code, "name": entry.name, "label": entry.label}
    return Reply(data, f"{old.name} is now {entry.code} {entry.name}, “{entry.label}”. {_KEPT}")


@command("city remove")
def city_remove(
    study: StudyFolder, city: CityCode, *, reason: Reason = "", dry_run: DryRun = False
) -> Reply:
    """Take a city out of the study, with its cells and outlines. `undo` brings it all back."""
    writer = study._writer()
    with writer.turn() as ledger:
        old = ledger.panel.find(city)
        panel = Panel(cities=tuple(one for one in ledger.panel.cities if one is not old))
        return _remove(writer, panel, ledger.registry, f"{old.code} ({old.name})", reason, dry_run)


@command("indicator remove")
def indicator_remove(
    study: StudyFolder, indicator: IndicatorName, *, reason: Reason = "", dry_run: DryRun = False
) -> Reply:
    """Take an indicator out of the study, with its cells. `undo` brings it all back."""
    writer = study._writer()
    with writer.turn() as ledger:
        old, entries = ledger.registry.find(indicator, off_too=True), ledger.registry.indicators
        if readers := [one.name for one in entries.values() if {*old.names} & {*one.reads_cells}]:
            raise BadInput(
                f"{old.name} was not removed, since these read its cells: {', '.join(readers)}. "
                f"Remove them first, or leave it out with `terriscan indicator off {old.name}`."
            )
        if len(entries) == 1:
            raise BadInput(f"{old.name} is the study's last indicator; add another first")
        registry = _registry_with(writer, old, None)
        return _remove(writer, ledger.panel, registry, f"{old.code} ({old.name})", reason, dry_run)


def _registry_with(writer: Writer, old: Indicator, new: Indicator | None) -> Registry:
    """The registry with one entry replaced or taken out. A code of a new group makes that group."""
    registry = writer.ledger.registry
    groups = {group.group: group for group in registry.groups}
    home, off = (
        groups[old.group],
        registry.off | ({new.name} if new and old.name in registry.off else set()),
    )
    stays = new if new and new.group == old.group else None
    entries = [one for one in (stays if e is old else e for e in home.indicators) if one]
    groups[old.group] = home.replace(indicators=entries).with_off(off)
    if new and not stays:
        group = groups.get(new.group) or home.replace(group=new.group, indicators=())
        groups[new.group] = group.replace(indicators=[*group.indicators, new]).with_off(off)
    if not entries:
        del groups[old.group]
    # In the order in which their files are read back.
    paths = drafts.group_paths(writer.root, groups)
    ordered = [groups[code] for code in sorted(groups, key=paths.__getitem__)]
    return Registry.checked({"groups": ordered}, drafts.REGISTRY)


def _adopt(
    writer: Writer, panel: Panel, registry: Registry, action: str, summary: str, reason: str
) -> str:
    draft = adopt.as_drafts(writer.ledger, panel, registry)
    change = adopt.effect(writer.ledger, draft)
    return adopt.write_and_adopt(writer, draft, change, action, summary, reason)


def _taken_along(ledger: Ledger, panel: Panel, registry: Registry) -> dict[str, list[str]]:
    """What the study holds and would no longer, by kind."""

    def leaves(city: str, code: str) -> bool:
        return ledger.has(city, code) and not (
            city in panel.by_code and code in registry.indicators
        )

    cells = [cell for key in ledger.stored() if leaves(*key) and (cell := ledger.cell(*key))]
    names = {c.key: f"{c.city} {ledger.registry.indicators[c.indicator].name}" for c in cells}
    gone = ledger.panel.by_code.keys() - panel.by_code.keys()
    asked = ((one, ledger.about(one)) for one in ledger.open_questions)
    return {
        "measured": [names[c.key] for c in cells if c.state.has_value and not c.citations],
        "cited": [names[c.key] for c in cells if c.raw and c.citations],
        "absences": [names[c.key] for c in cells if c.absence],
        "envelopes": [
            f"version {one.version}, {one.area_km2:,.1f} km²: {one.origin}"
            for city in gone
            for one in ledger.envelopes(city)
        ],
        "questions": [one.text for one, keys in asked if any(leaves(*key) for key in keys)],
    }


def _remove(
    writer: Writer, panel: Panel, registry: Registry, what: str, reason: str, dry_run: bool
) -> Reply:
    taken = _taken_along(writer.ledger, panel, registry)
    lines = [
        *listed(f"Measured values: {len(taken['measured'])}", taken["measured"], 5),
        *listed(f"Cited values: {len(taken['cited'])}", taken["cited"]),
        *listed("Proven absences:", taken["absences"]),
        *listed("Envelopes:", taken["envelopes"]),
        *listed("Its part in these questions:", taken["questions"]),
    ]
    lines.insert(0, f"Removing {what} takes with it:" if lines else f"{what} holds no value.")
    if dry_run:
        return Reply(taken | {"lot": None}, [*lines, "Nothing was changed."])
    lot = _adopt(writer, panel, registry, REMOVE, N_(f"Remove {what!s}"), reason)
    return Reply(taken | {"lot": lot}, [*lines, f"Removed. `terriscan undo {lot}` brings it back."])
