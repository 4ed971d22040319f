"""`sync`: joining this copy's work with what another copy has pushed, and pushing the result."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import TYPE_CHECKING

from terriscan_lib.commands.options import command
from terriscan_lib.commands.study_folder import StudyFolder
from terriscan_lib.exports.replies import Reply, listed
from terriscan_lib.model.errors import BadInput, Stopped
from terriscan_lib.store import history, layout, remote
from terriscan_lib.store.git import GitFailed
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.store.remote import Remote
from terriscan_lib.store.writer import Writer, edited_message, frozen_message

if TYPE_CHECKING:
    from terriscan_lib.lots.syncing.lines import Fate, Joining

TRIES = 5
AT_WORK = f"{layout.STATE}/syncing"


@command("sync")
def sync(study: StudyFolder) -> Reply:
    """Join your work with that of another computer, through the study's git remote.

    It fetches, plays your unpushed lots again after the remote's, merges your own files, and
    pushes. A cell that the two copies fill differently becomes a question in the inbox.
    """
    from terriscan_lib.commands.campaign import no_other_run
    from terriscan_lib.lots.syncing.lines import Joining

    writer, git = study._writer(), study._git
    with no_other_run(study.path), _clearing_up(writer):
        before, name = _ready(writer), remote.name(git)
        if not (name or history.dropped_lines(git, "HEAD")):
            raise BadInput("The study has no remote. Give it one with `git remote add origin URL`.")
        other, joinings, refusal = Remote(git, name) if name else None, list[Joining](), ""
        for _ in range(TRIES):
            if other and not _fetched(other, first=not joinings):
                break
            joinings.append(Joining(writer))
            joinings[-1].join(other.tip if other else None)
            if not other or not (refusal := _push(other)):
                break
        sent, differing = list[str](), list[str]()
        if other and not refusal:
            try:
                sent, differing = other.exchange_tags()
            except GitFailed as error:
                refusal = str(error)
        after = history.open_ledger(git)
    return _reply(study, before, after, joinings, name, refusal, (sent, differing))


@contextmanager
def _clearing_up(writer: Writer) -> Iterator[None]:
    """Hold the write lock, after removing the locks that git left if the last sync was killed."""
    marker, folder = writer.root / AT_WORK, writer.git.folder
    with writer.locked():
        if marker.exists():
            for lock in (*folder.glob("*.lock"), *folder.glob("refs/**/*.lock")):
                lock.unlink()
        marker.touch()
        try:
            yield
        finally:
            marker.unlink()


def _ready(writer: Writer) -> Ledger:
    """This copy's ledger. Raises Stopped for any trouble that `sync` does not itself mend."""
    git = writer.git
    history.require_whole(git)
    problem, edited = history.trouble(git)
    tip = history.accepted(git)
    sound = not (history.unfinished_operation(git) or history.dropped(git, tip))
    if problem and not (sound and history.dropped_lines(git, "HEAD")):
        raise Stopped(problem)
    if edited:
        raise Stopped(edited_message(edited))
    if (ledger := history.open_ledger(git, tip.id)).frozen:
        raise Stopped(frozen_message(ledger))
    writer.install_hooks()
    return ledger


def _fetched(other: Remote, *, first: bool) -> bool:
    """Fetch, and return whether there is anything to try. After a refusal, only a race is."""
    known = other.tip
    try:
        other.fetch()
    except GitFailed as error:
        if first:
            raise Stopped(
                f"{other.name} was not reached, and nothing was changed. {error}"
            ) from None
        return False
    return first or other.tip != known


def _push(other: Remote) -> str:
    """Push, and return why that was refused, if it was."""
    try:
        other.push()
    except GitFailed as error:
        return str(error)
    return ""


def _fates(joinings: list["Joining"]) -> list["Fate"]:
    """What became of each lot in the end, under the number that it had before the first try."""
    fates: list[Fate] = []
    for joining in joinings:
        earlier = {fate.now: place for place, fate in enumerate(fates)}
        for fate in joining.fates:
            if (place := earlier.get(fate.lot)) is None:
                fates.append(fate)
            else:
                first = fates[place]
                reason = fate.reason or first.reason
                fates[place] = replace(fate, lot=first.lot, commit=first.commit, reason=reason)
    return fates


def _reply(
    study: StudyFolder,
    before: Ledger,
    after: Ledger,
    joinings: list["Joining"],
    name: str | None,
    refusal: str,
    tags: tuple[list[str], list[str]],
) -> Reply:
    fates = _fates(joinings)
    known, own = {entry.digest() for entry in before.journal}, {fate.now for fate in fates}
    received = [e for e in after.journal if e.digest() not in known and e.lot not in own]
    new = {*own, *(entry.lot for entry in received)}
    asked = [q for q in after.open_questions if q.kind == "conflict" and q.waiting[0] in new]
    conflicts = sorted({path for one in joinings for path in one.conflicts})
    unadopted = sorted({path for one in joinings for path in one.unadopted} - {*conflicts})
    outlines = sorted({city for one in joinings for city in one.outlines})
    codes = [f"{old} is now {code}" for one in joinings for old, code in one.codes.items()]
    added = (one for one in after.sources.active if one.key not in before.sources.by_key)
    large = (one for one in added if not one.in_git and not one.kind.is_cited)
    absent = [one.file for one in large if not (study.path / layout.parent(one)).exists()]
    matrix = Matrix(after)
    stale = sum(bool(matrix.stale(cell)) for _, _, cell in matrix.walk()) if fates else 0

    def of(result: str) -> list[str]:
        return [str(fate) for fate in fates if fate.result == result]

    lines = [
        *listed("New in this copy:", (f"{entry.lot}  {entry.summary}" for entry in received)),
        *listed("Played again:", of("replayed")),
        *listed("The other copy had done the same:", of("already done")),
        *listed("Their inputs have changed, so `terriscan run` measures again:", of("to measure")),
        *listed("Left out. `git show COMMIT` shows each:", of("left out"), len(fates)),
        *listed("Both copies had used these indicator codes:", codes),
        *listed(
            "Both copies drew an outline. This copy's is in force, and both are kept:", outlines
        ),
        *listed("For you to decide, in `terriscan inbox`:", (f"{q.id}  {q.text}" for q in asked)),
        *listed("Edits that wait for `terriscan adopt` again:", unadopted),
        *listed(
            "Both copies edited these. Each now holds both versions between <<<<<<< and >>>>>>>, "
            "or yours if it is not text. Settle them, and commit or adopt:",
            conflicts,
            len(conflicts),
        ),
        *listed("Large files that this copy lacks. To use them, add or fetch them here:", absent),
        *listed("Tags pushed:", tags[0]),
        *listed(f"These tags name another version in {name}. Tag yours anew:", tags[1]),
        *([f"Stale cells that `terriscan run` renews: {stale}"] if stale else []),
    ]
    if refusal:
        lines.append(f"{name} refused the push. This copy has all the work. {refusal}")
    else:
        lines.append(f"This copy and {name} are in step." if name else "The lots are recovered.")
    data = {
        "remote": name,
        "pushed": bool(name and not refusal),
        "received": [entry.lot for entry in received],
        "lots": [asdict(fate) for fate in fates],
        "questions": [question.id for question in asked],
        "conflicts": conflicts,
        "tags": tags[0],
        "differing_tags": tags[1],
    }
    lost = any(fate.result == "left out" or (fate.now and fate.reason) for fate in fates)
    return Reply(data, lines, not (refusal or lost or conflicts or tags[1]))
