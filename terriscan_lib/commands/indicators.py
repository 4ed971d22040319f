"""`indicator add`, `list`, `off` and `on`: the study's own list, with no YAML or notebook to write.

Each change is written to the drafts in data/registry and adopted, as one lot.
"""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from terriscan_lib.commands import adopt
from terriscan_lib.commands import run as running
from terriscan_lib.commands.envelopes import Where
from terriscan_lib.commands.options import Argument, Names, Option, Reason, command, many
from terriscan_lib.commands.study_folder import StudyFolder
from terriscan_lib.exports import receipts
from terriscan_lib.exports.replies import Reply, listed
from terriscan_lib.languages.words import ENGLISH
from terriscan_lib.model import layer_methods
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.indicators import HUNT, Group, Indicator, LayerMethod, Registry
from terriscan_lib.model.layer_methods import METHODS
from terriscan_lib.model.source_kinds import KINDS, short_name
from terriscan_lib.store import drafts, history, layout, starter
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.writer import Writer

OWN = Group(
    group="MY-OWN", labels={"en": "Own indicators", "fr": "Indicateurs propres"}, indicators=()
)
"""The group that `indicator add` writes to."""
Chosen = Annotated[
    Names,
    Argument("Indicators by name or code, groups such as RA-FI, axes such as RA, or all.", "WHICH"),
]


@command("indicator add")
def indicator_add(
    study: StudyFolder,
    name: Annotated[str, Argument("Its short name, such as clinic_count.")],
    *,
    unit: Annotated[str, Option("Its unit, such as km², % or 'per 100,000 people'.", "UNIT")],
    method: Annotated[
        str,
        Option(f"One of {', '.join(METHODS)}. With none, it is a published figure.", "METHOD"),
    ] = "",
    source: Annotated[str, Option("The layer, as named by `source add --as`.", "ROLE")] = "",
    label: Annotated[str, Option("What reports call it, and hunts look for.")] = "",
    where: Where = None,
    threshold: Annotated[
        float | None,
        Option("The number that a grid must exceed, or the most minutes between services.", "X"),
    ] = None,
    within_m: Annotated[
        float | None,
        Option("The walk in metres, by default 500; or how far around features to reach.", "M"),
    ] = None,
    replace: Annotated[bool, Option("Redefine an indicator that you added before.")] = False,
    run: Annotated[bool, Option("Then measure what is due, as `terriscan run` does.")] = False,
    reason: Reason = "",
) -> Reply:
    """Define an indicator: a method on one of your layers, or a figure to find in publications."""
    name, unit = short_name(name), " ".join(unit.split())
    label = label.strip() or name.replace("_", " ").capitalize()
    layer = _layer(method, source, where, threshold, within_m)
    writer = study._writer()
    with writer.turn() as ledger:
        if layer:
            fields = _measured(study.path, ledger, layer, unit)
        else:
            fields = layer_methods.published(unit, label)
        entry = _entry(ledger, name, label, fields, replace)
        own = next((group for group in ledger.registry.groups if group.group == OWN.group), OWN)
        entries = {one.code: one for one in own.indicators} | {entry.code: entry}
        own = own.replace(indicators=[*entries.values()]).with_off(own.off - {name})
        notebook = _notebook(study.path, ledger, entry.method)
        _adopt(writer, [own], f"Define the indicator {name}", reason, notebook)
    matrix = study._matrix
    waits = {receipts.obstacle(matrix, city, entry) for city in matrix.cities}
    lines = [f"{entry.code} {name}, in {ENGLISH.unit(entry.unit)}: {entry.definition}"]
    data = {"code": entry.code, "name": name, "unit": entry.unit, "definition": entry.definition}
    if run:
        ran = running.run(study)
        return Reply(data | {"run": ran}, [*lines, str(ran)], ok=ran.ok)
    if entry.method == HUNT:
        lines.append("Next: `terriscan hunt FOLDER --producer NAME` or `terriscan cite`.")
    elif waits and None not in waits:
        lines.append(f"It waits for {' or '.join(sorted(filter(None, waits)))}.")
    else:
        lines.append("Next: `terriscan run`.")
    return Reply(data, lines)


@command("indicator list")
def indicator_list(study: StudyFolder) -> Reply:
    """List the indicators by group, and show which are switched off."""
    registry, rows, lines = study._ledger.registry, [], []
    for group in registry.groups:
        lines.append(f"{group.group}  {group.labels.get('en', '')}")
        for entry in group.indicators:
            is_on = entry.code in registry.listed
            rows.append(
                entry.model_dump(include={"code", "name", "unit", "method"}) | {"on": is_on}
            )
            state = "on " if is_on else "off"
            lines.append(f"  {state}  {entry.code:<9} {entry.name} ({ENGLISH.unit(entry.unit)})")
    return Reply({"indicators": rows}, lines)


@command("indicator off")
def indicator_off(study: StudyFolder, which: Chosen, *, reason: Reason = "") -> Reply:
    """Leave indicators out of runs, hunts, rates, exports and the report. Their cells are kept."""
    writer = study._writer()
    with writer.turn() as ledger:
        return _switch(writer, ledger.registry.off | _named(ledger.registry, which), reason)


@command("indicator on")
def indicator_on(
    study: StudyFolder,
    which: Chosen,
    *,
    only: Annotated[bool, Option("Switch all the others off.")] = False,
    reason: Reason = "",
) -> Reply:
    """Bring back indicators that were switched off, with their cells."""
    writer = study._writer()
    with writer.turn() as ledger:
        off = _named(ledger.registry, "all") if only else ledger.registry.off
        return _switch(writer, off - _named(ledger.registry, which), reason)


# Defining an indicator


def _layer(
    method: str,
    source: str,
    where: Mapping[str, Names] | None,
    threshold: float | None,
    within_m: float | None,
) -> LayerMethod | None:
    """What the options ask a notebook to do, or None for a published figure."""
    choices = ", ".join(METHODS)
    if (method := short_name(method)) in ("", HUNT):
        if source or where or threshold is not None or within_m is not None:
            raise BadInput(f"To measure a layer, give --method: one of {choices}")
        return None
    if method not in METHODS:
        raise BadInput(f"There is no method {method}; --method takes {choices}")
    if not source:
        raise BadInput(f"Say which layer {method} is to measure, with --source ROLE")
    if within_m is not None and not 0 < within_m <= 20_000:
        raise BadInput("--within-m is a distance in metres, above 0 and at most 20,000")
    chosen = {field: many(values) for field, values in (where or {}).items()}
    fields = {"source": short_name(source), "where": chosen, "within_m": within_m or 0}
    return LayerMethod.checked({"method": method, "threshold": threshold, **fields}, method)


def _measured(root: Path, ledger: Ledger, layer: LayerMethod, unit: str) -> dict[str, Any]:
    """The fields of a measured indicator. A `--where` that chooses nothing is refused."""
    sources = [source for source in ledger.sources.active if source.role == layer.source]
    if not sources and layer.source not in KINDS:
        roles = sorted({one.role for one in ledger.sources.active if one.per or one.holds})
        raise BadInput(
            f"The study has no layer called {layer.source}. It has {', '.join(roles) or 'none'}; "
            f"add one with `terriscan source add FILE --as {layer.source}`"
        )
    names = {name for entry in ledger.registry.indicators.values() for name in entry.names}
    fields = layer_methods.measured(layer, unit, sources, names)
    if layer.where:
        from terriscan_lib.measure import own_layers

        files = {one: layout.checked_parent(root, one) for one in sources if one.holds}
        own_layers.check_where(files, layer.where)
    return fields


def _entry(
    ledger: Ledger, name: str, label: str, fields: dict[str, Any], replace: bool
) -> Indicator:
    """The new entry, under a code that no cell has, or under that of the one that it replaces."""
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,63}", name) or name == "all":
        raise BadInput(f"{name!r} is no short name: use the letters a to z, digits and _")
    entries = ledger.registry.indicators
    if (old := next((one for one in entries.values() if one.name == name), None)) is None:
        codes = {*ledger.registry.today, *(code for _, code in (*ledger.stored(), *ledger.removed))}
        taken = [int(found[1]) for c in codes if (found := re.fullmatch(rf"{OWN.group}(\d+)", c))]
        wording = {"code": f"{OWN.group}{max(taken, default=0) + 1}", "labels": {"en": label}}
        return Indicator.checked({"name": name, **wording, **fields}, name)
    if old.group != OWN.group:
        raise BadInput(f"{old.code} is already called {name}; choose another name")
    wording = old.model_dump(include={"code", "name", "standard", "terms", "tables", "formerly"})
    new = Indicator.checked({**wording, "labels": old.labels | {"en": label}, **fields}, name)
    if new != old and not replace:
        raise BadInput(f"{name} is already defined otherwise; to redefine it, add --replace")
    return new


def _notebook(root: Path, ledger: Ledger, method: str) -> dict[str, bytes]:
    """The notebook to adopt with an indicator, by its name: the study's, or else the release's."""
    if method == HUNT or method in ledger.methods.notebooks:
        return {}
    data = history.read_working(root, path := drafts.method_path(method))
    if data is None or starter.is_superseded(path, starter.file_digest(path, data)):
        data = (drafts.starter() / path).read_bytes()
    return {method: data}


# Switching


def _named(registry: Registry, which: Names) -> set[str]:
    """The short names of the indicators that some names, codes, groups or axes stand for."""
    names, entries = set(), registry.indicators.values()
    for key in (part.strip() for text in many(which) for part in text.split(",") if part.strip()):
        found = [e for e in entries if key.upper() in ("ALL", e.axis, e.group)]
        with suppress(BadInput):
            found = [registry.find(key, off_too=True)]
        labelled = (g for g in registry.groups if key.lower() in map(str.lower, g.labels.values()))
        found = found or [entry for group in labelled for entry in group.indicators]
        names |= {entry.name for entry in found or [registry.find(key, off_too=True)]}
    if not names:
        raise BadInput("Name an indicator or a group; `terriscan indicator list` shows them")
    return names


def _switch(writer: Writer, off: Collection[str], reason: str) -> Reply:
    """Have exactly these indicators switched off, and say what the study's list has become."""
    old = writer.ledger.registry
    groups = [group.with_off(off) for group in old.groups]
    count = len(Registry(groups=tuple(groups)).listed)
    if not count:
        raise BadInput("That would leave no indicator; name yours with `indicator on --only`")
    _adopt(writer, groups, f"List {count} of {len(old.indicators)} indicators", reason)
    new = writer.ledger.registry
    data = {
        "off": [entry.name for code, entry in old.listed.items() if code not in new.listed],
        "on": [entry.name for code, entry in new.listed.items() if code not in old.listed],
        "needed": [entry.name for entry in new.listed.values() if entry.name in new.off],
    }
    lines = [
        *listed(f"Switched off, with their cells kept: {len(data['off'])}", data["off"], 10),
        *listed(f"Switched on: {len(data['on'])}", data["on"], 10),
        *listed("Still on, since the formula of another needs them:", data["needed"]),
        f"The study lists {count} of its {len(new.indicators)} indicators.",
    ]
    return Reply(data | {"listed": count}, lines)


def _adopt(
    writer: Writer,
    groups: Collection[Group],
    summary: str,
    reason: str,
    notebooks: Mapping[str, bytes] | None = None,
) -> None:
    """Put these groups and notebooks in force, unless they are. Other edits wait for `adopt`."""
    ledger = writer.ledger
    merged = {group.group: group for group in (*ledger.registry.groups, *groups)}
    paths = drafts.group_paths(writer.root, merged)
    # In the order in which their files are read back.
    ordered = [merged[code] for code in sorted(merged, key=paths.__getitem__)]
    registry = Registry.checked({"groups": ordered}, drafts.REGISTRY)
    draft, files = adopt.as_drafts(ledger, ledger.panel, registry), {}
    for name, data in (notebooks or {}).items():
        files[path := drafts.method_path(name)] = data
        draft.methods[name] = drafts.notebook_source(data, path)
    known = set(adopt.faults(adopt.as_drafts(ledger, ledger.panel, ledger.registry)))
    if faults := [fault for fault in adopt.faults(draft) if fault not in known]:
        raise BadInput("; ".join(faults))
    if (change := adopt.effect(ledger, draft)).edits:
        adopt.write_and_adopt(writer, draft, change, "adopt", summary, reason, files)
    for path, data in files.items():
        # A lot rewrites only what it changes, and git may have had the file all along.
        layout.write_atomically(writer.root / path, data)
