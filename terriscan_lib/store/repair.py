"""Putting the accepted ledger back at the head of a history that was changed by hand.

The repair is one new commit. It changes only the ledger's files, and drops no commit.
"""

from terriscan_lib.store import history, layout
from terriscan_lib.store.git import Git


def _lost_commit(git: Git, tip: history.Commit) -> history.Commit | None:
    """The last accepted commit, wherever a reset, an amendment or a merge has left it."""
    if seen := history.dropped(git, tip):
        held = git.ask("rev-parse", "--verify", "--quiet", f"{seen}^{{commit}}")
        return history.accepted(git, seen) if held else None
    if history.is_as_recorded(git, tip):
        # A merge made by `git pull` leaves the lots that it brought on its second parent.
        search = (f"--grep=^{history.TRAILER}: ", "--ancestry-path", f"{tip.id}..HEAD")
    else:
        search = (f"--grep=^{history.TRAILER}: {tip.entry}", "--all", "--reflog")
    names = git.run("rev-list", "--topo-order", "--basic-regexp", *search, "--").split()
    found = (history.accepted(git, name) for name in (*names, tip.id))
    return next((commit for commit in found if history.is_as_recorded(git, commit)), None)


def restore_history(git: Git) -> None:
    """Commit the accepted ledger again, beside the researcher's own files as they are at HEAD.

    The working folder is left as it is. Nothing is done if this copy lacks the accepted commit.
    """
    head, tip = git.run("rev-parse", "HEAD").strip(), history.accepted(git)
    if history.unfinished_operation(git) or not history.interference(git, tip, head):
        return
    if (target := _lost_commit(git, tip)) is None:
        return
    paths = history.foreign_changes(git, target.id, head)
    files = {path: git.blob(f"{target.id}:{path}") for path in paths}
    message = "Restore the accepted ledger\n"
    if target.id == tip.id:
        commit = git.stage(head, files, message)
    else:
        commit = git.stage(target.id, files, message, merging=head)
    git.run("update-ref", "-m", message.strip(), "HEAD", commit, head)
    layout.write_atomically(git.root / history.LAST_SEEN, target.id.encode())
