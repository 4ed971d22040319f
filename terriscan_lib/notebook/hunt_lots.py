"""A hunt notebook as a lot: its brief, and filing what it brings back.

A hunt gives no cell a value. It records its tries, and puts candidate figures and leads in the
inbox.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any

from terriscan_lib.exports import offers
from terriscan_lib.exports.receipts import quote_line
from terriscan_lib.gates import citing
from terriscan_lib.gates.candidates import cited_raws
from terriscan_lib.lots import cited_values, decisions, model_roles, offered_values, withholding
from terriscan_lib.lots.candidate import Candidate
from terriscan_lib.model.briefs import HuntBrief, HuntResult
from terriscan_lib.model.decisions import QuestionDetails
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.fiches import Fiche, Settings
from terriscan_lib.model.indicators import HUNT
from terriscan_lib.model.journal import LotRecord
from terriscan_lib.model.offers import Offer
from terriscan_lib.model.orders import Targets, pairs
from terriscan_lib.model.records import sha256
from terriscan_lib.model.sources import Source
from terriscan_lib.notebook import context, execution, sealing
from terriscan_lib.notebook.execution import Defect, Job, Run
from terriscan_lib.store import drafts, history, layout, private, starter
from terriscan_lib.store.git import Git
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.store.writer import Writer

MAX_CANDIDATES = 5
# A table with fewer cells than this shares a question with the rest of its document.
OWN_QUESTION = 4
UNCLOSED = ("A_FAIRE", "NFE", "EN_ATTENTE_G2", "stale")


def selection(
    matrix: Matrix, cities: Iterable[str], indicators: Iterable[str]
) -> tuple[list[str], list[str]]:
    """Return the codes of the cities and indicators named, or else of all that are hunted."""
    named = [cited_values.cited_indicator(matrix.ledger, name) for name in indicators]
    codes = [entry.code for entry in named or matrix.indicators.values() if entry.method == HUNT]
    return [matrix.ledger.panel.find(name).code for name in cities] or list(matrix.cities), codes


def targets(matrix: Matrix, cities: Iterable[str], codes: Iterable[str]) -> Targets:
    """Return those of these cells that are not closed."""
    wanted = [code for code in codes if code in matrix.indicators]
    cells = {
        city: tuple(code for code in wanted if matrix.standing(city, code) in UNCLOSED)
        for city in cities
        if city in matrix.cities
    }
    return {city: codes for city, codes in cells.items() if codes}


def filled(
    matrix: Matrix, cities: Iterable[str], codes: Sequence[str]
) -> dict[str, dict[str, tuple[int, ...]]]:
    """Return those of these cells that have all their figures, with the years not to offer.

    Those are the years that a cell has, and any that a person took out of it.
    """
    found: dict[str, dict[str, tuple[int, ...]]] = {}
    for city, code in product(cities, codes):
        cell = matrix.cell(city, code)
        if not (cell and cell.year and cell.citations) or matrix.stale(cell):
            continue
        if cell.state.has_value or {*cited_raws(matrix.indicators[code])} <= cell.raw.keys():
            years = {one.year for one in cell.every_year} | {one.year for one in cell.earlier}
            found.setdefault(city, {})[code] = tuple(sorted(filter(None, years)))
    return found


def documents(ledger: Ledger, root: Path) -> tuple[list[Source], list[Source]]:
    """Return the study's documents that this copy holds, and those outside git that it lacks."""
    every = [source for source in ledger.sources.active if source.kind.is_cited]
    lacking = [s for s in every if not (s.in_git or (root / layout.parent(s)).is_file())]
    return [source for source in every if source not in lacking], lacking


def brief(matrix: Matrix, root: Path, cells: Targets, **fields: Any) -> HuntBrief:
    """Return the brief of a hunt for these cells. `fields` replace its defaults."""
    ledger, held = matrix.ledger, fields.get("filled", {})
    codes = {code for own in (*cells.values(), *held.values()) for code in own}
    cities = [matrix.cities[city] for city in {**cells, **held}]
    serving = dict.fromkeys(one for city in cities for one in ledger.producers.serving(city))
    defaults = {
        "targets": cells,
        "cities": cities,
        "indicators": [entry for code, entry in matrix.indicators.items() if code in codes],
        "documents": documents(ledger, root)[0],
        "producers": ledger.producers.replace(producers=tuple(serving)),
        "charter": ledger.charter,
        "sizes": {
            c: n for c, n in offered_values.known_sizes(matrix).items() if c in {*cells, *held}
        },
        "settled": ledger.settled,
        "settings": drafts.read(Settings, root, drafts.SETTINGS),
    }
    given = HuntBrief.checked(defaults | fields, "The hunt")
    if given.model and "hunter" not in given.settings.models:
        raise BadInput(f"{drafts.SETTINGS} names no model for the hunter")
    return given


def brief_for_exploring(root: Path) -> HuntBrief:
    """Return the brief of a notebook that a person runs: every hunted cell that is not closed."""
    matrix = Matrix(history.open_ledger(Git(root)))
    return brief(matrix, root, targets(matrix, *selection(matrix, (), ())))


def job(
    root: Path, name: str, given: HuntBrief, files: Mapping[str, bytes], lot: str, timeout_s: int
) -> Job:
    """Return the job that runs a hunt notebook. `files` are documents new to the study, by hash."""
    path = f"notebooks/hunts/{name}.ipynb"
    hunter = given.settings.models.get("hunter") if given.go and given.go.model else None
    return Job(
        root,
        path,
        starter.notebook(root, path, context.PARAMETERS),
        {"order": lot, "run_folder": "."},
        timeout_s,
        given,
        files={f"{layout.SNAPSHOTS}/{digest}": data for digest, data in files.items()},
        models=[hunter] if hunter else [],
    )


def read_result(run: Run) -> HuntResult:
    """Return a hunt notebook's result record. Raises Defect unless it is this run's own."""
    result = run.result(HuntResult)
    if result.parameters != {"order": run.job.parameters["order"]} or result.dismissals:
        raise Defect("the notebook's result record is not that of this hunt")
    return result


def _asked_before(candidate: Candidate, root: Path) -> set[tuple[str, str, str, str]]:
    """Return the cell, raw value and short name of each candidate that was put to a person."""
    # The rows of an open question that this copy lacks are found again.
    asked = (q for q, answer in candidate.before.questions if answer or not private.lacks(root, q))
    seen = set()
    for question in asked:
        void, rows = candidate.before.void(question), enumerate(question.fiches, 1)
        seen |= {(*one.cell, one.raw, one.item) for n, one in rows if one.item and n not in void}
    return seen


def _waiting_or_rejected(candidate: Candidate, root: Path) -> set[tuple[str, str, str]]:
    """Return the cell and short name of each figure, of any year, that waits or was turned down."""
    ledger, found = candidate.before, set()
    for question, answer in ledger.questions:
        if question.kind == "candidates":
            waiting = () if answer or private.lacks(root, question) else ledger.pending(question)
            for number, fiche in enumerate(question.fiches, 1):
                cell = ledger.cell(*fiche.cell)
                if number in waiting or (cell and any(fiche.item in t.items for t in cell.tries)):
                    found |= {(*fiche.cell, part) for part in (*fiche.parts, *fiche.other_parts)}
    return found


def _grids(
    candidate: Candidate, root: Path, fiches: list[Fiche], given: HuntBrief
) -> list[list[Fiche]]:
    """Return the new offers, grouped into questions. In each, every cell's best comes first.

    All of a cell's offers go with its best one, so a table that only repeats cells asks nothing.
    """
    seen, sources = _asked_before(candidate, root), candidate.view().sources.by_key
    settled = _waiting_or_rejected(candidate, root) if given.filled else set()
    rankings: dict[tuple[str, str], dict[object, list[tuple[Offer, Fiche]]]] = {}
    for fiche in fiches:
        assert fiche.offer
        if any(
            quote.source != fiche.source or fiche.source not in sources for quote in fiche.quotes
        ):
            raise Defect(f"an offer quotes {fiche.source}, and is not of one pinned document")
        held = candidate.matrix.cell(*fiche.cell)
        has_them = held and fiche.offer.raw.keys() <= held.raw.keys()
        key, (city, code) = (*fiche.cell, fiche.raw, fiche.item), fiche.cell
        if held and code in given.filled.get(city, ()):
            # An offer that was passed over for another year's is put again.
            parts = {(city, code, part) for part in fiche.parts}
            if parts <= settled or not fiche.year or held.of_year(fiche.year):
                continue
            settled |= parts
        elif key in seen or (has_them and not candidate.matrix.stale(held)):
            continue
        seen.add(key)
        own = rankings.setdefault(fiche.cell, {}).setdefault((fiche.source, fiche.by), [])
        own.append((fiche.offer, fiche))
    tables: dict[tuple[str, int | None], list[list[Fiche]]] = {}
    for lists in rankings.values():
        ranked = offers.merged(lists.values())[:MAX_CANDIDATES]
        best = ranked[0].offer
        assert best
        tables.setdefault((best.source, best.table), []).append(ranked)
    grouped: dict[tuple[str, int | None], list[list[Fiche]]] = {}
    for (source, table), cells in sorted(tables.items(), key=lambda one: -len(one[1])):
        group = source, table if len(cells) >= OWN_QUESTION else None
        grouped.setdefault(group, []).extend(sorted(cells, key=lambda own: own[0].cell[1]))
    return [
        [*(own[0] for own in cells), *(fiche for own in cells for fiche in own[1:])]
        for cells in grouped.values()
    ]


def _ask(
    candidate: Candidate, root: Path, details: QuestionDetails, text: str, recommendation: str
) -> None:
    """Put candidates to a person. Those of a document outside git are kept outside it too."""
    sources = (candidate.view().sources.by_key[key] for key in {f.source for f in details.fiches})
    outside = sorted(f"{s.file} (sha256 {s.sha256[:12]})" for s in sources if not s.in_git)
    withheld = private.keep(root, details.to_bytes()) if outside else None
    if withheld:
        if any(one.withheld == withheld for one in candidate.before.open_questions):
            return
        where = (
            f"The rows quote {', '.join(outside)}, and are kept outside git. To see them "
            "in a copy that lacks them, get those files and run "
            "`terriscan hunt FOLDER --producer NAME` on them there."
        )
        rows = tuple(map(private.figure_stand_in, details.fiches))
        details = QuestionDetails(context=(*details.context[:1], where), fiches=rows)
    candidate.ask(
        kind="candidates",
        text=text,
        options=("accept", "reject"),
        recommendation=recommendation,
        scopes=(),
        withheld=withheld,
        **dict(details),
    )
    reason = f"candidate figures wait in question {candidate.questions[-1].id}"
    for key in dict.fromkeys(fiche.cell for fiche in details.fiches):
        candidate.fail(*key, outcome="candidates", reason=reason)


def _ask_about_grid(candidate: Candidate, root: Path, fiches: list[Fiche]) -> None:
    """Ask whether a table's offers, or the scattered ones of a document, are right."""
    best = [*{fiche.cell: fiche.offer for fiche in reversed(fiches) if fiche.offer}.values()]
    file = candidate.view().sources.by_key[fiches[0].source].file
    table, *others = {offer.table for offer in best}
    where = f"table {table} of {file}" if table and not others else file
    names = sorted({candidate.matrix.indicators[offer.indicator].name for offer in best})
    cities = sorted({candidate.matrix.cities[offer.city].name for offer in best})
    what = " and ".join(names) if len(names) < 3 else f"{len(names)} indicators"
    whose = " and ".join(cities) if len(cities) < 3 else f"{len(cities)} cities"
    _ask(
        candidate,
        root,
        QuestionDetails(context=(), fiches=tuple(fiches)),
        f"Does {where} give {what} for {whose}?",
        "Read what each figure is said to count, and its year and tier. Accept or reject all of "
        "it, or a part with --city, --indicator or --choose N.",
    )


def _candidate_tables(
    candidate: Candidate, root: Path, fiches: list[Fiche]
) -> dict[tuple[str, str, str], list[Fiche]]:
    """Return the single figures to put to a person, by city, indicator and raw value.

    Each is checked again outside the kernel, and those asked about before are left out.
    """
    ledger, seen, opened = candidate.view(), _asked_before(candidate, root), {}
    tables: dict[tuple[str, str, str], list[Fiche]] = {}
    for fiche in fiches:
        if fiche.quote is None:
            raise Defect("a VALUE fiche has no quote")
        key = (*pairs(fiche.cells)[0], fiche.raw)
        source = ledger.sources.by_key.get(fiche.quote.source)
        if source is None:
            raise Defect(f"a fiche quotes {fiche.quote.source}, which is not pinned")
        if source.key not in opened:
            opened[source.key] = cited_values.open_source(root, ledger, source)
        named = set(fiche.quote.names) <= set(candidate.matrix.cities[key[0]].spellings)
        judged = citing.judged(opened[source.key], fiche) if named else None
        if judged and (*key, judged.item) not in seen:
            seen.add((*key, judged.item))
            tables.setdefault(key, []).append(judged)
    return tables


def _ask_to_map(
    candidate: Candidate, root: Path, city: str, code: str, raw: str, fiches: list[Fiche]
) -> None:
    """Ask which of these figures, if any, is one raw value of one cell."""
    entry, sources = candidate.matrix.indicators[code], candidate.view().sources.by_key
    shown = sorted(fiches, key=lambda one: (bool(one.doubts), -one.score))
    shown = shown[:MAX_CANDIDATES]
    place, lines = candidate.matrix.cities[city], []
    for number, fiche in enumerate(shown, 1):
        assert fiche.quote
        source = sources[fiche.quote.source]
        lines.append(f"{number}. {source.file}: {quote_line(fiche.quote)}")
        lines += [f"   {fiche.text}"] if fiche.text else []
        lines += [f"   Not established: {doubt}" for doubt in fiche.doubts]
        lines += [f"   For the tier: {question}" for question in fiche.tier_questions[:2]]
    if more := len(fiches) - len(shown):
        lines.append(f"Weaker candidates left out: {more}. The next hunt offers them.")
    spec = entry.raw[raw]
    _ask(
        candidate,
        root,
        QuestionDetails(context=(entry.definition, *lines), fiches=tuple(shown)),
        f"Which figure, if any, is {spec.about or entry.label} ({spec.unit}) for "
        f"{entry.name} in {candidate.matrix.cities[city].name}?",
        "Read the row and headers. Accept with --choose N and the --tier that the figure really "
        f"covers; {entry.name} admits {', '.join(place.admitted(entry.tiers))}.",
    )


def _ask_to_follow(candidate: Candidate, root: Path, lead: Fiche, whole: Fiche) -> None:
    """Put a lead in the inbox, unless it is there. `whole` is the lead with nothing withheld."""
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
            recommendation="Give what you get to `terriscan hunt FILE --producer NAME` or "
            "`terriscan absence consult CITY INDICATOR FILE`, "
            "then accept. Reject a lead that leads nowhere.",
            scopes=(),
            fiches=(lead,),
            withheld=withheld,
        )


def _record_tries(candidate: Candidate, fiches: list[Fiche]) -> None:
    """Record one try for each cell, which holds everything that this hunt met for it."""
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


def _keep_documents(candidate: Candidate, run: Run, read: list[Source], result: HuntResult) -> None:
    """Register what the hunt read. Only pages from the web and consultations enter git."""
    root, consulted = run.job.root, {visit.source for visit in result.consultations}
    for source in read:
        data = run.read(f"{layout.SNAPSHOTS}/{source.sha256}")
        if data is None:
            if source.in_git or source.key not in consulted:
                continue
            data = private.document_bytes(root, source)
        if source.in_git or source.key in consulted:
            candidate.register({source: data})
        else:
            layout.write_atomically(root / layout.parent(source), data)
            candidate.describe([source])


def _as_committed(
    candidate: Candidate, root: Path, result: HuntResult, given: HuntBrief
) -> HuntResult:
    """Return the result, fiche for fiche, without the words of documents that are outside git."""
    if candidate.private:
        fiches = [withholding.fiche(root, fiche, given.documents) for fiche in result.fiches]
        return result.replace(
            fiches=fiches, notes=[withholding.pointer(root, result.to_bytes(), ".json")]
        )
    if (root / layout.PRIVATE_CALLS).exists():
        # A reply may have been replayed from outside git, where no validator can read it.
        fiches = [
            private.figure_stand_in(f) if f.by.startswith("model ") else f for f in result.fiches
        ]
        return result.replace(fiches=fiches)
    return result


def _file_result(candidate: Candidate, run: Run, given: HuntBrief) -> HuntResult:
    """Add a finished hunt's documents, tries and questions to its candidate."""
    root, result = run.job.root, read_result(run)
    ordered = set(pairs(candidate.order.cells))
    if any(key not in ordered for fiche in result.fiches for key in pairs(fiche.cells)):
        raise Defect("the notebook files a fiche for a cell that was not ordered")
    _keep_documents(candidate, run, [*given.documents, *result.sources], result)
    values = [fiche for fiche in result.fiches if fiche.kind == "VALUE"]
    tables = _candidate_tables(candidate, root, [one for one in values if not one.offer])
    grids = _grids(candidate, root, [one for one in values if one.offer], given)
    public = _as_committed(candidate, root, result, given)
    _record_tries(candidate, [fiche for fiche in public.fiches if fiche.kind != "VALUE"])
    for fiches in grids:
        _ask_about_grid(candidate, root, fiches)
    for key, fiches in tables.items():
        _ask_to_map(candidate, root, *key, fiches)
    for lead, whole in zip(public.fiches, result.fiches, strict=True):
        if lead.kind == "LEAD":
            _ask_to_follow(candidate, root, lead, whole)
    # Code may have read a row otherwise than the notebook did.
    rows = (row for question in candidate.questions for row in question.fiches if row.withheld)
    public = public.replace(fiches=(*public.fiches, *(r for r in rows if r not in public.fiches)))
    candidate.evidence[layout.HUNT_RESULT] = public.to_bytes()
    return result


def run(
    writer: Writer, name: str, given: HuntBrief, files: Mapping[str, bytes], go_key: str = ""
) -> tuple[LotRecord, HuntResult]:
    """Run one hunt as one lot, and return its record with the notebook's whole result.

    `files` are documents new to the study, by hash, and `go_key` is the work key of a live hunt's
    GO. The study is not locked while the notebook runs.
    """
    root, cells = writer.root, given.cells
    if name == "web_hunt":
        # It reads only the web, so its evidence can be committed whole.
        given = given.replace(documents=[source for source in given.documents if source.in_git])
    with writer.turn() as ledger:
        timeout_s = ledger.charter.lot_timeout_s
        hunt = job(root, name, given, files, writer.next_serial(reserve=False), timeout_s)
        begun = decisions.begin(
            writer,
            "hunt",
            given.title(name),
            files=[layout.SOURCES],
            cells=cells,
            subject={"source": sha256(hunt.source), "go": go_key or None},
            timeout_s=timeout_s,
        )
    if go_key:
        decisions.spend_go(begun, go_key)
    begun.private = not all(source.in_git for source in given.documents)
    writer.progress(f"Lot {begun.order.id} running: {begun.order.summary}")
    result = HuntResult()

    def take_result(candidate: Candidate, finished: Run) -> None:
        nonlocal result
        result = _file_result(candidate, finished, given)

    with execution.executed(hunt) as done, writer.turn(scan=False):
        if given.go and given.go.night:
            made = (call for call in model_roles.spooled(root, given.go) if call.role == "hunter")
            begun.evidence |= model_roles.unfiled(root, made)
        record = sealing.seal(writer, begun, done, take_result)
    return record, result
