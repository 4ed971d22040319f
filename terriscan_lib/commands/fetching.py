"""`fetch`: downloading and pinning the open datasets that the cities lack."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Annotated, Any

from terriscan_lib.commands.options import (
    Names,
    OnlyCities,
    Option,
    command,
    many,
)
from terriscan_lib.commands.sources import add, describe
from terriscan_lib.commands.study_folder import StudyFolder
from terriscan_lib.exports.replies import Reply, listed
from terriscan_lib.model.cells import State
from terriscan_lib.model.cities import City
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.fiches import Barrier
from terriscan_lib.model.sources import Catalogue
from terriscan_lib.store import drafts, layout
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.store.writer import Progress, Writer

if TYPE_CHECKING:
    from terriscan_lib.fetch.datasets import Download, Fetched, Sea, Size
    from terriscan_lib.fetch.downloads import Connection

DOWNLOADS = f"{layout.STATE}/downloads"


@command("fetch")
def fetch(
    study: StudyFolder,
    *,
    dry_run: Annotated[bool, Option("Only list the files and their sizes.")] = False,
    city: OnlyCities = (),
    dataset: Annotated[Names, Option("Only this dataset of data/catalogue.yaml.", "KEY")] = (),
) -> Reply:
    """Download and pin the open datasets that the cities lack. Sizes are shown first."""
    from terriscan_lib.fetch import datasets
    from terriscan_lib.fetch.downloads import Connection

    writer = study._writer()
    with Connection() as connection:
        items = _to_download(study, many(city), many(dataset), connection)
        sized = [(item, datasets.size(item, connection=connection)) for item in items]
        plan: list[dict[str, Any]] = [
            {
                "dataset": item.dataset,
                "url": item.url,
                "cities": list(item.cities),
                "bytes": size.bytes if isinstance(size, datasets.Size) else None,
            }
            for item, size in sized
        ]
        known = sum(item["bytes"] or 0 for item in plan)
        lines = [
            *(f"{item.file}: {_size_in_words(size)}" for item, size in sized),
            f"Files to download: {len(items)}. The known sizes make {known / 1e6:,.0f} MB.",
        ]
        catalogue = drafts.read(Catalogue, study.path, drafts.CATALOGUE)
        if not dataset and (keys := datasets.on_request(catalogue)):
            lines.append(f"Only with --dataset: {', '.join(keys)}.")
        if not dataset and (keys := datasets.unneeded(catalogue, study._ledger.registry)):
            lines.append(f"Left out, since their indicators are off: {', '.join(keys)}.")
        if dry_run or not items:
            return Reply({"downloads": plan, "pinned": [], "barriers": []}, lines)
        with writer.turn():  # a study that takes no work refuses before anything is downloaded
            study._progress("\n".join(lines))
        results = [(item, _download(writer, item, connection)) for item in items]
    blocked = [(item, result) for item, result in results if isinstance(result, Barrier)]
    with writer.turn(scan=False):
        _record_barriers(writer, blocked)
    pinned = [result.path.name for _, result in results if isinstance(result, datasets.Fetched)]
    barriers = [str(barrier) for _, barrier in blocked]
    lines = [
        f"Files pinned: {len(pinned)}. `terriscan run` measures on them.",
        *listed("Barriers:", barriers),
    ]
    return Reply({"downloads": plan, "pinned": pinned, "barriers": barriers}, lines, ok=not blocked)


def _to_download(
    study: StudyFolder, cities: Sequence[str], keys: Sequence[str], connection: "Connection"
) -> list["Download"]:
    """The files of the catalogue's datasets that these cities need, and this copy lacks."""
    from terriscan_lib.fetch import datasets

    root, ledger, places, neighbours = study.path, study._ledger, [], {}
    for city in [ledger.panel.find(name) for name in cities] or ledger.panel.cities:
        envelope = ledger.envelope(city.code)
        places.append((city.place(), envelope.bounds if envelope else (city.lon, city.lat) * 2))
        neighbours[city.code] = _neighbours(ledger, city)
    catalogue = drafts.read(Catalogue, root, drafts.CATALOGUE)
    off = [] if keys else datasets.unneeded(catalogue, ledger.registry)
    catalogue = catalogue.replace(datasets=[d for d in catalogue.datasets if d.key not in off])
    wanted = datasets.plan(catalogue, places, datasets=keys, neighbours=neighbours)
    # A clone has the register without the large files.
    held = [source for source in ledger.sources.active if (root / layout.parent(source)).exists()]
    return datasets.resolve(connection, wanted, held)


def _neighbours(ledger: Ledger, city: City) -> list[str]:
    """The other countries that a city's envelope may reach into."""
    from terriscan_lib.gates.recalculation import towns_of
    from terriscan_lib.measure import borders
    from terriscan_lib.measure.primitives import Site

    if (envelope := ledger.envelope(city.code)) is None:
        return []
    site = Site(city.place(), ledger.checked(envelope.path, envelope.sha256), towns_of(ledger))
    towns = borders.foreign_towns(site)
    declared = (limit.code for cell in ledger.cells(city.code) for limit in cell.limitations)
    if borders.CODE in declared:
        # A grid has shown a border that the towns alone did not.
        near = borders.towns_near(site, site.outline, borders.SURVEY_REACH_KM)
        towns += [town for town, _ in near if town.country != city.country][:1]
    return sorted({town.country for town in towns})


def _size_in_words(size: "Size | Sea | Barrier") -> str:
    from terriscan_lib.fetch.datasets import Size

    if not isinstance(size, Size):
        return f"barrier: {size.reason}" if isinstance(size, Barrier) else "all sea"
    if size.bytes is None:
        return "size unknown"
    return f"{'about ' if size.estimated else ''}{size.bytes / 1e6:,.1f} MB"


def _download(
    writer: Writer, item: "Download", connection: "Connection"
) -> "Fetched | Sea | Barrier":
    """Fetch one file and pin it. A file that arrives unusable is a barrier too."""
    from terriscan_lib.fetch import datasets

    writer.progress(f"Downloading {item.url}")
    report = _megabytes_reporter(item.file, writer.progress)
    got = datasets.download(item, writer.root / DOWNLOADS, report, connection=connection)
    if isinstance(got, datasets.Fetched):
        stated = {**got.fields, "url": got.url, "retrieved": got.date}
        try:
            source = describe(writer.root, got.path, stated)
        except BadInput as error:
            reason = str(error).removeprefix(f"{got.path}: ")
            return Barrier(url=got.url, kind="bad_reply", reason=reason)
        with writer.turn(scan=False):
            add(writer, got.path, source)
        got.path.unlink()
    return got


def _megabytes_reporter(name: str, progress: Progress) -> Callable[[int, int | None], None]:
    """A callback that reports a download at each tenth, but no more often than every 5 MB."""
    reported = 0

    def report(done: int, total: int | None) -> None:
        nonlocal reported
        if done - reported >= max((total or 0) / 10, 5e6):
            reported = done
            out_of = f" of {total / 1e6:,.0f}" if total else ""
            progress(f"  {name}: {done / 1e6:,.0f}{out_of} MB")

    return report


def _record_barriers(writer: Writer, blocked: Sequence[tuple["Download", Barrier]]) -> None:
    """Note each failed download on the cells that wait for its dataset, as one lot."""
    from terriscan_lib.lots import decisions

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
    if not met:
        return
    cells = {city: tuple(code for c, code in met if c == city) for city, _ in met}
    summary = f"Record {len(blocked)} downloads that met a barrier"
    candidate = decisions.begin(writer, "fetch", summary, cells=cells)
    reason = "a dataset could not be downloaded"
    lead = "run `terriscan fetch` again, or download it by hand for `terriscan source add`"
    for key, barriers in met.items():
        candidate.fail(
            *key, outcome="unfetched", reason=reason, barriers=tuple(barriers), leads=(lead,)
        )
    decisions.apply(writer, candidate)
