"""`upgrade`: bringing a study's starter indicators and notebooks up to this release."""

import difflib
import json
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path

from terriscan_lib.commands import adopt
from terriscan_lib.commands.options import DryRun, Reason, command
from terriscan_lib.commands.study_folder import StudyFolder
from terriscan_lib.exports.replies import Reply, listed
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.indicators import HUNT, Group, Indicator, Registry
from terriscan_lib.model.records import sha256
from terriscan_lib.store import drafts, history, layout, starter, yaml_files
from terriscan_lib.store.drafts import Drafts
from terriscan_lib.store.git import Git
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.writer import Writer

DUE = "This release has corrected the study's definitions or notebooks: run `terriscan upgrade`."


@command("upgrade")
def upgrade(study: StudyFolder, *, dry_run: DryRun = False, reason: Reason = "") -> Reply:
    """Bring the starter's indicators and notebooks up to this release.

    Those that you have edited stay as they are, and their differences are shown. Indicators that
    are new to the starter are added, and none is removed.
    """
    from terriscan_lib.lots import decisions

    writer = study._writer()
    with nullcontext(study._ledger) if dry_run else writer.turn() as ledger:
        plan = _plan(study.path, ledger)
        _add_new_indicators(plan, writer.git, ledger)
        draft = _upgraded_drafts(ledger, plan)
        would_be_stale = len(adopt.effect(ledger, draft).stale) if dry_run else 0
        if not dry_run:
            decisions.reread(writer)
            if plan.names:
                _record(writer, plan, draft, reason)
    matrix = study._matrix
    asked = [one.id for one in matrix.ledger.open_questions if one.kind == "unsupported"]
    listed_cells = (cell for cell in matrix.ledger.cells() if not matrix.is_off(cell.indicator))
    stale = would_be_stale + sum(bool(matrix.stale(cell)) for cell in listed_cells)
    lines = listed("Would upgrade:" if dry_run else "Upgraded:", plan.names, 200)
    lines = lines or ["No unedited definition or notebook needs an upgrade."]
    for name, difference in plan.kept.items():
        lines += [f"Kept, since you edited it or its notebook: {name}", difference]
    if plan.kept:
        lines.append("Carry over what applies, then run `terriscan adopt`.")
    lines += listed("New, but not added, since you use the code or the name:", plan.taken)
    lines += listed("Questions for you in `terriscan inbox`:", asked)
    if stale:
        lines.append(f"Stale cells: {stale:,}. Next: `terriscan run`.")
    data = {"upgraded": plan.names, "edited": plan.kept, "questions": asked, "stale": stale}
    return Reply(data, lines)


def is_due(root: Path, ledger: Ledger) -> bool:
    """Whether `upgrade` would change anything. It is quick where the study is up to date."""
    if any(_is_replaceable(path, digests) for path, _, digests in _changed_files(root, ledger)):
        return True
    entries = (e for e in ledger.registry.indicators.values() if starter.has_changed(e.code))
    if not any(starter.is_superseded(entry.code, entry.digest()) for entry in entries):
        return False
    with suppress(BadInput):  # `upgrade` itself names a draft that cannot be read
        return bool(_plan(root, ledger).indicators)
    return True


@dataclass
class _Plan:
    """What an upgrade would do to the files and indicators that releases have changed."""

    files: dict[str, bytes] = field(default_factory=dict)
    """The notebooks and catalogue to replace or add."""
    indicators: dict[str, Indicator] = field(default_factory=dict)
    """The definitions to replace, by code."""
    added: list[Indicator] = field(default_factory=list)
    taken: list[str] = field(default_factory=list)
    """The new indicators whose code or name the researcher uses for another."""
    kept: dict[str, str] = field(default_factory=dict)
    """What the researcher has edited, with its difference from the release."""

    @property
    def names(self) -> list[str]:
        replaced = (f"{code} {entry.name}" for code, entry in self.indicators.items())
        return [*self.files, *replaced, *(f"{e.code} {e.name} (new)" for e in self.added)]

    def upgraded(self, group: Group) -> Group:
        entries = [self.indicators.get(entry.code, entry) for entry in group.indicators]
        entries += [entry for entry in self.added if entry.group == group.group]
        return group.replace(indicators=entries)


def _plan(root: Path, ledger: Ledger) -> _Plan:
    plan = _Plan()
    for path, data, digests in _changed_files(root, ledger):
        released = (drafts.starter() / path).read_bytes()
        if _is_replaceable(path, digests):
            plan.files[path] = released
        elif difference := _difference(path, data, released):
            plan.kept[path] = difference
    drafted = drafts.read_registry(root).indicators
    for code, new in drafts.starter_registry().indicators.items():
        old, draft = ledger.registry.indicators.get(code), drafted.get(code)
        if not (old and draft) or old == new or not starter.has_changed(code):
            continue
        unedited = all(starter.is_unedited(code, entry.digest()) for entry in (old, draft))
        # An edited notebook would not call a primitive that only the new definition names.
        served = drafts.method_path(new.method) not in plan.kept or (
            _primitives(new) <= _primitives(old)
        )
        if unedited and served:
            plan.indicators[code] = new
        elif draft != new:
            sides = (yaml_files.dump(entry.plain()) for entry in (draft, new))
            plan.kept[f"{code} {draft.name}"] = _difference(code, *sides)
    return plan


def _add_new_indicators(plan: _Plan, git: Git, ledger: Ledger) -> None:
    """Add the starter's indicators that the study never had, to the groups that it still has.

    One that the researcher has removed is in the study's history, and so stays out.
    """
    path = layout.adopted("registry")
    commits = git.run("log", "--format=%H", "--", path).split()
    versions = (json.loads(data) for one in commits if (data := git.blob(f"{one}:{path}")))
    had = {
        (entry["code"], entry["name"])
        for version in versions
        for group in version["groups"]
        for entry in group["indicators"]
    }
    registries = ledger.registry, drafts.read_registry(git.root)
    groups = set.intersection(*({group.group for group in one.groups} for one in registries))
    used = {key for one in registries for key in one.today}
    for new in drafts.starter_registry().indicators.values():
        if new.group in groups and (new.code, new.name) not in had:
            if used & {new.code, new.name} or not _supply_notebook(plan, git.root, ledger, new):
                plan.taken.append(f"{new.code} {new.name}")
            else:
                plan.added.append(new)


def _supply_notebook(plan: _Plan, root: Path, ledger: Ledger, new: Indicator) -> bool:
    """Plan the notebook that a new indicator needs. False if the researcher's own has its name."""
    path, adopted = drafts.method_path(new.method), ledger.methods.notebooks.get(new.method)
    if new.method == HUNT or path in plan.files:
        return True
    if adopted:
        return new.name in adopted.produces
    released = (drafts.starter() / path).read_bytes()
    if history.read_working(root, path) not in (None, released):
        return False
    plan.files[path] = released
    return True


def _changed_files(root: Path, ledger: Ledger) -> Iterator[tuple[str, bytes, set[str]]]:
    """Each file that releases have changed: its path, its bytes, and its hashes here.

    Those are the hash of the draft and that of the adopted version.
    """
    methods = {drafts.method_path(name): name for name in ledger.methods.notebooks}
    for path in filter(starter.has_changed, starter.shipped()):
        if path.endswith(".ipynb") or path == drafts.CATALOGUE:
            with suppress(BadInput):  # a file that is no notebook is the researcher's to mend
                if (data := history.read_working(root, path)) is not None:
                    if name := methods.get(path):
                        own = drafts.as_adopted(ledger, name, drafts.notebook_source(data, path))
                        yield path, data, {sha256(own), ledger.methods.notebooks[name].sha256}
                    else:
                        yield path, data, {starter.file_digest(path, data)}


def _is_replaceable(path: str, digests: set[str]) -> bool:
    """Whether a file is as some release shipped it, and a later release has changed it."""
    unedited = all(starter.is_unedited(path, digest) for digest in digests)
    return unedited and any(starter.is_superseded(path, digest) for digest in digests)


def _primitives(entry: Indicator) -> set[str]:
    return {spec.measure.rpartition(".")[0] for spec in entry.specs.values() if spec.measure}


def _difference(path: str, own: bytes, released: bytes) -> str:
    """A unified diff of two versions of a file. Of a notebook, only the cells' text counts."""

    def lines(data: bytes) -> list[str]:
        if path.endswith(".ipynb"):
            cells = json.loads(drafts.notebook_source(data, path))["cells"]
            return "\n\n".join(cell["source"] for cell in cells).splitlines()
        return data.decode(errors="replace").splitlines()

    sides = lines(own), lines(released)
    return "\n".join(difflib.unified_diff(*sides, "yours", "this release", lineterm="", n=2))


def _upgraded_drafts(ledger: Ledger, plan: _Plan) -> Drafts:
    """What is in force, with the plan applied. The researcher's own edits still wait for adopt."""
    groups = [plan.upgraded(group) for group in ledger.registry.groups]
    registry = Registry.checked({"groups": groups}, drafts.REGISTRY)
    draft = adopt.as_drafts(ledger, ledger.panel, registry)
    for name in {*draft.methods, *(entry.method for entry in plan.added)}:
        if (path := drafts.method_path(name)) in plan.files:
            draft.methods[name] = drafts.notebook_source(plan.files[path], path)
    return draft


def _registry_files(root: Path, plan: _Plan) -> Iterator[tuple[str, bytes]]:
    """The registry's files that the plan changes, with the researcher's comments kept."""
    for path in drafts.yaml_paths(root, drafts.REGISTRY):
        present, data = drafts.read(Group, root, path), (root / path).read_bytes()
        if (wanted := plan.upgraded(present)) != present:
            unedited = starter.is_unedited(path, starter.file_digest(path, data))
            if unedited and drafts.read(Group, drafts.starter(), path) == wanted:
                yield path, (drafts.starter() / path).read_bytes()
            else:
                yield path, drafts.rewritten(data, present, wanted)


def _record(writer: Writer, plan: _Plan, draft: Drafts, reason: str) -> None:
    """Write the plan's files and adopt them, as one lot."""
    from terriscan_lib.lots import decisions, rewording

    ledger = writer.ledger
    files = plan.files | dict(_registry_files(writer.root, plan))
    candidate = decisions.begin(
        writer,
        "adopt",
        f"Upgrade {len(plan.names)} starter definitions and notebooks",
        files=["data/*", "notebooks/*", f"{layout.ADOPTED}/*"],
        subject={"registry": draft.registry.digest()},
        context=plan.names,
        grants=adopt.grants(draft),
        reason=reason,
    )
    for path in files:
        # Outputs and comments that git has never seen are kept for the researcher.
        data = history.read_working(writer.root, path)
        if data is not None and data != ledger.tree.read(path):
            layout.write_atomically(writer.root / layout.AUTOPSY / candidate.order.id / path, data)
    candidate.changes |= files | adopt.ledger_files(draft, ledger.methods, candidate.order.id)
    rewording.ask_in(candidate)
    decisions.apply(writer, candidate)
