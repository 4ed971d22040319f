"""`verify`, `head` and `thaw`: checking a whole study, and lifting the freeze after a failure."""

import re
from collections.abc import Sequence
from typing import Annotated

from terriscan_lib.commands.options import Option, Reason, command
from terriscan_lib.commands.study_folder import StudyFolder
from terriscan_lib.exports.replies import Reply, listed
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.journal import Verdict
from terriscan_lib.store import history, layout
from terriscan_lib.store.writer import Writer


@command("verify")
def verify(
    study: StudyFolder,
    *,
    head: Annotated[
        str, Option("Also check that the record holds this hash, from `terriscan head`.", "HASH")
    ] = "",
) -> Reply:
    """Recalculate every value from the stored sources, and check the whole record.

    If something is broken, the study is frozen: it takes no work until `terriscan thaw`.
    """
    from terriscan_lib.lots import verification

    if head and not re.fullmatch(r"[0-9a-f]{64}", head := head.strip().lower()):
        raise BadInput("A head hash is the 64 characters that `terriscan head` prints")
    verdicts, scope = verification.verify(_present_writer(study))
    if head:
        verdicts += (verification.lodged(scope.ledger, head),)
    values = sum(cell.state.has_value for _, cell in scope.cells)
    frozen = history.open_ledger(study._git).frozen
    return verdicts_reply(verdicts, values, scope.values_skipped, frozen=frozen)


@command("head")
def head(study: StudyFolder) -> Reply:
    """Print one hash that covers the whole record so far.

    Lodge it with a supervisor or an archive. `terriscan verify --head HASH` later shows that
    nothing before it was changed.
    """
    last = study._ledger.last_entry
    assert last
    data = {"head": last.digest(), "lot": last.lot, "at": last.at}
    return Reply(data, f"{last.digest()}\nIt covers the study up to lot {last.lot}, {last.at}.")


@command("thaw")
def thaw(
    study: StudyFolder,
    *,
    reason: Reason,
    restore: Annotated[
        bool, Option("First put back the records that were edited by hand, keeping yours aside.")
    ] = False,
    reopen: Annotated[bool, Option("Give up the cells that fail, to be measured again.")] = False,
) -> Reply:
    """Let a frozen study take work again, once it verifies."""
    from terriscan_lib.lots import verification

    writer = _present_writer(study)
    with writer.turn(scan=False, even_frozen=True, restore=restore):
        restored = verification.restore(writer) if restore else []
        reopened, drifting = verification.thaw(writer, reason, reopen=reopen)
    lines = [
        *listed(f"Restored (what was there is in {layout.AUTOPSY}):", restored),
        *listed("Reopened:", reopened),
        *listed("These do not recompute here; `--reopen` gives them up:", drifting),
        "The study takes work." if drifting else "The study verifies and takes work.",
    ]
    return Reply({"restored": restored, "reopened": reopened, "drift": drifting}, lines)


def _present_writer(study: StudyFolder) -> Writer:
    """The writer of the study as it is now, even if it was opened at an earlier version."""
    return (StudyFolder(study.path, progress=study._progress) if study._at else study)._writer()


def verdicts_reply(
    verdicts: Sequence[Verdict], values: int, skipped: int, *, frozen: bool
) -> Reply:
    """The validators' verdicts on so many `values`, of which `skipped` were not recomputed."""
    findings = [line for verdict in verdicts for line in verdict.lines]
    unchecked = list(dict.fromkeys(text for verdict in verdicts for text in verdict.unchecked))
    data = {
        "passed": not findings,
        "values": values,
        "recomputed": values - skipped,
        "frozen": frozen,
        "findings": findings,
        "not_rechecked": unchecked,
        "validators": [v.model_dump(mode="json") | {"result": v.result} for v in verdicts],
    }
    lines = [
        f"{v.validator:<5}{v.title:<46}{v.result:<15}{v.examined:>7,} examined" for v in verdicts
    ]
    # V10 and V11 say what was changed, which comes before its consequences.
    causes_first = sorted(findings, key=lambda line: not line.startswith(("V10", "V11")))
    lines += [*listed("Not re-checked:", unchecked), *listed("Findings:", causes_first, 40)]
    if findings:
        lines.append("Verification failed.")
    elif skipped:
        lines.append(
            f"Nothing is broken, but {skipped:,} of {values:,} values were not recomputed."
        )
    else:
        lines.append(f"Verified: all {values:,} values recompute.")
    if frozen:
        lines.append("The study is frozen; see `terriscan thaw --help`.")
    return Reply(data, lines, ok=not findings)
