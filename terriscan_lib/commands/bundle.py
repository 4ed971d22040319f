"""Publishing a study as a bundle, and recalculating a bundle with the study gone."""

import shutil
import uuid
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from terriscan_lib.commands import upgrade
from terriscan_lib.exports import check_bundle, crate, replies
from terriscan_lib.exports.crate import Selection
from terriscan_lib.exports.replies import Reply, listed
from terriscan_lib.gates import validators
from terriscan_lib.gates.scope import Scope
from terriscan_lib.lots import decisions, verification
from terriscan_lib.model.briefs import MethodResult
from terriscan_lib.model.errors import BadInput, Stopped, TerriScanError
from terriscan_lib.model.journal import Finding, Verdict
from terriscan_lib.model.sources import Source
from terriscan_lib.notebook.methods import replay
from terriscan_lib.store import history, layout
from terriscan_lib.store.ledger import Ledger, check_format
from terriscan_lib.store.writer import Writer

_NEED_GIT = ("V4", "V9")


def contents(ledger: Ledger, publisher: str) -> Reply:
    """The documents and personal names that a bundle would hold, and the files it would not."""
    selection = Selection(ledger)
    if cells := selection.resting_on_withdrawn():
        heading = "No bundle was made, since it would publish a document that you withdrew:"
        way = (
            "Give each figure up with `terriscan retract` and then `terriscan run`, or put its "
            "document back in use with `terriscan source add`."
        )
        raise Stopped("\n".join([*listed(heading, cells), way]))

    def named(sources: Iterable[Source]) -> list[dict[str, str]]:
        distinct = {(one.file, one.sha256): one for one in sources}.values()
        return [one.model_dump(include={"file", "sha256", "producer"}) for one in distinct]

    def shown(heading: str, sources: list[dict[str, str]]) -> list[str]:
        lines = [
            f"{one['file']} ({one['producer']}), sha256 {one['sha256'][:12]}" for one in sources
        ]
        return listed(heading, lines, len(lines))

    whole = named(one for one in selection.sources if one.in_git)
    left_out, people = named(selection.left_out), sorted({publisher, *selection.people()})
    unlicensed = [source.file for source in selection.sources if not source.licence]
    lines = [
        *shown("The bundle holds these documents and tables whole:", whole),
        *shown("It gives only the name and hash of these, on which no cell rests:", left_out),
        *listed("Its records name these people:", people, len(people)),
        *listed("No licence is recorded for these. Check that you may pass them on:", unlicensed),
    ]
    data = {"documents": whole, "withheld": left_out, "people": people, "unlicensed": unlicensed}
    return Reply(data, lines)


def publish(
    writer: Writer, target: Path, shown: Reply, *, title: str, licence: str, reason: str
) -> Reply:
    """Verify, record the decision, and write the bundle, whose `contents` have been shown."""
    staging = target.with_name(f".{uuid.uuid4().hex[:12]}.partial")
    staging.mkdir(
        parents=True
    )  # a place that cannot be written is found before anything is decided
    try:
        with writer.locked():
            verdicts, _ = verification.verify(writer)
            if findings := [line for verdict in verdicts for line in verdict.lines]:
                heading = "No bundle was made, since the study fails `terriscan verify`:"
                raise Stopped("\n".join(listed(heading, findings, 5)))
            with writer.turn() as ledger:
                if contents(ledger, writer.git.person) != shown:
                    raise Stopped("The study has changed since its contents were shown. Try again.")
                upgrade.reread(writer)  # or the bundle would not know which citations are stale
                subject = {"title": title, "licence": licence}
                summary = f"Publish the study as the bundle {target.name}"
                candidate = decisions.begin(
                    writer, "bundle", summary, subject={**subject}, reason=reason
                )
                lot = decisions.apply(writer, candidate).lot
                ledger, commit = writer.ledger, history.accepted(writer.git).id
        decision = ledger.decision(lot)
        assert decision
        digest = crate.write(staging, Selection(ledger), commit, decision, **subject)
        if target.suffix.lower() == ".zip":
            Path(shutil.make_archive(str(staging), "zip", staging)).replace(target)
        else:
            if target.exists():
                target.rmdir()
            staging.rename(target)
    finally:
        shutil.rmtree(staging, ignore_errors=True)
        Path(f"{staging}.zip").unlink(missing_ok=True)
    lines = [
        f"Wrote the bundle {target}, as decided in lot {lot}.",
        f"Cite the SHA-256 of its {check_bundle.MANIFEST}: {digest}",
    ]
    data = {"path": str(target), "lot": lot, "commit": commit, "sha256": digest}
    return Reply(data | shown, lines)


@dataclass
class FolderTree:
    """The files that a bundle's manifest lists, and nothing else on the disk."""

    root: Path
    paths: frozenset[str]

    def read(self, path: str) -> bytes | None:
        return (self.root / path).read_bytes() if path in self.paths else None

    def list(self, prefix: str) -> list[str]:
        return sorted(path for path in self.paths if f"{path}/".startswith(f"{prefix}/"))


def _not_trusted(ledger: Ledger, lot: str) -> MethodResult:
    raise TerriScanError(
        f"lot {lot} measured it with the author's own code. Read {layout.lot(lot, layout.NOTEBOOK)}"
        ", and if you trust it, check again with --run-notebooks"
    )


def _journal_faults(ledger: Ledger) -> Iterator[Finding]:
    """Without git, the chain still ties each lot's record to the last entry."""
    try:
        for entry, before in zip(ledger.journal, [None, *ledger.journal], strict=False):
            path = layout.lot(entry.lot, layout.RECORD)
            if ledger.tree.read(path) is not None or ledger.withheld.get(path) != entry.record:
                ledger.checked(path, entry.record)
            if entry.previous != (before and before.digest()):
                yield Finding(subject=layout.JOURNAL, problem=f"it breaks at lot {entry.lot}")
    except TerriScanError as error:
        yield Finding(subject=layout.JOURNAL, problem=str(error))


def check(folder: Path, *, run_notebooks: bool = False) -> Reply:
    """Recalculate a bundle. It writes nothing there, and needs neither git nor a network."""
    if not (folder / check_bundle.MANIFEST).is_file():
        hint = "unzip it first" if folder.is_file() else f"it has no {check_bundle.MANIFEST}"
        raise BadInput(f"{folder} is not the folder of a bundle: {hint}")
    faults, values = check_bundle.check(folder)
    if faults:
        # Bytes that are not the published ones are given to no reader, and never run.
        data = {"passed": False, "values": values, "findings": faults}
        return Reply(data, [*listed("Findings:", faults, 40), "Verification failed."], ok=False)
    tree = FolderTree(folder, frozenset(check_bundle.listed(folder)))
    ledger = Ledger(tree, check_bundle.withheld(folder))
    check_format(ledger.tree.read(layout.MARKER))
    scope = Scope(
        ledger,
        folder,
        paths=[path for part in layout.LEDGER for path in ledger.tree.list(part)],
        replay=partial(replay, folder, consented=True) if run_notebooks else _not_trusted,
    )
    verdicts = validators.validate(scope, (v for v in validators.TITLES if v not in _NEED_GIT))
    files = Verdict(
        validator="SUM",
        title="Files and journal have their hashes",
        examined=len(check_bundle.listed(folder)),
        findings=tuple(_journal_faults(ledger)),
    )
    reply = replies.verification((files, *verdicts), values, False, scope.values_skipped)
    digest = layout.file_hash(folder / check_bundle.MANIFEST)
    lines = [str(reply), f"The SHA-256 of {check_bundle.MANIFEST} is {digest}"]
    return Reply(reply | {"sha256": digest}, lines, ok=reply.ok)
