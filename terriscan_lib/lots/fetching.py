"""Downloading the datasets that the panel lacks, and pinning them."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from terriscan_lib.fetch import datasets
from terriscan_lib.fetch.datasets import Barrier, Download, Fetched, Line, Sea, Size
from terriscan_lib.gates.recalculation import towns_of
from terriscan_lib.lots import commands, intake
from terriscan_lib.measure import borders
from terriscan_lib.measure.primitives import Site
from terriscan_lib.model.catalogue import Catalogue
from terriscan_lib.model.cells import State
from terriscan_lib.model.cities import City
from terriscan_lib.model.errors import BadInput
from terriscan_lib.store import drafts, layout
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.store.writer import Progress, Writer

DOWNLOADS = f"{layout.STATE}/downloads"


def _neighbours(ledger: Ledger, city: City) -> list[str]:
    """The other countries that a city's envelope may reach into."""
    if (envelope := ledger.envelope(city.code)) is None:
        return []
    site = Site(city.place(), ledger.checked(envelope.path, envelope.sha256), towns_of(ledger))
    towns = borders.foreign_towns(site)
    declared = (one.code for cell in ledger.cells(city.code) for one in cell.limitations)
    if borders.CODE in declared:
        # A grid has shown a border that the towns alone did not.
        near = borders.towns_near(site, site.outline, borders.SURVEY_REACH_KM)
        towns += [town for town, _ in near if town.country != city.country][:1]
    return sorted({town.country for town in towns})


def plan(
    matrix: Matrix, root: Path, cities: Iterable[str], keys: Sequence[str], line: Line
) -> list[Download]:
    ledger, places, neighbours = matrix.ledger, [], {}
    for city in [ledger.panel.find(name) for name in cities] or ledger.panel.cities:
        envelope = ledger.envelope(city.code)
        places.append((city.place(), envelope.bounds if envelope else (city.lon, city.lat) * 2))
        neighbours[city.code] = _neighbours(ledger, city)
    catalogue = drafts.read(Catalogue, root, drafts.CATALOGUE)
    wanted = datasets.plan(catalogue, places, datasets=keys, neighbours=neighbours)
    # A clone has the register without the large files.
    held = [one for one in ledger.sources.active if (root / layout.parent(one)).exists()]
    return datasets.resolve(line, wanted, held)


def size_in_words(size: Size | Sea | Barrier) -> str:
    if not isinstance(size, Size):
        return "all sea" if isinstance(size, Sea) else f"barrier: {size.reason}"
    if size.bytes is None:
        return "size unknown"
    return f"{'about ' * size.estimated}{size.bytes / 1e6:,.1f} MB"


def _reporter(name: str, progress: Progress) -> Callable[[int, int | None], None]:
    told = 0

    def report(done: int, total: int | None) -> None:
        nonlocal told
        if done - told >= max((total or 0) / 10, 5e6):
            told = done
            progress(
                f"  {name}: {done / 1e6:,.0f}" + (f" of {total / 1e6:,.0f} MB" if total else " MB")
            )

    return report


def download(writer: Writer, item: Download, line: Line) -> Fetched | Sea | Barrier:
    """Fetch one file and pin it. A file that arrives unusable is a barrier too."""
    writer.progress(f"Downloading {item.url}")
    got = datasets.download(
        item, writer.root / DOWNLOADS, _reporter(item.file, writer.progress), line=line
    )
    if isinstance(got, Fetched):
        try:
            source = intake.describe(
                writer.root, got.path, {**got.fields, "url": got.url, "retrieved": got.date}
            )
        except BadInput as error:
            return Barrier(
                url=got.url, kind="bad_reply", reason=str(error).removeprefix(f"{got.path}: ")
            )
        with writer.turn(scan=False):
            intake.add(writer, got.path, source)
        got.path.unlink()
    return got


def record_barriers(writer: Writer, blocked: Sequence[tuple[Download, Barrier]]) -> None:
    """Leave each barrier on the cells that wait for its dataset."""
    matrix = Matrix(writer.ledger)
    met: dict[tuple[str, str], list[str]] = {}
    for item, barrier in blocked:
        needing = [
            code for code, entry in matrix.indicators.items() if item.fields["role"] in entry.needs
        ]
        for key in ((city, code) for city in item.cities for code in needing):
            cell = matrix.cell(*key)
            known = cell and cell.tries and str(barrier) in cell.tries[-1].barriers
            if not known and (cell is None or cell.state is State.NFE):
                met.setdefault(key, []).append(str(barrier))
    if met:
        cells = {city: tuple(code for c, code in met if c == city) for city, _ in met}
        summary = f"Record {len(blocked)} downloads that met a barrier"
        candidate = commands.begin(writer, "fetch", summary, cells=cells)
        for key, barriers in met.items():
            reason = "a dataset could not be downloaded"
            lead = "run `terriscan fetch` again, or download it by hand for `terriscan source add`"
            candidate.fail(
                *key, outcome="unfetched", reason=reason, barriers=tuple(barriers), leads=(lead,)
            )
        commands.apply(writer, candidate)
