"""Hand edits to the registry, panel, charter and methods: their effect, and adopting them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from terriscan_lib.gates import sense
from terriscan_lib.lots import decisions
from terriscan_lib.lots.candidate import Candidate
from terriscan_lib.model.decisions import Permission
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.orders import Method, Methods
from terriscan_lib.model.records import Record, sha256
from terriscan_lib.store import drafts, history, layout, starter
from terriscan_lib.store.drafts import Drafts
from terriscan_lib.store.git import Overlay
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.store.writer import Writer


def _compared(what: str, old: Mapping[str, Record], new: Mapping[str, Record]) -> Iterator[str]:
    for key in {**old, **new}:
        if key not in old or key not in new:
            yield f"{what} {key} is {'added' if key in new else 'removed'}"
        elif fields := [name for name, value in new[key] if value != getattr(old[key], name)]:
            yield f"{what} {key} changes its {', '.join(fields)}"


def edits(ledger: Ledger, draft: Drafts) -> list[str]:
    """What the drafts change in meaning. Comments, outputs and layout count for nothing."""
    found = [
        *_compared("the", {"charter": ledger.charter}, {"charter": draft.charter}),
        *_compared("the", {"register": ledger.producers}, {"register": draft.producers}),
        *_compared("city", ledger.panel.by_code, draft.panel.by_code),
        *_compared("indicator", ledger.registry.indicators, draft.registry.indicators),
    ]
    if not found and (ledger.registry.groups, ledger.panel.cities) != (
        draft.registry.groups,
        draft.panel.cities,
    ):
        found.append("group labels, or the order of indicators or cities, change")
    adopted = {name: method.sha256 for name, method in ledger.methods.notebooks.items()}
    present = {name: sha256(source) for name, source in draft.methods.items()}
    for name in sorted({*adopted, *present}):
        if adopted.get(name) != present.get(name):
            verb = "removed" if name not in present else "edited" if name in adopted else "added"
            found.append(f"{drafts.method_path(name)} is {verb}")
    return found


def ledger_files(draft: Drafts, known: Methods, decision: str) -> dict[str, bytes]:
    """The drafts as the ledger keeps them. A method that is new or edited cites this decision."""
    files, methods = {}, {}
    for name, source in draft.methods.items():
        path, old = drafts.method_path(name), known.notebooks.get(name)
        drafts.check_parameters(source, drafts.PARAMETERS, path)
        produces = drafts.declared_products(source, path)
        new = Method(sha256=sha256(source), decision=decision, produces=produces)
        methods[name] = old if old and old.sha256 == new.sha256 else new
        files[layout.pinned(new.sha256, ".ipynb")] = source
    return files | {
        layout.adopted("charter"): draft.charter.to_bytes(),
        layout.adopted("panel"): draft.panel.to_bytes(),
        layout.adopted("producers"): draft.producers.to_bytes(),
        layout.adopted("registry"): draft.registry.to_bytes(),
        layout.adopted("methods"): Methods(notebooks=methods).to_bytes(),
    }


def grants(draft: Drafts) -> list[Permission]:
    return [Permission.method(sha256(source)) for source in draft.methods.values()]


@dataclass(frozen=True)
class Effect:
    edits: list[str]
    stale: list[str]
    """The cells that adopting would make stale."""


def effect(ledger: Ledger, draft: Drafts) -> Effect:
    if not (found := edits(ledger, draft)):
        return Effect([], [])
    changes = ledger_files(draft, ledger.methods, "0")
    before, after = Matrix(ledger), Matrix(Ledger(Overlay(ledger.tree, changes)))
    stale = [cell.key for cell in ledger.cells() if after.stale(cell) and not before.stale(cell)]
    return Effect(found, stale)


def faults(draft: Drafts) -> Iterator[str]:
    """The sense check, made early, so that a wrong definition never takes effect."""
    produces = {
        name: drafts.declared_products(source, drafts.method_path(name))
        for name, source in draft.methods.items()
    }
    perimeters: dict[str, str] = {}
    for entry in draft.registry.indicators.values():
        yield from sense.definition_faults(entry)
        if entry.method in produces:
            yield from sense.notebook_faults(entry, produces[entry.method])
            if perimeters.setdefault(entry.method, entry.perimeter) != entry.perimeter:
                yield f"{entry.code}: the indicators of {entry.method} must share one perimeter"


def _draft_files(writer: Writer, draft: Drafts) -> dict[str, bytes | None]:
    paths = {drafts.CHARTER, drafts.PANEL, drafts.PRODUCERS}
    paths |= {*map(drafts.method_path, draft.methods)}
    paths |= {*drafts.yaml_paths(writer.root, drafts.REGISTRY)}
    paths |= {*writer.ledger.tree.list(drafts.REGISTRY)}
    return {path: history.read_working(writer.root, path) for path in sorted(paths)}


def stand_ins(candidate: Candidate, draft: Drafts) -> None:
    """A city that is new, or has moved with no outline of its own, gets a provisional disc."""
    from terriscan_lib.commands import cities

    ledger = candidate.before
    for city in draft.panel.cities:
        old, envelope = ledger.panel.by_code.get(city.code), ledger.envelope(city.code)
        moved = old is None or (old.lon, old.lat) != (city.lon, city.lat)
        if moved and (envelope is None or envelope.status == "provisional"):
            candidate.changes |= cities.provisional(ledger.envelopes(city.code), city)


def adopt(writer: Writer, reason: str) -> Effect:
    ledger, draft = writer.ledger, drafts.read_all(writer.root)
    found = effect(ledger, draft)
    if not found.edits:
        return found
    if draft.charter != ledger.charter and draft.charter.version == ledger.charter.version:
        raise BadInput(f"{drafts.CHARTER}: raise its version, since every figure names it")
    if problems := writer.controls.apply("sense check", list, faults(draft)):
        raise BadInput(f"{drafts.REGISTRY}: nothing was adopted.\n  " + "\n  ".join(problems))
    from terriscan_lib.commands import cities  # slow to import

    cities.check_edits(ledger, draft.panel)
    files = _draft_files(writer, draft)
    more = f", and {len(found.edits) - 2} more edits" if len(found.edits) > 2 else ""
    candidate = decisions.begin(
        writer,
        "adopt",
        f"Adopt: {'; '.join(found.edits[:2])}{more}",
        files=["data/*", "notebooks/*", f"{layout.ADOPTED}/*", f"{layout.ENVELOPES}/*"],
        subject={name: getattr(draft, name).digest() for name in ("charter", "panel", "registry")},
        context=[*found.edits, f"{len(found.stale)} cells become stale."],
        grants=grants(draft),
        reason=reason,
    )
    candidate.changes |= files | ledger_files(draft, ledger.methods, candidate.order.id)
    stand_ins(candidate, draft)
    decisions.apply(writer, candidate)
    # Only the notebooks that this adoption showed: the others may have come with the study.
    for name, method in writer.ledger.methods.notebooks.items():
        if method != ledger.methods.notebooks.get(name):
            starter.trust(method.sha256, drafts.method_path(name))
    return found


def unadopted(root: Path, ledger: Ledger) -> list[str]:
    """The edits that wait for `adopt`. A draft that cannot be read stops nothing."""
    try:
        found = effect(ledger, drafts.read_all(root))
    except BadInput as error:
        return [str(error)]
    cells = ", ".join(found.stale[:8]) + (", …" if len(found.stale) > 8 else "")
    return found.edits + ([f"this makes {len(found.stale)} cells stale: {cells}"] if cells else [])
