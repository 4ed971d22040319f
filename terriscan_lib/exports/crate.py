"""A bundle: the files that a study's cells and absences rest on, as an RO-Crate 1.1.

Any other file is named by its hash. Where a record is needed and also quotes a document that is
left out, the bundle holds a stand-in without those words.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from importlib import metadata, resources
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote

from terriscan_lib.exports import check_bundle, formats, tables
from terriscan_lib.model.briefs import HuntBrief, HuntResult, MethodBrief, MethodResult
from terriscan_lib.model.cells import Cell
from terriscan_lib.model.cities import Envelope
from terriscan_lib.model.decisions import Decision, Question
from terriscan_lib.model.fiches import Fiche
from terriscan_lib.model.orders import pairs
from terriscan_lib.model.records import canonical, sha256
from terriscan_lib.model.sources import Source
from terriscan_lib.store import layout, ledger, private
from terriscan_lib.store.ledger import Ledger, parse
from terriscan_lib.store.matrix import Matrix

NOTE = "Withheld, since it may quote a document that is not in this bundle."
_NAME = re.compile(rb"document-[0-9a-f]{12}|[0-9a-f]{64}")
# Even the order and the record of such a lot may quote a document.
_QUOTING = ("arbitrate", "audit", "brief", "cite", "consult", "dismiss", "draft", "hunt", "night")


def _lot_of(name: str) -> str:
    """The lot that a decision's or a question's id begins with."""
    return name.partition("-")[0]


def _attesters(cell: Cell) -> set[str]:
    """The names of those who attested a cell's figures or its absence."""
    signed = (quote.attestation for raw in cell.citations.values() for quote in raw.quotes)
    return {signature.by for signature in (*signed, cell.absence) if signature}


class Selection:
    """One version of a ledger, sorted into what is published and what is withheld."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self._cells = ledger, ledger.every_year()
        self._actions = {entry.lot: entry.action for entry in ledger.journal}
        self._absent = {(cell.city, cell.indicator) for cell in self._cells if cell.absence}

    @cached_property
    def sources(self) -> list[Source]:
        """The sources that cells rest on, and the gazetteers, which tell of neighbouring towns."""
        used = {source.key for cell in self._cells for source in cell.sources}
        return [s for s in self.ledger.sources.sources if s.key in used or s.kind.is_packaged]

    @cached_property
    def envelopes(self) -> list[Envelope]:
        """Every version of each city's envelope."""
        return [one for code in self.ledger.panel.by_code for one in self.ledger.envelopes(code)]

    @cached_property
    def outlines(self) -> list[Source]:
        """The credited files that those envelopes were taken from."""
        credits = dict.fromkeys(envelope.credit for envelope in self.envelopes)
        return [tables.as_source(credit) for credit in credits if credit]

    @cached_property
    def left_out(self) -> list[Source]:
        """The documents, and other sources in git, whose bytes the bundle does not hold."""
        held = {source.sha256 for source in self.sources}
        small = (s for s in self.ledger.sources.sources if s.in_git or s.kind.is_cited)
        return [source for source in small if source.sha256 not in held]

    def resting_on_withdrawn(self) -> list[str]:
        """Each cell that rests on a withdrawn document, with the document's name."""
        in_use = {source.sha256 for source in self.ledger.sources.active}
        return [
            f"{cell.key} rests on {source.file}"
            for cell in self._cells
            for source in cell.sources
            if source.kind.is_cited and source.sha256 not in in_use
        ]

    @cached_property
    def _withheld_documents(self) -> set[str]:
        """The keys and hashes of the documents that are left out."""
        documents = (source for source in self.left_out if source.kind.is_cited)
        return {name for source in documents for name in (source.key, source.sha256)}

    def _names_withheld(self, path: str) -> bool:
        """Whether a file of the ledger names a document that is left out."""
        names = _NAME.findall(self.ledger.file(path))
        return any(name.decode() in self._withheld_documents for name in names)

    @cached_property
    def _citing_lots(self) -> set[str]:
        """The lots whose notebooks show the figures that cells cite."""
        return {raw.found_in for cell in self._cells for raw in cell.citations.values()}

    @cached_property
    def _trail_lots(self) -> set[str]:
        """The lots whose consultations, dismissals and questions an absence is judged by."""
        lots = set()
        for lot, hunted in self.ledger.hunt_results.items():
            keys = {key for visit in hunted.consultations for key in pairs(visit.cells)}
            keys |= {(dismissal.city, dismissal.indicator) for dismissal in hunted.dismissals}
            if self._absent & keys:
                lots.add(lot)
        asked = (q for q, _ in self.ledger.questions if any(q.is_about(*k) for k in self._absent))
        return lots | {_lot_of(question.id) for question in asked}

    @cached_property
    def _evidence_lots(self) -> set[str]:
        """The lots that made or tried today's cells."""
        lots = {*self._citing_lots, *self._trail_lots}
        for cell in self._cells:
            lots |= {cell.lot, *(try_.lot for try_ in cell.tries)}
            lots |= {qualification.lot for qualification in cell.qualifications}
        return lots

    @cached_property
    def _lots(self) -> set[str]:
        """The lots whose order, record and decisions the bundle holds."""
        kept = {lot for lot, action in self._actions.items() if action not in _QUOTING}
        kept |= self._evidence_lots
        kept |= {_lot_of(raw.decision) for c in self._cells for raw in c.citations.values()}
        waiting = list(kept)
        while waiting:
            lot = waiting.pop()
            named = (self.ledger.order(lot).decision, *self.ledger.record(lot).acknowledged)
            more = {_lot_of(name) for name in named if name} & self._actions.keys() - kept
            kept |= more
            waiting += more
        return kept

    @cached_property
    def _whole_lots(self) -> set[str]:
        """The lots whose evidence is published whole."""
        return {
            lot
            for lot in self._evidence_lots
            # A model that rules on a candidate table is shown every row of it.
            if (self._actions[lot] != "cite" or self.ledger.record(lot).execution)
            and not any(
                self._names_withheld(layout.lot(lot, name))
                for name in self.ledger.record(lot).files
                if name.endswith(".json")
            )
        }

    @cached_property
    def _own_code(self) -> set[str]:
        """The lots whose notebooks are run again, since no primitive made their measurements."""
        return {c.lot for c in self._cells if any(not call.primitive for call in c.calls.values())}

    @cached_property
    def _outline_paths(self) -> set[str]:
        """The outlines to publish: none that was undone, or whose city was removed."""
        cities = map(layout.register_city, self.ledger.tree.list(layout.ENVELOPES))
        used = [one for city in cities if city for one in self.ledger.envelopes(city)]
        for path in (layout.lot(lot, layout.BRIEF) for lot in self._own_code):
            used += parse(MethodBrief, self.ledger.file(path), path).envelopes.values()
        return {envelope.path for envelope in used}

    @cached_property
    def _pinned(self) -> set[str]:
        """The pinned files that cells name, and the windows of methods that are run again."""
        paths = {layout.parent(source) for source in self.sources}
        paths |= {path for cell in self._cells for path in check_bundle.pinned_for(cell.plain())}
        for path in (layout.lot(lot, layout.RESULT) for lot in self._own_code):
            cuts = parse(MethodResult, self.ledger.file(path), path).cuts
            paths |= {layout.pinned(cut.window.sha256, cut.window.suffix) for cut in cuts}
        return paths

    @cached_property
    def _left_out_paths(self) -> set[str]:
        return {layout.parent(source) for source in self.left_out}

    def _holds_pinned(self, path: str) -> bool:
        if path in self._pinned:
            return True
        # Definitions, methods and earlier values are small, and say how the study came to be.
        is_record = path.endswith((".json", ".ipynb")) and path not in self._left_out_paths
        return is_record and not self._names_withheld(path)

    def _fiche(self, fiche: Fiche) -> Fiche:
        if fiche.quotes:
            withheld = fiche.source in self._withheld_documents
            return private.figure_stand_in(fiche) if withheld else fiche
        return fiche if fiche.url or fiche.withheld else fiche.replace(text=NOTE)

    def _question(self, question: Question) -> Question:
        if _lot_of(question.id) in self._whole_lots:
            return question
        fiches = tuple(map(self._fiche, question.fiches))
        same = fiches == question.fiches
        return question if same else question.replace(context=(NOTE,), fiches=fiches)

    def _decision(self, decision: Decision) -> Decision:
        question, reason = self._question(decision.question), decision.reason
        on_a_table = question.fiches or any(scope.kind == "cite" for scope in question.scopes)
        if decision.role == "arbiter" and on_a_table and self._withheld_documents:
            reason = NOTE
        return decision.replace(question=question, question_sha256=question.digest(), reason=reason)

    def _hunt_result(self, lot: str, hunted: HuntResult) -> HuntResult:
        dismissals = []
        for dismissal in hunted.dismissals:
            visits = ledger.trail(self.ledger, dismissal.city, dismissal.indicator).every
            may_quote = any(visit.source in self._withheld_documents for visit in visits)
            dismissals.append(dismissal.replace(what=NOTE) if may_quote else dismissal)
        if lot in self._whole_lots:
            return hunted.replace(dismissals=dismissals)
        return hunted.replace(
            fiches=[*map(self._fiche, hunted.fiches)], dismissals=dismissals, notes=()
        )

    def _lot_file(self, lot: str, name: str, data: bytes) -> bytes | None:
        if name in (layout.ORDER, layout.RECORD):
            return data if lot in self._lots else None
        if name == layout.HUNT_RESULT and lot in self._evidence_lots:
            return self._hunt_result(lot, parse(HuntResult, data, name)).to_bytes()
        if lot in self._whole_lots or (
            lot in self._evidence_lots and self._actions[lot] == "measure"
        ):
            return data
        if name == layout.NOTEBOOK and lot in self._citing_lots:
            return private.notebook_stand_in(data, NOTE)
        return None

    def _published(self, path: str, data: bytes) -> bytes | None:
        """The bytes to publish for a file: its own, a stand-in's, or None to leave it out."""
        name = PurePosixPath(path).stem
        if path.startswith(f"{layout.PINNED}/"):
            return data if self._holds_pinned(path) else None
        if path.startswith(f"{layout.LOTS}/"):
            lot, _, name = path.removeprefix(f"{layout.LOTS}/").partition("/")
            return self._lot_file(lot, name, data)
        if path.startswith(f"{layout.ENVELOPES}/") and not layout.register_city(path):
            return data if path in self._outline_paths else None
        if not path.startswith((f"{layout.QUESTIONS}/", f"{layout.DECISIONS}/")):
            return data
        if _lot_of(name) not in self._lots:
            return None
        if path == layout.question(name):
            return self._question(parse(Question, data, path)).to_bytes()
        return self._decision(parse(Decision, data, path)).to_bytes()

    def files(self) -> Iterator[tuple[str, bytes | None, str | None]]:
        """Each path, the bytes to publish there if any, and its hash unless it is held whole."""
        for path in (path for part in layout.LEDGER for path in self.ledger.tree.list(part)):
            data = self.ledger.file(path)
            published = self._published(path, data)
            yield path, published, None if published == data else sha256(data)
        for source in self.left_out:
            if not source.in_git:
                yield layout.parent(source), None, source.sha256

    def people(self) -> list[str]:
        """The personal names and contact addresses that the published records state."""
        names = {entry.by for entry in self.ledger.journal}
        names |= {name for cell in self._cells for name in _attesters(cell)}
        for lot in self._whole_lots:
            brief = self.ledger.optional(HuntBrief, layout.lot(lot, layout.HUNT_BRIEF))
            names |= {brief.settings.contact} if brief else set()
        for path in (layout.pinned(old.cell) for cell in self._cells for old in cell.earlier):
            if self._holds_pinned(path):
                names |= _attesters(parse(Cell, self.ledger.file(path), path))
        return sorted(names - {""})


METADATA = "ro-crate-metadata.json"
SCRIPT = "check_bundle.py"
NO_LICENCE = "No licence is granted for the compilation. Each source keeps its own."
_MEDIA = {
    ".csv": "text/csv",
    ".geojson": "application/geo+json",
    ".gz": "application/gzip",
    ".html": "text/html",
    ".ipynb": "application/x-ipynb+json",
    ".json": "application/json",
    ".md": "text/markdown",
    ".pdf": "application/pdf",
    ".py": "text/x-python",
    ".tif": "image/tiff",
    ".yaml": "application/yaml",
}
_README = """# {title}

The cells of a TerriScan study, with the bytes that they were worked out from. {by} published it
on {day}, from commit `{commit}`, under charter {charter}.

## Check it

With Python 3.10 or later and nothing else, check every hash and work out every formula again:

    python check_bundle.py

With TerriScan installed, also measure every raw value again from its pinned window and check every
citation in its document. It needs no network:

    terriscan bundle --check .

Compare the SHA-256 of `SHA256SUMS` with the one that the author cites. That one hash covers the
whole bundle.

## What is here

| Path | Holds |
|---|---|
| `matrix.csv` | A row for every city and indicator. An empty value is a gap, never a zero. |
| `sources.bib` | The sources that the cells rest on. |
| `outputs/cells/` | Each cell's formula, raw values, sources, perimeter and failed tries. |
| `outputs/pinned/` | Windows, documents, definitions and method notebooks, named by hash. |
| `outputs/lots/` | Each lot's order, verdicts and executed notebook. |
| `outputs/adopted/` | The registry, panel and charter. |
| `outputs/decisions/`, `outputs/journal.jsonl` | Who decided what, and when. |
| `envelopes/` | Every version of each city's perimeter. |
| `withheld.json` | The hash of each file that is left out, or is here without its quotations. |

Large sources are described in `outputs/sources.json`, and only their windows are here. No cell
rests on a withheld file.

Licence: {licence}
{notices}"""


def _source(source: Source) -> dict[str, Any]:
    stated = {
        "url": source.url,
        "license": source.licence,
        "temporalCoverage": str(source.year or ""),
    }
    return {
        "@id": f"#source-{source.key}",
        "@type": "CreativeWork",
        "name": source.title,
        "alternateName": source.file,
        "creditText": source.notice or source.producer,
        "sha256": source.sha256,
    } | {name: text for name, text in stated.items() if text}


def _origins(matrix: Matrix, sources: list[Source]) -> dict[str, list[dict[str, str]]]:
    """The sources that each cell, envelope, window and pinned document is based on."""
    keys = {layout.parent(source): {source.key} for source in sources}
    for envelope in (one for code in matrix.cities for one in matrix.ledger.envelopes(code)):
        if envelope.credit:
            keys[envelope.path] = {tables.as_source(envelope.credit).key}
    for cell in matrix.ledger.every_year():
        credit = tables.outline_of(matrix.ledger, cell) if cell.city in matrix.cities else None
        used = [*cell.sources, *([tables.as_source(credit)] if credit else [])]
        keys.setdefault(layout.cell(cell.city, cell.indicator), set()).update(s.key for s in used)
        for window in (window for call in cell.calls.values() for window in call.all_windows):
            keys.setdefault(layout.pinned(window.sha256, window.suffix), set()).add(window.source)
    return {
        path: [{"@id": f"#source-{key}"} for key in sorted(based_on)]
        for path, based_on in keys.items()
    }


def _graph(
    matrix: Matrix,
    sources: list[Source],
    files: dict[str, tuple[str, int]],
    root: dict[str, Any],
    author: str,
) -> Iterator[dict[str, Any]]:
    """The entities of the RO-Crate. `files` gives each path's hash and its size in bytes."""
    origins = _origins(matrix, sources)
    yield {
        "@id": METADATA,
        "@type": "CreativeWork",
        "conformsTo": {"@id": "https://w3id.org/ro/crate/1.1"},
        "about": {"@id": "./"},
    }
    yield {
        "@id": "./",
        "@type": "Dataset",
        **root,
        "author": {"@id": "#author"},
        "isBasedOn": [{"@id": f"#source-{source.key}"} for source in sources],
        "hasPart": [{"@id": quote(path)} for path in files],
    }
    yield {"@id": "#author", "@type": "Person", "name": author}
    yield from map(_source, sources)
    for path, (digest, size) in files.items():
        yield {
            "@id": quote(path),
            "@type": "File",
            "name": path,
            "encodingFormat": _MEDIA.get(PurePosixPath(path).suffix, "application/octet-stream"),
            "contentSize": str(size),
            "sha256": digest,
        } | ({"isBasedOn": origins[path]} if origins.get(path) else {})


def write(
    folder: Path, selection: Selection, commit: str, decision: Decision, *, title: str, licence: str
) -> str:
    """Write a bundle into an empty folder, and return the hash of its manifest."""
    ledger, matrix, licence = selection.ledger, Matrix(selection.ledger), licence or NO_LICENCE
    files: dict[str, tuple[str, int]] = {}

    def add(path: str, data: bytes) -> None:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
        files[path] = (sha256(data), len(data))

    withheld = {}
    for path, data, digest in selection.files():
        if data is not None:
            add(path, data)
        if digest:
            withheld[path] = digest
    add(check_bundle.WITHHELD, canonical(withheld))
    fields = {"title": title, "by": decision.by, "day": decision.at[:10], "licence": licence}
    notices = dict.fromkeys(source.notice for source in selection.sources if source.notice)
    credits = (envelope.credit for envelope in selection.envelopes)
    notices |= dict.fromkeys(f"Outlines: {credit}." for credit in credits if credit)
    fields["notices"] = "".join(f"\n{notice}\n" for notice in notices)
    add(
        "README.md",
        _README.format(**fields, commit=commit, charter=ledger.charter.version).encode(),
    )
    add("matrix.csv", formats.csv(tables.table(matrix, "matrix")))
    add("sources.bib", formats.bibliography(tables.used_sources(matrix)))
    add(SCRIPT, resources.files("terriscan_lib.exports").joinpath(SCRIPT).read_bytes())
    release = metadata.version("terriscan")
    root = {
        "name": title,
        "description": f"{len(matrix.indicators)} urban indicators for {len(matrix.cities)} "
        f"cities, with the bytes behind each value. Made by TerriScan {release}.",
        "datePublished": decision.at[:10],
        "license": licence,
        "version": commit,
    }
    # Version 1.1 of the context lacks these two terms of schema.org.
    terms = {term: f"http://schema.org/{term}" for term in ("sha256", "creditText")}
    context = ["https://w3id.org/ro/crate/1.1/context", terms]
    graph = list(
        _graph(matrix, [*selection.sources, *selection.outlines], files, root, decision.by)
    )
    add(METADATA, canonical({"@context": context, "@graph": graph}))
    manifest = "".join(f"{files[path][0]}  {path}\n" for path in sorted(files)).encode()
    (folder / check_bundle.MANIFEST).write_bytes(manifest)
    return sha256(manifest)
