"""Running a hunt notebook, and filing what it brings back."""

import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from terriscan_lib.agents.keys import variable_of
from terriscan_lib.exports import stand_ins
from terriscan_lib.exports.receipts import quote_line
from terriscan_lib.gates import citing
from terriscan_lib.gates.recalculation import packages
from terriscan_lib.lots import acceptance, decisions, model_roles
from terriscan_lib.lots.candidate import Candidate
from terriscan_lib.model.briefs import HuntBrief, HuntResult
from terriscan_lib.model.decisions import QuestionDetails
from terriscan_lib.model.errors import TerriScanError
from terriscan_lib.model.fiches import Fiche
from terriscan_lib.model.journal import Execution, LotRecord, Outcome
from terriscan_lib.model.orders import pairs
from terriscan_lib.model.records import sha256
from terriscan_lib.model.sources import Source
from terriscan_lib.notebook.execution import Job, execute
from terriscan_lib.notebook.methods import Defect
from terriscan_lib.read.documents import Document, open_document
from terriscan_lib.store import layout, private, starter
from terriscan_lib.store.ledger import Ledger, parse
from terriscan_lib.store.writer import Writer

MAX_CANDIDATES = 5


def notebook(
    root: Path,
    name: str,
    folder: str = "hunts",
    parameters: tuple[str, ...] = ("study", "run_folder", "order"),
) -> bytes:
    return starter.notebook(root, f"notebooks/{folder}/{name}.ipynb", parameters)


@contextmanager
def executed(
    root: Path, candidate: Candidate, name: str, brief: HuntBrief, files: Mapping[str, bytes]
) -> Iterator[Path]:
    """Run a hunt notebook and give its folder. Its evidence is kept even if it fails."""
    source, order = notebook(root, name), candidate.order
    with tempfile.TemporaryDirectory(prefix="terriscan-") as scratch:
        folder = Path(scratch)
        layout.write_atomically(folder / layout.HUNT_BRIEF, brief.to_bytes())
        for digest, data in files.items():
            layout.write_atomically(folder / layout.SNAPSHOTS / digest, data)
        # Of all the researcher's keys, the kernel gets only the one that the GO showed.
        model = brief.settings.models.get("hunter") if brief.go and brief.go.model else None
        keys = {n: os.environ[n] for n in [model and variable_of(model)] if n and n in os.environ}
        parameters = {"order": order.id, "run_folder": "."}
        run = execute(Job(root, folder, source, parameters, order.timeout_s, keys))
        candidate.execution = Execution(
            method=name,
            source=candidate.pin(source, ".ipynb"),
            parameters=dict(parameters),
            packages=packages(),
            seconds=run.seconds,
        )
        kept = [
            folder / layout.HUNT_BRIEF,
            folder / layout.NOTEBOOK,
            *folder.glob(f"{layout.CALLS}/*.json"),
        ]
        candidate.evidence |= {
            f.relative_to(folder).as_posix(): f.read_bytes() for f in kept if f.exists()
        }
        if brief.go and brief.go.night:
            made = (call for call in model_roles.spooled(root, brief.go) if call.role == "hunter")
            candidate.evidence |= model_roles.unfiled(root, made)
        if run.status != "finished":
            failure = Defect if run.status == "raised" else TerriScanError
            raise failure(f"notebooks/hunts/{name}.ipynb {run.status}: {run.message}")
        yield folder


def read_haul(folder: Path, order: str) -> HuntResult:
    if not (folder / layout.HUNT_RESULT).exists():
        raise Defect("the notebook ended without a result record; its last step is hunt.finish()")
    haul = parse(HuntResult, (folder / layout.HUNT_RESULT).read_bytes(), layout.HUNT_RESULT)
    if haul.parameters != {"order": order} or haul.dismissals:
        raise Defect("the notebook's result record is not that of this hunt")
    return haul


def document(root: Path, ledger: Ledger, source: Source) -> Document:
    """A registered document, opened from git or from beside it."""
    if source.in_git:
        return citing.document(ledger, source, root / layout.INDEX)
    data = private.document_bytes(root, source)
    return open_document(data, source.file, index=root / layout.INDEX)


def _candidate_tables(
    candidate: Candidate, root: Path, fiches: list[Fiche]
) -> dict[tuple[str, str, str], list[Fiche]]:
    """Check each VALUE again outside the kernel, and leave out what was asked before."""
    ledger, documents = candidate.view(), {}
    # The rows of an open question that this copy lacks are found again.
    asked = (q for q, answer in candidate.before.questions if answer or not private.lacks(root, q))
    seen = {
        (*pairs(one.cells)[0], one.raw, one.item) for q in asked for one in q.fiches if one.item
    }
    tables: dict[tuple[str, str, str], list[Fiche]] = {}
    for fiche in fiches:
        if fiche.quote is None:
            raise Defect("a VALUE fiche has no quote")
        key, source = (
            (*pairs(fiche.cells)[0], fiche.raw),
            ledger.sources.by_key.get(fiche.quote.source),
        )
        if source is None:
            raise Defect(f"a fiche quotes {fiche.quote.source}, which is not pinned")
        if source.key not in documents:
            documents[source.key] = document(root, ledger, source)
        named = set(fiche.quote.names) <= set(candidate.matrix.cities[key[0]].spellings)
        judged = citing.judged(documents[source.key], fiche) if named else None
        if judged and (*key, judged.item) not in seen:
            seen.add((*key, judged.item))
            tables.setdefault(key, []).append(judged)
    return tables


def _ask_to_map(
    candidate: Candidate, root: Path, city: str, code: str, raw: str, fiches: list[Fiche]
) -> None:
    entry, sources = candidate.matrix.indicators[code], candidate.view().sources.by_key
    shown = sorted(fiches, key=lambda one: (bool(one.doubts), -one.score))
    shown = shown[:MAX_CANDIDATES]
    lines, outside = [], {}
    for number, fiche in enumerate(shown, 1):
        assert fiche.quote
        source = sources[fiche.quote.source]
        if not source.in_git:
            outside[source.key] = f"{source.file} (sha256 {source.sha256[:12]})"
        lines.append(f"{number}. {source.file}: {quote_line(fiche.quote)}")
        lines += [f"   {fiche.text}"] * bool(fiche.text)
        lines += [f"   Not established: {doubt}" for doubt in fiche.doubts]
        lines += [f"   For the tier: {question}" for question in fiche.tier_questions[:2]]
    if more := len(fiches) - len(shown):
        lines.append(f"Weaker candidates left out: {more}. The next hunt offers them.")
    details = QuestionDetails(context=(entry.definition, *lines), fiches=tuple(shown))
    withheld = private.keep(root, details.to_bytes()) if outside else None
    if withheld:
        if any(one.withheld == withheld for one in candidate.before.open_questions):
            return
        where = (
            f"The rows quote {', '.join(outside.values())}, and are kept outside git. To see them "
            "in a copy that lacks them, get those files and run `terriscan hunt` on them there."
        )
        rows = tuple(map(stand_ins.figure, shown))
        details = QuestionDetails(context=(entry.definition, where), fiches=rows)
    spec = entry.raw[raw]
    candidate.ask(
        kind="candidates",
        text=f"Which figure, if any, is {spec.about or entry.label} ({spec.unit}) for "
        f"{entry.name} in {candidate.matrix.cities[city].name}?",
        options=("accept", "reject"),
        recommendation="Read the row and headers. Accept with --choose N and the --tier that the "
        f"figure really covers; {entry.name} admits {', '.join(entry.tiers)}.",
        scopes=(),
        withheld=withheld,
        **dict(details),
    )
    reason = f"candidate figures wait in question {candidate.questions[-1].id}"
    candidate.fail(city, code, outcome="candidates", reason=reason)


def _ask_to_follow(candidate: Candidate, root: Path, lead: Fiche, whole: Fiche) -> None:
    """Queue a lead as it may be committed. `whole` has its own words."""
    asked = [*candidate.before.open_questions, *candidate.questions]
    same = [
        f
        for q in asked
        for f in q.fiches
        if (f.kind, f.url or f.text) == ("LEAD", lead.url or lead.text)
    ]
    serves = f"It may serve {len(pairs(lead.cells))} cells of {', '.join(lead.cells)}."
    details = QuestionDetails(context=(whole.text, serves), fiches=(whole,))
    withheld = None if lead == whole else private.keep(root, details.to_bytes())
    if set(pairs(lead.cells)) - {key for fiche in same for key in pairs(fiche.cells)}:
        candidate.ask(
            kind="lead",
            text=f"Can you fetch {lead.url} by hand?"
            if lead.url
            else "Is this lead worth following?",
            context=(lead.text, serves),
            options=("accept", "reject"),
            recommendation="Give what you get to `terriscan hunt` or `terriscan absence consult`, "
            "then accept. Reject a lead that leads nowhere.",
            scopes=(),
            fiches=(lead,),
            withheld=withheld,
        )


def _record_tries(candidate: Candidate, fiches: list[Fiche]) -> None:
    """One try for each cell, holding everything that this hunt met."""
    by_cell: dict[tuple[str, str], list[Fiche]] = {}
    for fiche in fiches:
        for key in pairs(fiche.cells):
            by_cell.setdefault(key, []).append(fiche)
    for (city, code), met in by_cell.items():
        texts = {
            kind: tuple(dict.fromkeys(f"{f.url} {f.text}".strip() for f in met if f.kind == kind))
            for kind in ("NOT-FOUND", "LEAD", "FLAG")
        }
        if not (texts["NOT-FOUND"] or texts["LEAD"]):
            continue
        barriers = tuple(dict.fromkeys(f"{f.url} {f.text}" for f in met if f.url)) + texts["FLAG"]
        fields = {
            "outcome": "barrier" if barriers else "not_found",
            "reason": "; ".join(texts["NOT-FOUND"]) or "the hunt left a lead",
            "leads": tuple(text for text in texts["LEAD"] if text not in barriers),
            "barriers": barriers,
        }
        old = candidate.matrix.cell(city, code)
        if not any(
            all(getattr(one, k) == v for k, v in fields.items())
            for one in (old.tries if old else ())
        ):
            candidate.fail(city, code, **fields)


def _keep_documents(
    candidate: Candidate, root: Path, folder: Path, read: list[Source], haul: HuntResult
) -> None:
    """Register what the hunt read. Only pages from the web and consultations enter git."""
    consulted = {one.source for one in haul.consultations}
    for source in read:
        if (snapshot := folder / layout.SNAPSHOTS / source.sha256).exists():
            data = snapshot.read_bytes()
        elif source.in_git or source.key not in consulted:
            continue
        else:
            data = private.document_bytes(root, source)
        if source.in_git or source.key in consulted:
            candidate.register({source: data})
        else:
            layout.write_atomically(root / layout.parent(source), data)
            candidate.describe([source])


def _as_committed(
    candidate: Candidate, root: Path, haul: HuntResult, brief: HuntBrief
) -> HuntResult:
    """The hunt's result, fiche for fiche, without the words of documents that are outside git."""
    if candidate.private:
        fiches = [acceptance.fiche(root, one, brief.documents) for one in haul.fiches]
        return haul.replace(
            fiches=fiches, notes=[acceptance.pointer(root, haul.to_bytes(), ".json")]
        )
    if (root / layout.PRIVATE_CALLS).exists():
        # A reply may have been replayed from outside git, where no validator can read it.
        fiches = [stand_ins.figure(f) if f.by.startswith("model ") else f for f in haul.fiches]
        return haul.replace(fiches=fiches)
    return haul


def _file(candidate: Candidate, root: Path, folder: Path, brief: HuntBrief) -> HuntResult:
    haul = read_haul(folder, candidate.order.id)
    ordered = set(pairs(candidate.order.cells))
    if any(key not in ordered for one in haul.fiches for key in pairs(one.cells)):
        raise Defect("the notebook files a fiche for a cell that was not ordered")
    _keep_documents(candidate, root, folder, [*brief.documents, *haul.sources], haul)
    values = [fiche for fiche in haul.fiches if fiche.kind == "VALUE"]
    tables = _candidate_tables(candidate, root, values)
    public = _as_committed(candidate, root, haul, brief)
    _record_tries(candidate, [fiche for fiche in public.fiches if fiche.kind != "VALUE"])
    for key, fiches in tables.items():
        _ask_to_map(candidate, root, *key, fiches)
    for lead, whole in zip(public.fiches, haul.fiches, strict=True):
        if lead.kind == "LEAD":
            _ask_to_follow(candidate, root, lead, whole)
    # Code may have read a row otherwise than the notebook did.
    rows = (row for one in candidate.questions for row in one.fiches if row.withheld)
    more = [row for row in rows if row not in public.fiches]
    candidate.evidence[layout.HUNT_RESULT] = public.replace(
        fiches=(*public.fiches, *more)
    ).to_bytes()
    return haul


def run(
    writer: Writer, name: str, brief: HuntBrief, files: Mapping[str, bytes], work: str = ""
) -> tuple[LotRecord, HuntResult]:
    """One hunt as one lot. The study is not locked while its notebook runs."""
    if name == "web_hunt":
        # It reads only the web, so its evidence can be committed whole.
        brief = brief.replace(documents=[one for one in brief.documents if one.in_git])
    where = ", ".join(brief.targets) if len(brief.targets) <= 3 else f"{len(brief.targets)} cities"
    with writer.turn():
        first = decisions.begin(
            writer,
            "hunt",
            f"Hunt {len(pairs(brief.targets))} cells by {name} for {where}",
            files=[layout.SOURCES],
            cells=brief.targets,
            subject={"source": sha256(notebook(writer.root, name)), "go": work or None},
            timeout_s=writer.ledger.charter.lot_timeout_s,
        )
    first.private = not all(source.in_git for source in brief.documents)
    writer.progress(f"Lot {first.order.id} running: {first.order.summary}")

    def rebuilt() -> Candidate:
        return replace(
            first, before=writer.ledger, work=work, go=work.split(":")[1] if work else None
        )

    try:
        with executed(writer.root, first, name, brief, files) as folder, writer.turn(scan=False):
            candidate = rebuilt()
            haul = _file(candidate, writer.root, folder, brief)
            return acceptance.settle(writer, candidate), haul
    except TerriScanError as error:
        with writer.turn(scan=False):
            refused: Outcome = "isolated" if isinstance(error, Defect) else "failed"
            return acceptance.close(writer, rebuilt(), refused, [str(error)]), HuntResult()
