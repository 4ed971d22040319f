"""Sealing a notebook's run into a lot, whether TerriScan or plain papermill made the run."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from pydantic import JsonValue

from terriscan_lib.gates.recalculation import packages
from terriscan_lib.lots import acceptance
from terriscan_lib.lots.acceptance import Reviewer
from terriscan_lib.lots.candidate import Candidate
from terriscan_lib.model.briefs import Result
from terriscan_lib.model.errors import BadInput, Interrupted, TerriScanError
from terriscan_lib.model.journal import Execution, LotRecord, Outcome
from terriscan_lib.notebook.context import FILES
from terriscan_lib.notebook.execution import Defect, Run
from terriscan_lib.store import drafts, history, layout
from terriscan_lib.store.ledger import Unreadable
from terriscan_lib.store.starter import Untrusted
from terriscan_lib.store.writer import Writer


def keep_evidence(
    candidate: Candidate, run: Run, parameters: Mapping[str, JsonValue] | None = None
) -> None:
    """Add to a candidate how its notebook ran, with the brief, executed notebook and model calls.

    `parameters` are those that the lot's record names. By default they are all of the job's.
    """
    job = run.job
    candidate.execution = Execution(
        method=PurePosixPath(job.path).stem,
        source=candidate.pin(job.source, ".ipynb"),
        parameters=dict(job.parameters if parameters is None else parameters),
        packages=packages(),
        seconds=run.seconds,
    )
    if job.brief:
        candidate.evidence[FILES[type(job.brief)]] = job.brief.to_bytes()
    for file in (run.folder / layout.NOTEBOOK, *run.folder.glob(f"{layout.CALLS}/*.json")):
        if file.is_file():
            candidate.evidence[file.relative_to(run.folder).as_posix()] = file.read_bytes()


def seal(
    writer: Writer,
    candidate: Candidate,
    run: Run,
    take_result: Callable[[Candidate, Run], None] | None = None,
    *,
    reviewer: Reviewer | None = None,
    parameters: Mapping[str, JsonValue] | None = None,
    if_raised: Outcome = "isolated",
) -> LotRecord:
    """Commit a run as the candidate's lot, whatever came of it. The caller holds the writer's turn.

    `take_result` adds what a finished notebook proposes to the candidate, and raises Defect if that
    cannot be used. That isolates the lot, as by default does a cell that raised. Any other failure
    only fails it, so that the work is ordered again. `parameters` are as for `keep_evidence`.
    """
    # The study was unlocked while the notebook ran, so other lots may have moved the ledger.
    candidate = replace(candidate, before=writer.ledger)
    if writer.ledger.tree.read(layout.lot(candidate.order.id, layout.RECORD)):
        raise Interrupted(f"A sync brought another lot {candidate.order.id} meanwhile. Try again.")
    keep_evidence(candidate, run, parameters)
    if not run.finished:
        outcome: Outcome = if_raised if run.status == "raised" else "failed"
        return acceptance.close(writer, candidate, outcome, [run.failure])
    try:
        if take_result:
            take_result(candidate, run)
    except TerriScanError as error:
        outcome = "isolated" if isinstance(error, Defect | Unreadable) else "failed"
        return acceptance.close(writer, candidate, outcome, [str(error)])
    return acceptance.settle(writer, candidate, reviewer)


def papermill_output(folder: Path) -> tuple[bytes, dict[str, Any]]:
    """Return the source of the notebook that plain papermill left, and papermill's metadata.

    Raises BadInput if the notebook is not in the folder, or is still running.
    """
    if (executed := history.read_working(folder, layout.NOTEBOOK)) is None:
        raise BadInput(f"papermill's output must be saved in it as {layout.NOTEBOOK}")
    source = drafts.notebook_source(executed, layout.NOTEBOOK)
    metadata = json.loads(executed).get("metadata", {}).get("papermill", {})
    if metadata.get("end_time") is None:
        raise BadInput("papermill has not finished it")
    return source, metadata


def seal_outside_runs(
    writer: Writer, kind: type[Result], seal_folder: Callable[[Path], LotRecord]
) -> list[str]:
    """Seal each folder under outputs/runs in which plain papermill left this kind of result.

    `seal_folder` makes the lot, or raises. Returns a message for each folder that it refused.
    """
    problems = []
    for file in sorted((writer.root / layout.RUNS).glob(f"*/{FILES[kind]}")):
        with writer.turn():
            if not file.exists():
                continue  # another process has just sealed it
            try:
                record = seal_folder(file.parent)
            except (BadInput, Unreadable, Untrusted) as error:
                problems.append(f"{layout.RUNS}/{file.parent.name} was not sealed: {error}")
                continue
            # The folder is the researcher's, so it stays. Renaming keeps it from being taken twice.
            file.replace(file.with_suffix(f".lot-{record.lot}.json"))
    return problems
