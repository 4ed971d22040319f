"""`source add`, `list` and `withdraw`: the files that values are measured from.

To pin a file is to record it by its hash, with what it holds and who published it.
"""

import csv
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any

from terriscan_lib.commands.options import (
    Argument,
    Option,
    Reason,
    command,
    existing_file,
)
from terriscan_lib.commands.study_folder import StudyFolder
from terriscan_lib.exports.replies import Reply
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.indicators import Indicator
from terriscan_lib.model.numbers import shown
from terriscan_lib.model.source_kinds import KINDS, ROLES, kind_of, mistaken_for, short_name
from terriscan_lib.model.sources import Catalogue, Source, SourceRegister, suffix_of
from terriscan_lib.model.text import name_key
from terriscan_lib.store import drafts, layout, private
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.writer import Writer

if TYPE_CHECKING:
    pass


MAX_IN_GIT = 100_000_000
_KINDS = ", ".join(f"{role} ({KINDS[role].files})" for role in ROLES)


@command("source add")
def source_add(
    study: StudyFolder,
    file: Annotated[
        str | Path,
        Argument("A grid, a vector layer, a GTFS feed, an OSM extract, a table or a document."),
    ],
    *,
    role: Annotated[
        str,
        Option(
            f"What it holds: {_KINDS}, or any new name for a layer of your own.",
            "KIND",
            flags=("--as",),
        ),
    ],
    producer: Annotated[str, Option("Who published it.")] = "",
    year: Annotated[int | None, Option("The year that it describes.", "YEAR")] = None,
    product: Annotated[str, Option("Its product and release, the same for all its years.")] = "",
    per: Annotated[
        str | None, Option("What a grid's numbers are per: cell, km2, percent or fraction.")
    ] = None,
    constrained: Annotated[
        bool, Option("Nodata means unsettled land, or on a flood map dry land.")
    ] = False,
    projected: Annotated[bool, Option("It is a forecast, and not an observation.")] = False,
    country: Annotated[str | None, Option("The one country that it covers.", "ISO2")] = None,
    url: Annotated[str, Option("Where it was published.", "URL")] = "",
    licence: Annotated[str, Option("Its licence.")] = "",
    variable: Annotated[
        str,
        Option(
            "The grid or layer to read, in a file of several.",
            "NAME",
            flags=("--variable", "--layer"),
        ),
    ] = "",
    band: Annotated[int | None, Option("The band to read, counted from 1.")] = None,
    crs: Annotated[str, Option("The CRS of a file that states none, such as EPSG:4326.")] = "",
    polygon: Annotated[
        str | Path | None,
        Option(
            "The area that an extract, a feed or a layer of features covers: a file of polygons, "
            "or a .poly file. One that lies beside an extract is found.",
            "FILE",
            flags=("--covers", "--polygon"),
        ),
    ] = None,
) -> Reply:
    """Add a file as a source, and pin it by its hash.

    For a well-known dataset, the file's name fills in the producer, year and product.
    """
    path, writer = existing_file(file), study._writer()
    role = short_name(role)
    stated: dict[str, Any] = {
        "role": role,
        "producer": producer,
        "year": year,
        "product": product,
        "per": per and per.strip().lower(),
        "constrained": constrained,
        "projected": projected,
        "country": country,
        "url": url,
        "licence": licence,
        "variable": variable,
        "band": band,
        "crs": crs,
        "polygon": _polygon(path, polygon) if polygon or kind_of(role).is_extract else "",
    }
    is_own = role not in KINDS
    readers = _readers(study._ledger, role)
    if is_own and not readers:
        _check_new_role(study._ledger, role)
    stated["per"] = stated["per"] or (_own_per(path) if is_own else None)
    # A notebook of the researcher's own can read any other small file, whole.
    may_be_whole = any(not entry.layer for entry in readers)
    is_sheet = is_own and not may_be_whole and suffix_of(path.name) in (".xlsx", ".xls", ".ods")
    with _sheet_as_csv(path, variable) if is_sheet else unpacked(path, stated) as single_file:
        if is_own and not stated["per"]:
            stated = _own_layer(single_file, stated, may_be_whole)
        source = describe(study.path, single_file, stated)
        with writer.turn():
            source = add(writer, single_file, source)
    lines = [f"{source.file} is pinned as {source.role} ({source.title}), sha256 {source.sha256}."]
    if is_own and not readers:
        held = " and ".join(source.holds) or "a grid"
        step = f"`terriscan indicator add --source {role} --method METHOD`"
        lines.append(f"It holds {held}. Next: {step}.")
    return Reply(_plain(source), lines)


@command("source list")
def source_list(study: StudyFolder) -> Reply:
    """List the sources in use."""
    sources = study._ledger.sources.active
    lines = [f"{source.key}  {source.file}  {source.title}" for source in sources]
    return Reply({"sources": [_plain(source) for source in sources]}, lines)


@command("source withdraw")
def source_withdraw(
    study: StudyFolder,
    source: Annotated[str, Argument("Its key, file name or hash.", "NAME")],
    *,
    reason: Reason,
) -> Reply:
    """Stop using a source. The cells built on it become stale, and still verify."""
    from terriscan_lib.lots import decisions

    writer = study._writer()
    with writer.turn() as ledger:
        held = ledger.sources
        matches = [one for one in held.active if source in (one.key, one.file, one.sha256)]
        if len(matches) != 1:
            raise BadInput(f"{source} does not name one source in use; see `terriscan source list`")
        key, file = matches[0].key, matches[0].file
        candidate = decisions.begin(
            writer,
            "withdraw_source",
            f"Withdraw the source {file}",
            files=[layout.SOURCES],
            subject={"source": key},
            reason=reason,
        )
        withdrawn = tuple(sorted([*held.withdrawn, key]))
        candidate.changes[layout.SOURCES] = held.replace(withdrawn=withdrawn).to_bytes()
        decisions.apply(writer, candidate)
    return Reply({"key": key}, f"Withdrew {file}. The cells built on it are stale.")


def _plain(source: Source) -> dict[str, Any]:
    return source.model_dump(mode="json") | {"key": source.key}


# A role of the researcher's own


def _readers(ledger: Ledger, role: str) -> list[Indicator]:
    entries = ledger.registry.indicators.values()
    return [entry for entry in entries if role in (*entry.needs, *entry.uses)]


def _check_new_role(ledger: Ledger, role: str) -> None:
    """Refuse a name that cannot be stored, or that is probably a slip for a built-in role."""
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,63}", role):
        raise BadInput(f"--as {role!r} is no short name: use the letters a to z, digits and _")
    is_new = all(source.role != role for source in ledger.sources.active)
    if is_new and (meant := mistaken_for(role)):
        raise BadInput(
            f"Did you mean --as {meant}? For a layer of your own, choose a name that is less like "
            f"it than {role}"
        )


def _own_per(path: Path) -> str | None:
    """What a file's numbers are taken for if it is a grid: readings, which are never summed."""
    from terriscan_lib.measure import own_layers

    return "value" if own_layers.is_grid(path) else None


@contextmanager
def _sheet_as_csv(path: Path, name: str) -> Iterator[Path]:
    """A workbook's only sheet, or the one of this name, as a CSV file of its stored values."""
    from terriscan_lib.read import workbooks

    sheets = [sheet for sheet in workbooks.read(path.read_bytes(), path.name) if sheet.rows]
    chosen = [s for s in sheets if (name_key(s.name) == name_key(name) if name else not s.hidden)]
    if len(chosen) != 1:
        names = ", ".join(sheet.name for sheet in sheets) or "all are empty"
        raise BadInput(f"{path.name}: choose one of its sheets with --layer NAME: {names}")
    with TemporaryDirectory(prefix="terriscan-") as scratch:
        with (table := Path(scratch) / f"{path.name}.csv").open(
            "w", encoding="utf-8", newline=""
        ) as file:
            csv.writer(file).writerows(map(shown, row) for row in chosen[0].rows)
        yield table


def _own_layer(path: Path, stated: dict[str, Any], may_be_whole: bool) -> dict[str, Any]:
    """What is stated of a feed or of features, completed by what the file says of itself."""
    from terriscan_lib.measure import own_layers

    try:
        found = own_layers.describe(path, stated["year"], **_grid_choices(stated))
    except BadInput:
        if may_be_whole:
            return stated
        raise
    return stated | {field: stated.get(field) or value for field, value in found.items()}


# Describing a file


def describe(root: Path, path: Path, stated: Mapping[str, Any]) -> Source:
    """A file's record as a source. What is `stated` wins over what its name and its bytes say."""
    given = {
        field: value
        for field, value in stated.items()
        if value not in (None, "") and value is not False
    }
    # Any table can be cited from, whatever dataset it is.
    is_cited = kind_of(given.get("role", "")).is_cited
    fields = ({} if is_cited else _from_name(root, path, given)) | given
    if not fields.get("role"):
        raise BadInput(f"{path}: say what kind of source it is, with --as")
    if not fields.get("producer"):
        raise BadInput(f"{path}: say who published it, with --producer")
    contents = _from_bytes(path, fields)
    facts = {"sha256": layout.file_hash(path), "size": path.stat().st_size, "file": path.name}
    said = {k: v for k, v in fields.items() if v is not None and k not in ("variable", "band")}
    return Source.checked(contents | facts | said, str(path))


def document(
    root: Path, ledger: Ledger, file: str | Path, stated: Mapping[str, Any]
) -> tuple[Source, bytes]:
    """A document's record and its bytes. One in the study keeps its record, if that agrees."""
    path = existing_file(file)
    digest = layout.file_hash(path)
    given = {field: value for field, value in stated.items() if value not in (None, "")}
    held = [one for one in ledger.sources.active if one.sha256 == digest and one.kind.is_cited]
    for source in held:
        if all(getattr(source, field) == value for field, value in given.items()):
            # A document that was only hunted enters git once something rests on it.
            return source.replace(in_git=True), path.read_bytes()
    earlier = {"producer": held[-1].producer} if held else {}
    return describe(root, path, {"role": "document", **earlier, **given}), path.read_bytes()


def _from_name(root: Path, path: Path, stated: Mapping[str, Any]) -> dict[str, Any]:
    """What the catalogue knows of a file by its name. A contrary statement is refused."""
    from terriscan_lib.measure import landmarks, national

    catalogue = drafts.read(Catalogue, root, drafts.CATALOGUE)
    known = (
        catalogue.recognise(path.name) or catalogue.recognise(path.name.removesuffix(".zip")) or {}
    )
    for field in ("role", "per", "year"):
        if known.get(field) and stated.get(field) not in (None, known[field]):
            raise BadInput(
                f"{path}: by its name it is {known['product']}, whose {field} is {known[field]} "
                f"and not {stated[field]}. If it is another file, rename it."
            )
    if landmark := known.pop("landmark", None):
        known["scale"] = landmarks.scale_of(path, known["role"], landmark)
    if iso3 := known.pop("iso3", None):
        known["country"] = {three: two for two, three in national.iso3_codes().items()}.get(iso3)
    return known


def _from_bytes(path: Path, fields: dict[str, Any]) -> dict[str, Any]:
    """What the bytes themselves say. Reading them all now keeps a bad file out of the study."""
    from terriscan_lib.measure.primitives import find_cutter

    role, per, chosen = fields["role"], fields.get("per"), _grid_choices(fields)
    kind = kind_of(role, per)
    if fields.get("polygon") and not (kind.is_extract or fields.get("holds")):
        raise BadInput(f"{path}: --covers is for an OpenStreetMap extract, a feed or features")
    for pattern, what in kind.lookalikes:
        if re.search(pattern, path.name, re.IGNORECASE):
            raise BadInput(f"{path}: by its name it is {what}. It cannot be added as {role}.")
    if kind.by_age and fields.get("age") is None:
        raise BadInput(
            f"{path}: its name does not give an age group of both sexes. Add WorldPop's files "
            "with _t_ in their published names, and not those with _f_ or _m_."
        )
    if fields.get("holds"):
        return chosen  # `_own_layer` has read it
    if kind.is_grid:
        from terriscan_lib.measure import grids, rasters

        grid = rasters.identify(path, role, per, **chosen)
        return grid | grids.describe(path, role, grid["per"], **chosen)
    if chosen:
        raise BadInput(f"{path}: --{min(chosen)} is for a grid, or a layer of your own")
    if kind.in_git and path.stat().st_size > MAX_IN_GIT:
        raise BadInput(f"{path}: a source of {role} may have {MAX_IN_GIT // 10**6} MB at most")
    if kind.is_cited:
        from terriscan_lib.read.documents import open_document

        open_document(path.read_bytes(), path.name, ocr=False)
    if kind.is_outside:
        from terriscan_lib.read import un_habitat

        un_habitat.figures(path.read_bytes(), path.name)
    return {"in_git": kind.in_git, **find_cutter(kind.cutter).describe(path)}


def _grid_choices(fields: Mapping[str, Any]) -> dict[str, Any]:
    """The fields that say how to open a grid, where they are given."""
    names = ("variable", "band", "crs", "scale")
    return {name: fields[name] for name in names if fields.get(name) not in (None, "")}


@contextmanager
def unpacked(path: Path, stated: Mapping[str, Any]) -> Iterator[Path]:
    """The one file to pin: a grid with no zip around it, or a file zipped with its side files."""
    is_grid = kind_of(stated["role"], stated.get("per")).is_grid
    if not is_grid and path.suffix.lower() != ".shp":
        yield path
        return
    from terriscan_lib.fetch.downloads import gunzip, unzip_raster
    from terriscan_lib.measure import rasters, shapefiles

    with TemporaryDirectory(prefix="terriscan-") as scratch:
        folder = Path(scratch)
        if not is_grid:
            rasters.pack([path, *shapefiles.parts(path)], zipped := folder / f"{path.name}.zip")
            yield zipped
            return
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
            path, stated["role"], **_grid_choices(stated)
        ):
            grid_file, path = path, folder / f"{path.name}.zip"
            rasters.pack([grid_file, *rasters.side_files(grid_file)], path)
        yield path


def _polygon(extract: Path, file: str | Path | None) -> str:
    """The area that a source covers, as WKT: from the file given, or a .poly beside an extract."""
    from terriscan_lib.fetch import geofabrik
    from terriscan_lib.measure import extents, outlines

    region = extract.name.partition(".")[0]
    beside = (extract.with_name(f"{name}.poly") for name in (region, region.rpartition("-")[0]))
    path = existing_file(file) if file else next(filter(Path.is_file, beside), None)
    if path and path.suffix.lower() in outlines.SUFFIXES:
        return geofabrik.wkt(extents.read(path))
    try:
        return geofabrik.wkt(geofabrik.read_poly(path.read_bytes())) if path else ""
    except ValueError as error:
        raise BadInput(f"{path}: it is not a .poly file ({error})") from None


# Pinning it


def add(writer: Writer, path: Path, source: Source) -> Source:
    """Pin a file as one lot, within a writer's turn, and return its record.

    Adding the same bytes with another description corrects the first.
    """
    from terriscan_lib.lots import decisions

    ledger = writer.ledger
    _check_one_kind(ledger, source)
    source = private.as_held(ledger, source)
    if not source.in_git:
        _keep_outside_git(writer.root, path, source)
    held = ledger.sources
    replaced = [old for old in held.active if _replaces(source, old)]
    if same := next((old for old in replaced if _same_meaning(old, source)), None):
        return same
    withdrawn = {*held.withdrawn, *(old.key for old in replaced)} - {source.key}
    kept = [old for old in held.sources if old != source]
    candidate = decisions.begin(
        writer,
        "add_source",
        f"Pin {source.file} as {source.role} ({source.title})",
        files=[layout.SOURCES],
        subject={"source": source.key},
    )
    updated = SourceRegister(sources=(*kept, source), withdrawn=tuple(sorted(withdrawn)))
    candidate.changes[layout.SOURCES] = updated.to_bytes()
    if source.in_git:
        candidate.pin(path.read_bytes(), source.suffix)
    decisions.apply(writer, candidate)
    return source


def _check_one_kind(ledger: Ledger, new: Source) -> None:
    """Refuse to mix grids, features and feeds under one role, since no method could read them."""
    for old in ledger.sources.active:
        is_layer = all(one.per or one.holds for one in (old, new))
        if is_layer and old.role == new.role and old.kind.cutter != new.kind.cutter:
            raise BadInput(
                f"{new.file}: {new.role} already names {old.file}, which is another kind of file. "
                "Choose another name, or withdraw that source"
            )


def _replaces(new: Source, old: Source) -> bool:
    """Whether both describe one thing. Another band or variable does only under the same title."""
    same_grid = (old.variable, old.band) == (new.variable, new.band)
    same_file = (old.sha256, old.role, old.age) == (new.sha256, new.role, new.age)
    return same_file and (same_grid or old.title == new.title)


def _same_meaning(first: Source, second: Source) -> bool:
    """Whether two records differ only in what no value depends on."""
    incidental: dict[str, Any] = dict.fromkeys(("url", "retrieved", "licence"), "")
    incidental |= {"file": "-", "total": None, "bounds": None}
    return first.replace(**incidental) == second.replace(**incidental)


def _keep_outside_git(root: Path, path: Path, source: Source) -> None:
    """Copy a large source into outputs/parents, and check the copy's hash before it is used."""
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
