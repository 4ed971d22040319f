"""Describing a file and pinning it as a source, and downloading the datasets a panel lacks."""

import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from terriscan_lib.fetch import datasets
from terriscan_lib.fetch.datasets import Download, Fetched, Sea, Size
from terriscan_lib.fetch.downloads import Connection, gunzip, unzip_raster
from terriscan_lib.gates.recalculation import towns_of
from terriscan_lib.lots import decisions
from terriscan_lib.measure import borders, grids, national, rasters
from terriscan_lib.measure.primitives import Site, find_cutter
from terriscan_lib.model.cells import State
from terriscan_lib.model.cities import City
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.fiches import Barrier
from terriscan_lib.model.source_kinds import ROLES, kind_of
from terriscan_lib.model.sources import Catalogue, Source, SourceRegister, suffix_of
from terriscan_lib.store import drafts, layout, private
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.store.writer import Progress, Writer

MAX_IN_GIT = 100_000_000


def existing(file: str | Path) -> Path:
    path = Path(file).expanduser()
    if not path.is_file():
        raise BadInput(f"{path}: {'it is a folder' if path.is_dir() else 'there is no such file'}")
    if not path.stat().st_size:
        raise BadInput(f"{path}: the file is empty")
    return path


def _chosen(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: fields[name]
        for name in ("variable", "band", "crs")
        if fields.get(name) not in (None, "")
    }


@contextmanager
def unpacked(path: Path, typed: Mapping[str, Any]) -> Iterator[Path]:
    """The one file to pin: a grid with no zip around it, or zipped with the side files it needs."""
    if not kind_of(typed["role"], typed.get("per")).is_grid:
        yield path
        return
    with TemporaryDirectory(prefix="terriscan-") as scratch:
        folder = Path(scratch)
        if rasters.is_zip(path):
            grid, sides = rasters.members(path)
            ending = suffix_of(grid).replace(".tiff", ".tif")
            if not sides and ending in (".tif", ".nc", ".nc4", ".h5"):
                archive, path = path, folder / f"{path.stem.removesuffix(ending)}{ending}"
                unzip_raster(archive, path, grid)
        elif path.suffix.lower() == ".gz":
            archive, path = path, folder / path.stem
            gunzip(archive, path)
            for side in rasters.side_files(archive.with_suffix("")):
                shutil.copyfile(side, folder / side.name)
        if not rasters.is_zip(path) and rasters.needs_side_files(
            path, typed["role"], **_chosen(typed)
        ):
            grid_file, path = path, folder / f"{path.name}.zip"
            rasters.pack(grid_file, path)
        yield path


def published_polygon(extract: Path, file: str | Path | None) -> str:
    """An extract's polygon as WKT: from the .poly file given, or the one that lies beside it."""
    region = extract.name.partition(".")[0]
    beside = (extract.with_name(f"{name}.poly") for name in (region, region.rpartition("-")[0]))
    path = existing(file) if file else next((one for one in beside if one.is_file()), None)
    try:
        return datasets.wkt(datasets.read_poly(path.read_bytes())) if path else ""
    except ValueError as error:
        raise BadInput(f"{path}: it is not a .poly file ({error})") from None


def _recognised(root: Path, path: Path, typed: Mapping[str, Any]) -> dict[str, Any]:
    catalogue = drafts.read(Catalogue, root, drafts.CATALOGUE)
    known = (
        catalogue.recognise(path.name) or catalogue.recognise(path.name.removesuffix(".zip")) or {}
    )
    for field in ("role", "per", "year"):
        if known.get(field) and typed.get(field) not in (None, known[field]):
            raise BadInput(
                f"{path}: by its name it is {known['product']}, whose {field} is {known[field]} "
                f"and not {typed[field]}. If it is another file, rename it."
            )
    if iso3 := known.pop("iso3", None):
        known["country"] = {three: two for two, three in national.iso3_codes().items()}.get(iso3)
    return known


def _contents(path: Path, fields: dict[str, Any]) -> dict[str, Any]:
    """What the bytes themselves say. Reading them all now keeps a bad file out of the study."""
    role, per, chosen = fields["role"], fields.get("per"), _chosen(fields)
    kind = kind_of(role, per)
    if fields.get("polygon") and not kind.is_extract:
        raise BadInput(f"{path}: --polygon is for an OpenStreetMap extract")
    if kind.is_grid:
        grid = rasters.identify(path, role, per, **chosen)
        return grid | grids.describe(path, role, grid["per"], **chosen)
    if chosen:
        raise BadInput(
            f"{path}: --{min(chosen)} is for a grid; a kind of your own also needs --per"
        )
    if kind.in_git and path.stat().st_size > MAX_IN_GIT:
        raise BadInput(f"{path}: a source of {role} may have {MAX_IN_GIT // 10**6} MB at most")
    if kind.is_cited:
        from terriscan_lib.read.documents import open_document

        open_document(path.read_bytes(), path.name)
    return {"in_git": kind.in_git, **find_cutter(kind.cutter).describe(path)}


def describe(root: Path, path: Path, typed: Mapping[str, Any]) -> Source:
    """A file's record: what the person says, over what its name and its bytes say."""
    given = {
        field: value
        for field, value in typed.items()
        if value not in (None, "") and value is not False
    }
    # Any table can be cited from, whatever dataset it is.
    is_cited = kind_of(given.get("role", "")).is_cited
    fields = ({} if is_cited else _recognised(root, path, given)) | given
    if not fields.get("role"):
        raise BadInput(f"{path}: say what kind of source it is, with --as")
    if not fields.get("producer"):
        raise BadInput(f"{path}: say who published it, with --producer")
    contents = _contents(path, fields)
    facts = {"sha256": layout.file_hash(path), "size": path.stat().st_size, "file": path.name}
    stated = {k: v for k, v in fields.items() if v is not None and k not in ("variable", "band")}
    return Source.checked(contents | facts | stated, str(path))


def _keep_parent(root: Path, path: Path, source: Source) -> None:
    target = root / layout.parent(source)
    if target.exists() and layout.file_hash(target) == source.sha256:
        return
    partial = target.with_name(f".{target.name}.partial")
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        shutil.copyfile(path, partial)
        if layout.file_hash(partial) != source.sha256:
            raise BadInput(f"{path}: it changed while it was being read")
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _same_meaning(one: Source, other: Source) -> bool:
    incidental = dict.fromkeys(("url", "retrieved", "licence"), "") | {"file": "-", "total": None}
    return one.replace(**incidental, bounds=None) == other.replace(**incidental, bounds=None)


def add(writer: Writer, path: Path, source: Source) -> Source:
    """Pin a file. Adding the same bytes with another description corrects the first."""
    ledger = writer.ledger
    declared = {role for e in ledger.registry.indicators.values() for role in (*e.needs, *e.uses)}
    if source.role not in {*ROLES, *declared}:
        roles = ", ".join(sorted({*ROLES, *declared}))
        raise BadInput(f"{path}: no indicator reads a source of {source.role}; --as takes {roles}")
    source = private.as_held(ledger, source)
    if not source.in_git:
        _keep_parent(writer.root, path, source)
    held = ledger.sources
    # Another band or variable of the same file is another source, unless it takes this one's place.
    twins = [
        one
        for one in held.active
        if (one.sha256, one.role) == (source.sha256, source.role)
        and (
            (one.variable, one.band) == (source.variable, source.band) or one.title == source.title
        )
    ]
    if same := next((one for one in twins if _same_meaning(one, source)), None):
        return same
    gone = {*held.withdrawn, *(one.key for one in twins)} - {source.key}
    kept = [one for one in held.sources if one != source]
    candidate = decisions.begin(
        writer,
        "add_source",
        f"Pin {source.file} as {source.role} ({source.title})",
        files=[layout.SOURCES],
        subject={"source": source.key},
    )
    updated = SourceRegister(sources=(*kept, source), withdrawn=tuple(sorted(gone)))
    candidate.changes[layout.SOURCES] = updated.to_bytes()
    if source.in_git:
        candidate.pin(path.read_bytes(), source.suffix)
    decisions.apply(writer, candidate)
    return source


def document(
    root: Path, ledger: Ledger, file: str | Path, typed: Mapping[str, Any]
) -> tuple[Source, bytes]:
    """A document to read: one that the study has, if nothing new is said of it, or else new."""
    path = existing(file)
    digest, told = layout.file_hash(path), {k: v for k, v in typed.items() if v not in (None, "")}
    held = [one for one in ledger.sources.active if one.sha256 == digest and one.kind.is_cited]
    same = next((one for one in held if all(getattr(one, k) == v for k, v in told.items())), None)
    same = same and same.replace(in_git=True)  # as it is once something rests on it
    earlier = {"producer": held[-1].producer} if held else {}
    return same or describe(root, path, {"role": "document", **earlier, **told}), path.read_bytes()


def withdraw(writer: Writer, name: str, reason: str) -> Source:
    """Stop using a source. Cells built on it become stale, and still verify."""
    held = writer.ledger.sources
    found = [one for one in held.active if name in (one.key, one.file, one.sha256)]
    if len(found) != 1:
        raise BadInput(f"{name} does not name one source in use; see `terriscan source list`")
    candidate = decisions.begin(
        writer,
        "withdraw_source",
        f"Withdraw the source {found[0].file}",
        files=[layout.SOURCES],
        subject={"source": found[0].key},
        reason=reason,
    )
    gone = tuple(sorted([*held.withdrawn, found[0].key]))
    candidate.changes[layout.SOURCES] = held.replace(withdrawn=gone).to_bytes()
    decisions.apply(writer, candidate)
    return found[0]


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
    matrix: Matrix, root: Path, cities: Iterable[str], keys: Sequence[str], connection: Connection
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
    return datasets.resolve(connection, wanted, held)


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


def download(writer: Writer, item: Download, connection: Connection) -> Fetched | Sea | Barrier:
    """Fetch one file and pin it. A file that arrives unusable is a barrier too."""
    writer.progress(f"Downloading {item.url}")
    got = datasets.download(
        item, writer.root / DOWNLOADS, _reporter(item.file, writer.progress), connection=connection
    )
    if isinstance(got, Fetched):
        try:
            source = describe(
                writer.root, got.path, {**got.fields, "url": got.url, "retrieved": got.date}
            )
        except BadInput as error:
            return Barrier(
                url=got.url, kind="bad_reply", reason=str(error).removeprefix(f"{got.path}: ")
            )
        with writer.turn(scan=False):
            add(writer, got.path, source)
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
        candidate = decisions.begin(writer, "fetch", summary, cells=cells)
        for key, barriers in met.items():
            reason = "a dataset could not be downloaded"
            lead = "run `terriscan fetch` again, or download it by hand for `terriscan source add`"
            candidate.fail(
                *key, outcome="unfetched", reason=reason, barriers=tuple(barriers), leads=(lead,)
            )
        decisions.apply(writer, candidate)
