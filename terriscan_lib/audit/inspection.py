"""What an audit notebook may ask of a study beyond its ledger. Nothing here changes the study."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from terriscan_lib.exports.costs import calls as filed_calls
from terriscan_lib.exports.costs import rows as cost_rows
from terriscan_lib.gates import absence, citing, validators
from terriscan_lib.gates.scope import Scope
from terriscan_lib.model.briefs import AuditResult
from terriscan_lib.model.calls import ModelCall
from terriscan_lib.model.cells import Absence, Cell
from terriscan_lib.model.decisions import Decision
from terriscan_lib.model.fiches import Settings
from terriscan_lib.model.journal import Outcome, Verdict
from terriscan_lib.model.sources import Source
from terriscan_lib.notebook.methods import replay
from terriscan_lib.store import drafts, history, layout
from terriscan_lib.store.git import Git
from terriscan_lib.store.ledger import Ledger, parse
from terriscan_lib.store.matrix import Matrix

if TYPE_CHECKING:
    from terriscan_lib.notebook.audit import Audit

OUTCOMES: tuple[str, ...] = get_args(Outcome)
"""The ways in which a lot can end."""


def open_matrix(root: Path, commit: str = "") -> Matrix:
    """Return a study's matrix at a commit, by default the last accepted.

    It has the `cities`, the `indicators` and the `ledger`, and `stale(cell)` says why a cell is.
    """
    git = Git(root)
    return Matrix(history.open_ledger(git, commit or history.accepted(git).id))


def settings(root: Path) -> Settings:
    """Return the study's `data/settings.yaml`."""
    return drafts.read(Settings, root, drafts.SETTINGS)


def cell_path(cell: Cell) -> str:
    """Return the path of a cell's file within the study, by which findings name it."""
    return layout.cell(cell.city, cell.indicator)


def source_file(root: Path, source: Source, *, check: bool = False) -> Path:
    """Return where a source's file belongs. `check` insists that it is there, with its hash."""
    return layout.checked_parent(root, source) if check else root / layout.parent(source)


def lot_folders(ledger: Ledger) -> set[str]:
    """Return the ids of the lots that have a folder, whatever the journal says."""
    return {path.split("/")[2] for path in ledger.tree.list(layout.LOTS)}


def decisions(ledger: Ledger) -> list[Decision]:
    """Return every recorded decision."""
    return [parse(Decision, ledger.file(path), path) for path in ledger.tree.list(layout.DECISIONS)]


def model_calls(ledger: Ledger, lot: str) -> list[ModelCall]:
    """Return the calls to language models that a lot keeps."""
    return list(filed_calls(ledger, lot))


def costs(ledger: Ledger) -> list[dict[str, Any]]:
    """Return the requests, tokens and cost of each lot, as `terriscan cost --by lot` does."""
    return cost_rows(ledger, "lot")


def earlier_results(ledger: Ledger, name: str) -> list[AuditResult]:
    """Return the results of one audit's finished runs, passed or not, oldest first."""
    lots = (e.lot for e in ledger.journal if (e.action, e.outcome) == ("audit", "accepted"))
    paths = (layout.lot(lot, layout.AUDIT_RESULT) for lot in lots)
    results = (parse(AuditResult, ledger.file(path), path) for path in paths)
    return [result for result in results if result.name == name]


def lot_commits(audit: "Audit") -> list[history.Commit]:
    """Return the commits that lots made, oldest first. `entry` is the hash of a journal line."""
    return [commit for commit in history.commits(audit.git, audit.commit) if commit.entry]


def changes_by_hand(audit: "Audit", commits: list[history.Commit]) -> list[tuple[str, str]]:
    """Return each ledger file that differs between two lots' commits, with the later commit's id.

    A commit by hand that was reverted before the next lot left nothing, and is not listed.
    """
    return [
        (path, second.id)
        for first, second in pairwise(commits)
        for path in history.foreign_changes(audit.git, first.id, second.parent or first.id)
    ]


def validate(
    audit: "Audit", cells: Iterable[Cell], names: Iterable[str]
) -> tuple[tuple[Verdict, ...], set[str]]:
    """Run the validators of these names, such as V7, over these cells, and trust no cache.

    Returns the verdicts, and the cells that could not be re-checked, as CITY/INDICATOR.
    """
    paths = [cell_path(cell) for cell in cells]
    scope = Scope(audit.ledger, audit.root, paths=paths, replay=partial(replay, audit.root))
    return validators.validate(scope, names), scope.skipped


def absence_gate(ledger: Ledger) -> Callable[[Cell, Absence], list[absence.Failure]]:
    """Return a function that lists the conditions which a claim of absence fails for a cell.

    It judges by the ledger's present city, indicator and producers, and the whole trail to date.
    """
    read = cache(partial(citing.document, ledger))

    def failures(cell: Cell, claim: Absence) -> list[absence.Failure]:
        city, entry = ledger.panel.by_code[cell.city], ledger.registry.indicators[cell.indicator]
        case = absence.Case(
            ledger, city, entry, ledger.producers, claim, absence.AFTER_EVERY_LOT, read
        )
        return absence.failures(case)

    return failures


def values_on_shapes(
    matrix: Matrix, root: Path, shapes: Mapping[tuple[str, str], Any]
) -> Callable[[tuple[str, str], str], float | None]:
    """Return a function that measures an indicator again on another outline than the envelope.

    `shapes` are in degrees, by (city, label). The function takes such a key and an indicator's
    code, and gives None where there would be no value.
    """
    from terriscan_lib.notebook import previews  # slow to import

    return previews.Trial(matrix, root, shapes).value
