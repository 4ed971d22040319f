"""Validator V7's slow work for a method's run, done by the worker that ran the notebook.

It is done in a new process, from the runner's own brief, and shares nothing with the kernel. Each
result is filed under the hashes of its inputs, where V7 looks first. Whatever is missing or fails
here, the runner does itself.
"""

import pickle
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from terriscan_lib.gates import recalculation
from terriscan_lib.measure.primitives import Site
from terriscan_lib.model.briefs import MethodBrief, MethodResult
from terriscan_lib.model.cells import Call
from terriscan_lib.model.errors import TerriScanError
from terriscan_lib.model.records import sha256
from terriscan_lib.model.sources import Window
from terriscan_lib.notebook import child_processes, execution
from terriscan_lib.notebook.execution import Job, Run
from terriscan_lib.store import layout

FEW_CITIES = 10
"""Where a new process must import the libraries, that is slower than measuring this many."""
_GIVEN, _FOUND = "given.pickle", "found.pickle"


def _window_reader(folder: Path) -> Callable[[Window], bytes]:
    return lambda one: layout.read_checked(
        folder, layout.window(one.sha256, one.suffix), one.sha256
    )


def replaying(job: Job, result: MethodResult, read: Callable[[Window], bytes]) -> Job:
    """Return the job that runs a method again. It is told the windows, and none of the answers."""
    windows = (cut.window for cut in result.cuts)
    files = {layout.window(one.sha256, one.suffix): read(one) for one in windows}
    files[layout.REPLAY] = MethodResult(parameters={}, cuts=result.cuts).to_bytes()
    return replace(job, files=files, then=None)


def _calls(root: Path, brief: MethodBrief, result: MethodResult) -> Iterator[tuple[Site, Call]]:
    """Yield each measurement that is proposed, with its city as the cell will record it."""
    table, cities = brief.gazetteer, {city.code: city for city in brief.cities}
    towns = layout.read_checked(root, layout.parent(table), table.sha256) if table else b""
    perimeters = {entry.code: entry.perimeter for entry in brief.definitions}

    @cache
    def site(city: str, perimeter: Any) -> Site:
        envelope = brief.envelopes.get(city) if perimeter == "envelope" else None
        outline = layout.read_checked(root, envelope.path, envelope.sha256) if envelope else None
        return Site(cities[city].place(perimeter), outline, towns)

    for proposal in result.every_proposal:
        for value in proposal.values.values():
            yield site(proposal.city, perimeters[proposal.indicator]), result.calls[value.row]


def _recompute(
    root: Path, folder: Path, brief: MethodBrief, result: MethodResult
) -> dict[Any, Any]:
    found: dict[Any, Any] = {}
    read, sources = _window_reader(folder), {source.key: source for source in brief.sources}
    calls = {(site.key, call.row): (site, call) for site, call in _calls(root, brief, result)}
    for site, call in calls.values():
        with suppress(TerriScanError):
            if call.primitive:
                key = recalculation.row_key(site, call)
                found[key] = recalculation.perform(site, call, sources, read)
    cuts = ((site, window) for site, call in calls.values() for window in call.all_windows)
    for batch in recalculation.in_batches(cuts).values():
        with suppress(TerriScanError):
            found |= recalculation.cut_again(root, sources[batch[0][1].source], batch, read)
    return found


def main(scratch: str) -> None:
    """Recompute the run that the folder's request describes, and leave the results there."""
    found = _recompute(*pickle.loads(Path(scratch, _GIVEN).read_bytes()))
    Path(scratch, _FOUND).write_bytes(pickle.dumps(found))


def _in_a_new_process(run: Run, result: MethodResult) -> dict[Any, Any]:
    job = run.job
    with tempfile.TemporaryDirectory(prefix="terriscan-") as name:
        scratch = Path(name)
        given = (job.root, run.folder.absolute(), job.brief, result)
        (scratch / _GIVEN).write_bytes(pickle.dumps(given))
        ended = child_processes.run(
            __name__,
            [name],
            cwd=scratch,
            environment=execution.environment(job.root),
            secrets={},
            log=scratch / execution.LOG,
            timeout_s=job.timeout_s,
        )
        return dict(pickle.loads((scratch / _FOUND).read_bytes())) if ended else {}


def after(run: Run) -> dict[Any, Any]:
    """Return what V7 will need of a finished run, as entries of `Scope.derived`."""
    found: dict[Any, Any] = {}
    job, brief = run.job, run.job.brief
    assert isinstance(brief, MethodBrief)
    with suppress(TerriScanError, OSError):
        result = run.result(MethodResult)
        if result.calls and (child_processes.FORKS or len(brief.cities) > FEW_CITIES):
            found = _in_a_new_process(run, result)
        if any(call.primitive is None for call in result.calls.values()):
            with execution.executed(replaying(job, result, _window_reader(run.folder))) as again:
                if again.finished:
                    key = recalculation.replay_key(
                        sha256(job.source), brief.digest(), result.digest()
                    )
                    found[key] = again.result(MethodResult)
    return found


if __name__ == "__main__":
    main(*sys.argv[1:])
