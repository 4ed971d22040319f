"""Running a lot's pinned notebook again, on its pinned windows alone."""

import tempfile
from pathlib import Path

from terriscan_lib.gates.record_rules import authority_fault
from terriscan_lib.lots.execution import Job, execute
from terriscan_lib.lots.salvage import sparing_pictures
from terriscan_lib.model.briefs import Result
from terriscan_lib.model.errors import Interrupted, TerriScanError
from terriscan_lib.store import drafts, layout, starter
from terriscan_lib.store.ledger import Ledger, parse


def replay(root: Path, ledger: Ledger, lot: str, *, consented: bool = False) -> Result:
    """`consented` is for a user who has just asked that this notebook be run."""
    record = ledger.record(lot)
    if record.execution is None:
        raise TerriScanError(f"lot {lot} ran no notebook")
    digest = record.execution.source
    # A notebook is code: only one that a person adopted is ever run.
    order = ledger.order(lot)
    if order.subject.get("source") != digest or authority_fault(ledger, order):
        raise TerriScanError(f"the notebook of lot {lot} was never adopted")
    if not consented:
        starter.require_trust(digest, drafts.method_path(record.execution.method))
    result = ledger.file(layout.lot(lot, layout.RESULT))
    with tempfile.TemporaryDirectory(prefix="terriscan-") as scratch:
        folder = Path(scratch)
        layout.write_atomically(folder / layout.BRIEF, ledger.file(layout.lot(lot, layout.BRIEF)))
        # It is told which windows were cut, and nothing of the answers.
        cuts = parse(Result, result, layout.lot(lot, layout.RESULT)).cuts
        layout.write_atomically(folder / layout.REPLAY, Result(parameters={}, cuts=cuts).to_bytes())
        for window in (cut.window for cut in cuts):
            data = ledger.checked(layout.pinned(window.sha256, window.suffix), window.sha256)
            layout.write_atomically(folder / layout.WINDOWS / (window.sha256 + window.suffix), data)
        source = ledger.checked(layout.pinned(digest, ".ipynb"), digest)
        # papermill writes a parameter's name into the notebook as code, so none is taken on trust.
        cities = record.execution.parameters.get("cities", [])
        parameters = {"cities": cities, "order": lot, "run_folder": "."}
        run = execute(Job(root, folder, sparing_pictures(source), parameters, order.timeout_s))
        if run.status != "finished" or not (folder / layout.RESULT).exists():
            failure = TerriScanError if run.status in ("finished", "raised") else Interrupted
            raise failure(f"the notebook of lot {lot} did not finish again: {run.message}")
        return parse(Result, (folder / layout.RESULT).read_bytes(), layout.RESULT)
