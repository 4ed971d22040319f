"""Rules on files: each is of its kind, in its place, has its hash and agrees with the cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePosixPath

from terriscan_lib.exports import tables
from terriscan_lib.gates.scope import Scope, Unchecked, cells, cities, files, lots, rule
from terriscan_lib.model.briefs import HuntResult, MethodBrief, MethodResult
from terriscan_lib.model.calls import ModelCall
from terriscan_lib.model.cells import Cell, CellValue, State
from terriscan_lib.model.cities import EnvelopeRegister, Panel
from terriscan_lib.model.decisions import Decision, Question
from terriscan_lib.model.indicators import Registry
from terriscan_lib.model.journal import Dossier, LotRecord, Report, Sentinels
from terriscan_lib.model.orders import Charter, Methods
from terriscan_lib.model.records import Record, sha256
from terriscan_lib.model.sources import Producers, Source, SourceRegister
from terriscan_lib.store import layout
from terriscan_lib.store.ledger import Unreadable
from terriscan_lib.store.matrix import Matrix

# Every path that the ledger may hold, with the record that it must contain.
_KINDS: dict[str, type[Record] | None] = {
    rf"{layout.CELLS}/[A-Z0-9_]+/[A-Z]+-[A-Z]+\d+\.json": Cell,
    rf"{layout.PINNED}/[0-9a-f]{{2}}/[0-9a-f]{{64}}[.a-z0-9]*": None,
    rf"{layout.LOTS}/\d+/record\.json": LotRecord,
    rf"{layout.LOTS}/\d+/brief\.json": MethodBrief,
    rf"{layout.LOTS}/\d+/result\.json": MethodResult,
    rf"{layout.LOTS}/\d+/haul\.json": HuntResult,
    rf"{layout.LOTS}/\d+/dossier\.json": Dossier,
    rf"{layout.LOTS}/\d+/report\.json": Report,
    rf"{layout.LOTS}/\d+/{layout.CALLS}/[\w.-]+\.json": ModelCall,
    rf"{layout.LOTS}/\d+/[\w.-]+": None,
    rf"{layout.TABLES}/[A-Z0-9_]+\.csv": None,
    rf"{layout.DECISIONS}/[\d-]+\.json": Decision,
    rf"{layout.QUESTIONS}/[\d-]+\.json": Question,
    rf"{layout.ENVELOPES}/[A-Z0-9_]+/register\.json": EnvelopeRegister,
    rf"{layout.ENVELOPES}/[A-Z0-9_]+/v\d+\.geojson": None,
    layout.adopted("registry"): Registry,
    layout.adopted("panel"): Panel,
    layout.adopted("charter"): Charter,
    layout.adopted("methods"): Methods,
    layout.adopted("producers"): Producers,
    layout.SOURCES: SourceRegister,
    layout.SENTINELS: Sentinels,
    rf"{layout.JOURNAL}|{layout.MARKER}|\.gitattributes": None,
}


def _pattern(path: str) -> str | None:
    return next((pattern for pattern in _KINDS if re.fullmatch(pattern, path)), None)


def kind_of(path: str) -> type[Record] | None:
    """The record that a ledger file must contain, or None for a file that is no record."""
    return _KINDS.get(_pattern(path) or "")


def _records(scope: Scope) -> Iterator[tuple[str, tuple[str, type[Record]]]]:
    kinds = ((path, kind_of(path)) for path, _ in files(scope))
    return ((path, (path, kind)) for path, kind in kinds if kind)


@rule("V5", _records)
def follows_its_schema(scope: Scope, subject: tuple[str, type[Record]]) -> Iterator[str]:
    """A record parses as its kind, and a cell lies at its own path."""
    path, kind = subject
    if key := layout.cell_key(path):
        cell = scope.ledger.cell(*key)
        if cell and (cell.city, cell.indicator) != key:
            yield f"it holds the cell {cell.key}"
    else:
        scope.ledger.optional(kind, path)


@rule("V5", lots)
def order_is_readable(scope: Scope, lot: str) -> Iterator[str]:
    """A lot's order and record parse, and carry its id."""
    if {scope.ledger.order(lot).id, scope.ledger.record(lot).lot} != {lot}:
        yield "the order or the record is another lot's"


@rule("V10", files)
def belongs_in_the_ledger(scope: Scope, path: str) -> Iterator[str]:
    """A file's path is one that the ledger may hold."""
    if _pattern(path) is None:
        yield "no such file belongs in the ledger"


@rule("V10", lambda scope: scope.interference)
def changed_only_by_lots(scope: Scope, how: str) -> Iterator[str]:
    """No ledger file was changed by hand or by a commit that is no lot."""
    yield how


@rule("V11", files)
def named_hashes_resolve(scope: Scope, path: str) -> Iterator[str]:
    """A pinned file has the hash in its name, and a register's files have theirs."""
    ledger, name = scope.ledger, PurePosixPath(path).name
    if path.startswith(f"{layout.PINNED}/"):
        ledger.checked(path, name.partition(".")[0])
    elif city := layout.register_city(path):
        for envelope in ledger.envelopes(city):
            yield from _hash_faults(scope, envelope.path, envelope.sha256)
    elif path == layout.adopted("methods"):
        for method in ledger.methods.notebooks.values():
            yield from _hash_faults(scope, layout.pinned(method.sha256, ".ipynb"), method.sha256)
    elif path == layout.SOURCES:
        # A lot adds one source; the others are checked where a cell reads them.
        for source in ledger.sources.sources[0 if scope.history else -1 :]:
            yield from _source_faults(scope, source)


@rule("V11", cells)
def cited_hashes_resolve(scope: Scope, cell: Cell) -> Iterator[str]:
    """Every definition, window, outline, cell and source that a cell names has its hash."""
    used = [raw.cell for raw in {**cell.raw, **cell.context}.values() if isinstance(raw, CellValue)]
    records = [cell.basis.definition, cell.basis.place, *used, *(old.cell for old in cell.earlier)]
    cited = {layout.pinned(digest): digest for digest in records}
    if cell.basis.method:
        cited[layout.pinned(cell.basis.method, ".ipynb")] = cell.basis.method
    attested = (quote.attestation for raw in cell.citations.values() for quote in raw.quotes)
    cited |= {layout.pinned(one.image, ".png"): one.image for one in attested if one and one.image}
    if cell.envelope:
        cited[cell.envelope.path] = cell.envelope.sha256
    for window in (one for call in cell.calls.values() for one in call.all_windows):
        cited[layout.pinned(window.sha256, window.suffix)] = window.sha256
    for path, digest in cited.items():
        yield from _hash_faults(scope, path, digest)
    for source in cell.sources:
        yield from _source_faults(scope, source)


@rule("V11", lots)
def evidence_resolves(scope: Scope, lot: str) -> Iterator[str]:
    """Every file that a lot's record lists has its hash."""
    for name, digest in scope.ledger.record(lot).files.items():
        yield from _hash_faults(scope, layout.lot(lot, name), digest)


def _hash_faults(scope: Scope, path: str, digest: str) -> Iterator[str]:
    """A problem if the ledger file is missing or has another hash than `digest`."""

    def actual() -> str | None:
        data = scope.ledger.tree.read(path)
        return None if data is None else sha256(data)

    found = scope.once(("hash", path), actual)
    # What a bundle may not withhold is checked with its manifest.
    if digest not in (found, scope.ledger.withheld.get(path)):
        problem = f"its bytes have the hash {found}, not {digest}" if found else "it is missing"
        yield str(Unreadable(path, problem))


def _source_faults(scope: Scope, source: Source) -> Iterator[str]:
    """The problems of a source's whole file. A large one that this copy lacks is unchecked."""
    path = scope.root / layout.parent(source)
    if scope.ledger.withheld.get(layout.parent(source)) == source.sha256:
        return
    if source.in_git:
        problems = _hash_faults(scope, layout.parent(source), source.sha256)
        yield from (f"{problem} ({source.file})" for problem in problems)
        stored = layout.parent(source)
        if scope.once(("size", stored), lambda: len(scope.ledger.file(stored))) != source.size:
            yield f"{stored} ({source.file}) does not have the size that is registered"
    elif not path.is_file():
        yield Unchecked(f"{source.file} is not in this copy, so it was not re-checked")
    elif scope.once(path, lambda: layout.file_hash(path)) != source.sha256:
        yield f"{layout.parent(source)} ({source.file}) has changed since it was pinned"


def counted_in_table(matrix: Matrix, city: str) -> Counter[str]:
    """A city's states, read from its table's text and not from its cells."""
    text = (matrix.ledger.tree.read(layout.table(city)) or b"").decode(errors="replace")
    rows = [row for row in csv.reader(io.StringIO(text)) if len(row) > 2]
    counts = Counter(row[2] for row in rows if row[0] == city and row[1] in matrix.indicators)
    counts[State.A_FAIRE] += len(matrix.indicators) - counts.total()
    return +counts


@rule("V1", cities)
def counts_agree(scope: Scope, city: str) -> Iterator[str]:
    """A city's cells and its stored table count the same number in each state."""
    if city in scope.matrix.cities:
        states = Counter(
            cell.state if cell else State.A_FAIRE for *_, cell in scope.matrix.walk(city)
        )
        ledger = {str(state): count for state, count in sorted(states.items())}
        table = {str(state): n for state, n in sorted(counted_in_table(scope.matrix, city).items())}
        if ledger != table:
            yield f"the cells count {ledger}, and the table {table}"


@rule("V8", cities)
def table_regenerates(scope: Scope, city: str) -> Iterator[str]:
    """A city's stored table is, byte for byte, the one that its cells give."""
    stored = scope.ledger.tree.read(layout.table(city)) or tables.city_table(())
    if stored != tables.city_table(scope.ledger.cells(city)):
        yield f"it is not the table that the cells of {city} give"
