"""Verifying a whole study, freezing it when something is broken, and thawing it."""

import shutil
from contextlib import suppress
from functools import partial
from itertools import pairwise

from terriscan_lib.gates import validators
from terriscan_lib.gates.model_rules import is_call
from terriscan_lib.gates.scope import Diff, Past, PastTree, Scope
from terriscan_lib.lots import acceptance, decisions
from terriscan_lib.model.errors import Stopped
from terriscan_lib.model.journal import Finding, Verdict
from terriscan_lib.model.records import now
from terriscan_lib.store import history, layout
from terriscan_lib.store.git import Git, Overlay
from terriscan_lib.store.ledger import Ledger, Unreadable
from terriscan_lib.store.writer import Replay, Writer, place


def _diffs(git: Git, ledger: Ledger, commits: list[history.Commit]) -> dict[str, Diff]:
    """Return what each lot changed, by lot id, as git's history shows it."""
    found: dict[str, Diff] = {}
    past, made = Past(git, commits), [n for n, commit in enumerate(commits) if commit.entry]
    for previous, index in pairwise([-1, *made]):
        commit, trees = commits[index], (PastTree(past, previous), PastTree(past, index))
        records = (
            p for p in commit.blobs if p.startswith(layout.LOTS) and p.endswith(layout.RECORD)
        )
        for lot in (path.split("/")[2] for path in records):
            with suppress(Unreadable):  # V5 names it
                lines = sum(bool(layout.cell_key(path)) for path in commit.blobs)
                count = 1 + (found[lot].commits if lot in found else 0)
                found[lot] = Diff(ledger.order(lot), list(commit.blobs), lines, count, *trees)
    return found


def whole_scope(git: Git, replay: Replay) -> Scope:
    """Return the scope in which the validators check the whole study and its history.

    Where a file in the working folder differs from the accepted one, the working copy is checked.
    """
    history.require_whole(git)
    tip, commits = history.accepted(git), history.commits(git, "HEAD")
    edited = history.working_differences(git, tip.id)
    ledger = Ledger(Overlay(history.open_ledger(git, tip.id).tree, edited))
    changed = [
        (path, "it is missing" if data is None else "it is not the file that was accepted")
        for path, data in edited.items()
    ]
    if problem := history.interference(git, tip, commits[-1].id):
        changed.append(("git history", problem))
    for first, second in pairwise(commit for commit in commits if commit.entry):
        foreign = history.foreign_changes(git, first.id, second.parent or first.id)
        changed += [
            (path, f"a commit made by hand before {second.id[:12]} changes it") for path in foreign
        ]
    return Scope(
        ledger,
        git.root,
        paths=[path for part in layout.LEDGER for path in ledger.tree.list(part)],
        replay=partial(replay, git.root),
        diffs=_diffs(git, ledger, commits),
        history=commits,
        interference=changed,
    )


def _broken(verdicts: tuple[Verdict, ...]) -> list[tuple[str, Finding]]:
    """Return the findings that freeze a study, each with its validator's name.

    Drift does not. Nor does a faulty record of a model call, since no value rests on one.
    """
    return [
        (one.validator, found)
        for one in verdicts
        for found in one.findings
        if not (found.drift or (one.validator == "V15" and is_call(found.subject)))
    ]


def verify(writer: Writer) -> tuple[tuple[Verdict, ...], Scope]:
    """Run every validator over the whole study, and freeze it if something is broken."""
    with writer.locked():
        scope = whole_scope(writer.git, writer.replay)
        verdicts = validators.validate(scope)
        edited = [path for path, _ in scope.interference]
        # Saving an executed notebook is everyday work, and an edited journal can take no entry.
        saved = [path for path in edited if layout.is_executed(path)]
        reasons = [
            f"{name} {found.subject}: {found.problem}"
            for name, found in _broken(verdicts)
            if not any(path == found.subject or path in found.problem for path in saved)
        ]
        if reasons and layout.JOURNAL not in edited:
            # Already frozen, or stopped by its history, the study takes no work as it is.
            with suppress(Stopped), writer.turn(scan=False):
                summary = "Freeze the study, which failed verification"
                acceptance.close(
                    writer, decisions.begin(writer, "freeze", summary), "frozen", reasons[:50]
                )
    return verdicts, scope


def lodged(ledger: Ledger, head: str) -> Verdict:
    """Check that the journal holds an entry with this hash, which `terriscan head` once printed.

    A miss freezes nothing, since the hash may have been mistyped.
    """
    try:
        found = any(entry.digest() == head for entry in ledger.journal)
    except Unreadable:
        found = False
    problem = (
        f"no entry has the hash {head}: the record up to it was changed, or is another study's"
    )
    findings = () if found else (Finding(subject=layout.JOURNAL, problem=problem),)
    title = "The lodged hash is in the journal"
    return Verdict(validator="Head", title=title, examined=1, findings=findings)


def restore(writer: Writer) -> list[str]:
    """Put back the accepted version of each edited file, and return the paths of those files.

    What was there is moved to outputs/autopsy, as is any large source that fails its hash.
    """
    root, ledger = writer.root, writer.ledger
    kept = root / layout.AUTOPSY / now().replace(":", "")
    edited = history.working_differences(writer.git, history.accepted(writer.git).id)
    for path, data in edited.items():
        if data is not None:
            layout.write_atomically(kept / path, data)
        place(root, path, ledger.tree.read(path))
    changed = []
    for source in ledger.sources.sources:
        file = root / layout.parent(source)
        if not source.in_git and file.exists() and layout.file_hash(file) != source.sha256:
            kept.mkdir(parents=True, exist_ok=True)
            shutil.move(file, kept / file.name)
            changed.append(layout.parent(source))
    writer.git.run("reset", "--quiet", "--", *layout.LEDGER)
    return [*edited, *changed]


def thaw(writer: Writer, reason: str, *, reopen: bool) -> tuple[list[str], list[str]]:
    """Lift a freeze, and return the cells that were reopened and the drift that is left.

    `reopen` gives up the cells that no longer verify. Raises Stopped if anything else is broken.
    """
    scope = whole_scope(writer.git, writer.replay)
    verdicts = validators.validate(scope)
    findings = _broken(verdicts)
    drift = [found for one in verdicts for found in one.findings if found.drift]
    failing = [*(found for _, found in findings), *(drift if reopen else ())]
    keys = {key for found in failing if (key := layout.cell_key(found.subject))}
    # Tables and sentinels are made again when their cells are reopened.
    beyond = [
        (name, found)
        for name, found in findings
        if not layout.cell_key(found.subject) and name not in ("V1", "V2", "V8")
    ]
    if scope.interference or beyond or (findings and not (reopen and keys)):
        lines = [f"{name} {found.subject}: {found.problem}" for name, found in findings[:5]]
        raise Stopped(
            "The study still fails verification:\n  " + "\n  ".join(lines) + "\n"
            "--restore puts back edited files; --reopen gives up the cells that no longer verify."
        )
    if writer.ledger.frozen or keys:
        cells = {city: tuple(sorted(code for c, code in keys if c == city)) for city, _ in keys}
        candidate = decisions.begin(writer, "thaw", "Thaw the study", cells=cells, reason=reason)
        candidate.changes |= {layout.cell(*key): None for key in keys}
        decisions.apply(writer, candidate)
    left = (one for one in drift if layout.cell_key(one.subject) not in keys)
    return sorted("/".join(key) for key in keys), [f"{one.subject}: {one.problem}" for one in left]
