"""`adopt` and `trust`: putting hand edits into effect, and letting a study's notebooks run.

The files under data/ and notebooks/ are drafts. Editing one changes nothing until it is adopted,
which copies it into the ledger. `import`, `indicator` and `upgrade` adopt through this module too.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from terriscan_lib.commands import envelopes, towns
from terriscan_lib.commands.options import Argument, DryRun, Names, Option, Reason, command, many
from terriscan_lib.commands.study_folder import StudyFolder
from terriscan_lib.exports.replies import Reply, listed
from terriscan_lib.model.cities import City, Panel
from terriscan_lib.model.decisions import Permission
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.indicators import Group, Indicator, Registry
from terriscan_lib.model.journal import REMOVE
from terriscan_lib.model.orders import Method, Methods
from terriscan_lib.model.records import Record, sha256
from terriscan_lib.store import drafts, history, layout, renaming, starter
from terriscan_lib.store.drafts import Drafts
from terriscan_lib.store.git import Overlay
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.store.writer import Writer

if TYPE_CHECKING:
    from terriscan_lib.lots.candidate import Candidate


@command("adopt")
def adopt(study: StudyFolder, *, reason: Reason = "", dry_run: DryRun = False) -> Reply:
    """Put into effect your edits of the indicators, cities, charter and method notebooks."""
    if dry_run:
        change = effect(study._ledger, _drafted(study.path, study._ledger))
    else:
        writer = study._writer()
        with writer.turn() as ledger:
            draft = renaming.followed(ledger, _drafted(study.path, ledger))
            if (change := effect(ledger, draft)).edits:
                _check(writer, draft)
                _record(writer, draft, change, reason)
    lines = listed("Would adopt:" if dry_run else "Adopted:", change.edits)
    lines += listed(f"Cells that become stale: {len(change.stale)}", change.stale)
    if change.stale:
        lines.append(
            "`terriscan run` measures again. `terriscan inbox` asks whether citations still fit "
            "a new wording; any others must be cited again."
        )
    return Reply(asdict(change), lines or "Nothing has been edited.")


@command("trust")
def trust(
    study: StudyFolder,
    notebook: Annotated[Names, Argument("Their names or paths. By default, all of them.")] = (),
    *,
    dry_run: Annotated[bool, Option("Only list the notebooks that need your consent.")] = False,
    confirm: Annotated[
        Callable[[str], bool] | None, "Is shown the list first, and returns whether to go on."
    ] = None,
) -> Reply:
    """Allow the notebooks that came with someone else's study to run on this machine.

    Those that a release shipped, or that you adopted here, need no consent. Your consent is kept
    outside the study, and lapses when a notebook changes.
    """
    waiting = starter.untrusted(study.path, study._ledger)
    if named := many(notebook):
        waiting = {
            digest: path
            for digest, path in waiting.items()
            if {path, Path(path).stem, Path(path).name} & {*named}
        }
        if not waiting:
            raise BadInput(f"{named[0]} needs no consent; see `terriscan trust --dry-run`")
    names = [f"{path} (source {digest[:12]})" for digest, path in waiting.items()]
    lines = listed("These can do whatever you can on this machine:", names, len(names))
    agreed = bool(waiting) and not dry_run and (confirm is None or confirm("\n".join(lines)))
    if agreed:
        for digest, path in waiting.items():
            starter.trust(digest, path)
    lines.append("They are now trusted here." if agreed else "They will not run until trusted.")
    notebooks = [{"path": path, "sha256": digest} for digest, path in waiting.items()]
    data = {"notebooks": notebooks, "trusted": agreed}
    return Reply(data, lines if waiting else "Every notebook may already run.")


# What the drafts would change


@dataclass(frozen=True)
class Effect:
    """What adopting some drafts would do: its edits in words, and the cells made stale."""

    edits: list[str]
    stale: list[str]

    @property
    def summary(self) -> str:
        """The first two edits, for a lot's title."""
        more = f", and {len(self.edits) - 2} more edits" if len(self.edits) > 2 else ""
        return f"{'; '.join(self.edits[:2])}{more}"

    @property
    def context(self) -> list[str]:
        """The lines that are kept with the decision."""
        return [*self.edits, f"{len(self.stale)} cells become stale."]


def _drafted(root: Path, ledger: Ledger) -> Drafts:
    """The working folder's drafts. A method that was only tried on other cities is as adopted."""
    draft = drafts.read_all(root)
    methods = {name: drafts.as_adopted(ledger, name, own) for name, own in draft.methods.items()}
    return replace(draft, methods=methods)


def effect(ledger: Ledger, draft: Drafts) -> Effect:
    """What adopting these drafts would do. Nothing is written."""
    draft = renaming.followed(ledger, draft)
    if not (changed := edits(ledger, draft)):
        return Effect([], [])
    design = _design(ledger, draft)
    files = renaming.carried(ledger, design, "0000", erase=False)
    before, after = Matrix(ledger), Matrix(Ledger(Overlay(design.tree, files)))
    stale = []
    for old in ledger.cells():
        cell = after.cell(*design.today(old.city, old.indicator))
        if (
            cell
            and not after.is_off(cell.indicator)
            and after.stale(cell)
            and not before.stale(old)
        ):
            stale += [cell.key] if design.has(cell.city, cell.indicator) else []
    return Effect([*changed, *_losses(ledger, design)], stale)


def _design(ledger: Ledger, draft: Drafts) -> Ledger:
    """The ledger with these drafts in force, and its cells as they are."""
    return Ledger(Overlay(ledger.tree, ledger_files(draft, ledger.methods, "0")))


def _losses(ledger: Ledger, design: Ledger) -> Iterator[str]:
    """A line on what a person has put into the cities and indicators that leave, if anything."""
    keys = (k for k in ledger.stored() if ledger.has(*k) and not design.has(*design.today(*k)))
    cited = [cell.key for key in keys if (cell := ledger.cell(*key)) and cell.claims]
    left = (code for code in ledger.panel.by_code if code not in design.panel.today)
    frozen = [code for code in left if (one := ledger.envelope(code)) and one.status == "frozen"]
    for what, names in (("citations and absences", cited), ("outlines", frozen)):
        if names:
            some = ", ".join(names[:8]) + (f" and {len(names) - 8} more" if names[8:] else "")
            yield f"the {what} of {some} leave the study, until `terriscan undo`"


def edits(ledger: Ledger, draft: Drafts) -> list[str]:
    """What the drafts change in meaning. Comments, outputs and layout count for nothing."""
    changed = [
        *_compared("the", {"charter": ledger.charter}, {"charter": draft.charter}),
        *_compared("the", {"register": ledger.producers}, {"register": draft.producers}),
        *_renamed_or_compared("city", ledger.panel.by_code, draft.panel.by_code),
        *_renamed_or_compared("indicator", ledger.registry.indicators, draft.registry.indicators),
    ]
    old, new = (
        {e.codes[0]: e.name for e in one.indicators.values() if e.name in one.off}
        for one in (ledger.registry, draft.registry)
    )
    changed += sorted(
        f"{(old | new)[code]} is switched {'off' if code in new else 'on'}"
        for code in old.keys() ^ new.keys()
    )
    if not changed and (
        ledger.registry.groups != draft.registry.groups or ledger.panel.cities != draft.panel.cities
    ):
        changed.append("group labels, or the order of indicators or cities, change")
    adopted = {name: method.sha256 for name, method in ledger.methods.notebooks.items()}
    present = {name: sha256(source) for name, source in draft.methods.items()}
    for name in sorted({*adopted, *present}):
        if adopted.get(name) != present.get(name):
            verb = "removed" if name not in present else "edited" if name in adopted else "added"
            changed.append(f"{drafts.method_path(name)} is {verb}")
    return changed


def _renamed_or_compared(
    what: str, old: Mapping[str, City | Indicator], new: Mapping[str, City | Indicator]
) -> Iterator[str]:
    today, same = {one.codes[0]: code for code, one in new.items()}, {}
    for code, one in old.items():
        now = new.get(today.get(one.codes[0], code), one)
        if now.code != code:
            yield f"{what} {code} is renamed {now.code}, with all that it holds"
        same[now.code] = one.model_copy(update={"code": now.code, "formerly": now.formerly})
    yield from _compared(what, same, new)


def _compared(what: str, old: Mapping[str, Record], new: Mapping[str, Record]) -> Iterator[str]:
    for key in {**old, **new}:
        if key not in old or key not in new:
            yield f"{what} {key} is {'added' if key in new else 'removed'}"
        elif fields := [name for name, value in new[key] if value != getattr(old[key], name)]:
            yield f"{what} {key} changes its {', '.join(fields)}"


def unadopted(root: Path, ledger: Ledger) -> list[str]:
    """The edits that wait for `adopt`. A draft that cannot be read is listed, and stops nothing."""
    try:
        change = effect(ledger, _drafted(root, ledger))
    except BadInput as error:
        return [str(error)]
    if not change.stale:
        return change.edits
    cells = ", ".join(change.stale[:8]) + (", …" if len(change.stale) > 8 else "")
    return [*change.edits, f"this makes {len(change.stale)} cells stale: {cells}"]


def as_drafts(ledger: Ledger, panel: Panel, registry: Registry) -> Drafts:
    """What is in force, with another panel and registry. It holds only adopted notebooks."""
    named = {entry.method for entry in registry.indicators.values()}
    methods = {
        name: ledger.file(layout.pinned(method.sha256, ".ipynb"))
        for name, method in ledger.methods.notebooks.items()
        if name in named
    }
    return Drafts(ledger.charter, panel, registry, ledger.producers, methods)


# Checking and adopting them


def faults(draft: Drafts) -> Iterator[str]:
    """What is wrong with the indicators' definitions, found before any takes effect."""
    from terriscan_lib.gates import sense
    from terriscan_lib.read import vocabulary

    produces = {
        name: drafts.declared_products(source, drafts.method_path(name))
        for name, source in draft.methods.items()
    }
    perimeters: dict[str, str] = {}
    for entry in draft.registry.indicators.values():
        yield from sense.definition_faults(entry)
        yield from vocabulary.faults(entry)
        if entry.method in produces:
            yield from sense.notebook_faults(entry, produces[entry.method])
            if perimeters.setdefault(entry.method, entry.perimeter) != entry.perimeter:
                yield f"{entry.code}: the indicators of {entry.method} must share one perimeter"


def _check(writer: Writer, draft: Drafts) -> None:
    """Refuse drafts whose charter, indicators or cities are wrong."""
    ledger = writer.ledger
    if draft.charter != ledger.charter and draft.charter.version == ledger.charter.version:
        raise BadInput(f"{drafts.CHARTER}: raise its version, since every figure names it")
    if problems := writer.controls.apply("sense check", list, faults(draft)):
        raise BadInput(f"{drafts.REGISTRY}: nothing was adopted.\n  " + "\n  ".join(problems))
    check_city = towns.city_checker(ledger)
    try:
        for city in draft.panel.cities:
            check_city(city)
    except BadInput as error:
        raise BadInput(f"{drafts.PANEL}: nothing was adopted. {error}") from None


def _record(writer: Writer, draft: Drafts, change: Effect, reason: str) -> None:
    """Commit the drafts as they are written, and their adopted form, as one lot."""
    ledger = writer.ledger
    paths = {
        *(drafts.CHARTER, drafts.PANEL, drafts.PRODUCERS),
        *map(drafts.method_path, draft.methods),
        *drafts.yaml_paths(writer.root, drafts.REGISTRY),
        *ledger.tree.list(drafts.REGISTRY),
    }
    files = {path: history.read_working(writer.root, path) for path in sorted(paths)}
    files |= _with_formerly(writer.root, draft)
    candidate = _begin(
        writer,
        draft,
        "adopt",
        f"Adopt: {change.summary}",
        files=["data/*", "notebooks/*", f"{layout.ADOPTED}/*", f"{layout.ENVELOPES}/*"],
        subject={name: getattr(draft, name).digest() for name in ("charter", "panel", "registry")},
        context=change.context,
        grants=grants(draft),
        reason=reason,
    )
    candidate.changes |= files
    _put_in_force(writer, candidate, draft)
    # Trust only the notebooks that this adoption showed: the others may have come with the study.
    for name, method in writer.ledger.methods.notebooks.items():
        if method != ledger.methods.notebooks.get(name):
            starter.trust(method.sha256, drafts.method_path(name))


def _with_formerly(root: Path, draft: Drafts) -> dict[str, bytes]:
    """The files in which a code or a name was changed by hand, with `formerly` written in."""
    groups = {group.group: group for group in draft.registry.groups}
    written = {group.group: group for group in drafts.read_registry(root).groups}
    versions: list[tuple[str, Group | Panel, Group | Panel]] = [
        (drafts.PANEL, drafts.read(Panel, root, drafts.PANEL), draft.panel)
    ]
    if groups != written:
        paths = drafts.group_paths(root, groups)
        versions += [(paths[code], written[code], groups[code]) for code in groups]
    return {
        path: drafts.rewritten(history.read_working(root, path), present, wanted)
        for path, present, wanted in versions
        if present != wanted
    }


def _begin(writer: Writer, draft: Drafts, action: str, summary: str, **fields: Any) -> "Candidate":
    """A candidate that moves or deletes the cells and envelopes of what is renamed or removed."""
    from terriscan_lib.lots import cited_values, decisions

    ledger, lot = writer.ledger, writer.next_serial(reserve=False)
    files = renaming.carried(ledger, _design(ledger, draft), lot, erase=action == REMOVE)
    cells = cited_values.targets_of(filter(None, map(layout.cell_key, files)))
    candidate = decisions.begin(writer, action, summary, cells=cells, **fields)
    candidate.changes |= files
    return candidate


def _put_in_force(writer: Writer, candidate: "Candidate", draft: Drafts) -> str:
    """Finish a lot that adopts these drafts, and return its id."""
    from terriscan_lib.lots import decisions, rewording

    candidate.changes |= ledger_files(draft, writer.ledger.methods, candidate.order.id)
    add_provisional_envelopes(candidate, draft)
    rewording.ask_in(candidate)
    return decisions.apply(writer, candidate).lot


class _Rewrite(NamedTuple):
    """A draft's bytes, what they say, and what they are to say. None stands for no file."""

    data: bytes | None
    present: Group | Panel | None
    wanted: Group | Panel | None


def rewrites(root: Path, ledger: Ledger, draft: Drafts) -> dict[str, _Rewrite]:
    """The drafts that must change, by path. One that holds an edit not yet adopted is refused."""
    changing: list[tuple[str, Group | Panel | None, Group | Panel | None]] = []
    if draft.panel != ledger.panel:
        changing.append((drafts.PANEL, ledger.panel, draft.panel))
    if draft.registry != ledger.registry:
        old, new = ({g.group: g for g in r.groups} for r in (ledger.registry, draft.registry))
        paths = drafts.group_paths(root, old | new)
        differing = (code for code in old | new if old.get(code) != new.get(code))
        changing += [(paths[code], old.get(code), new.get(code)) for code in differing]
    found = {}
    for path, adopted, wanted in changing:
        data = history.read_working(root, path)
        present: Group | Panel | None = None
        if data is not None and path == drafts.PANEL:
            present = drafts.read(Panel, root, path)
        elif data is not None:
            present = drafts.read(Group, root, path)
        if present not in (adopted, wanted, None):
            raise BadInput(
                f"Nothing was changed: {path} has edits that would be lost. "
                "Put them into effect with `terriscan adopt`, or move the file aside."
            )
        found[path] = _Rewrite(data, present, wanted)
    return found


def write_and_adopt(
    writer: Writer,
    draft: Drafts,
    change: Effect,
    action: str,
    summary: str,
    reason: str,
    notebooks: Mapping[str, bytes] | None = None,
) -> str:
    """Write a command's cities and indicators to their drafts and adopt them, as one lot.

    `notebooks` are the methods that come with them, by path. Returns the lot's id.
    """
    ledger, notebooks = writer.ledger, notebooks or {}
    draft = renaming.followed(ledger, draft)
    changing = rewrites(writer.root, ledger, draft)
    candidate = _begin(
        writer,
        draft,
        action,
        summary,
        files=["data/*", *notebooks, f"{layout.ADOPTED}/*", f"{layout.ENVELOPES}/*"],
        subject={"panel": draft.panel.digest(), "registry": draft.registry.digest()},
        context=change.context,
        grants=grants(draft) if notebooks else (),
        reason=reason,
    )
    for n, (path, (data, present, wanted)) in enumerate(changing.items(), 1):
        candidate.changes[path] = drafts.rewritten(data, present, wanted) if wanted else None
        # Comments that git has never seen are kept with the lot.
        if data is not None and data != ledger.tree.read(path):
            candidate.evidence[f"replaced-{n}{PurePosixPath(path).suffix}"] = data
    candidate.changes |= notebooks
    return _put_in_force(writer, candidate, draft)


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
    """What adopting the drafts authorises: measuring with each of their method notebooks."""
    return [Permission.method(sha256(source)) for source in draft.methods.values()]


def add_provisional_envelopes(candidate: "Candidate", draft: Drafts) -> None:
    """Give a disc to each city that is new, or has moved and has no outline of its own."""
    ledger = candidate.view()
    earlier = {city.codes[0]: city for city in candidate.before.panel.cities}
    for city in draft.panel.cities:
        old, envelope = earlier.get(city.codes[0]), ledger.envelope(city.code)
        moved = old is None or (old.lon, old.lat) != (city.lon, city.lat)
        if moved and (envelope is None or envelope.status == "provisional"):
            candidate.changes |= envelopes.provisional(ledger, city)
