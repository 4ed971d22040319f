"""Telling what a researcher's own file is, and checking it before it enters the study."""

import zipfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from terriscan_lib.measure import features, gtfs, outlines, rasters
from terriscan_lib.measure.features import Where
from terriscan_lib.model.errors import DAMAGED_ZIP, BadInput
from terriscan_lib.model.sources import Source


def is_grid(path: Path) -> bool:
    """Whether a file is a raster, by its name or by those in its zip. Refuses a zip of both."""
    import pyogrio
    import rasterio
    from pyogrio.errors import DataSourceError
    from rasterio.errors import RasterioIOError

    names = [path.name.removesuffix(".gz")]
    if rasters.is_zip(path):
        with suppress(*DAMAGED_ZIP), zipfile.ZipFile(path) as archive:
            names = [name for name in archive.namelist() if not name.lower().endswith(".gpkg")]
    elif path.suffix.lower() == ".gpkg":
        # A GeoPackage can hold either.
        folder = TemporaryDirectory(prefix="terriscan-", ignore_cleanup_errors=True)
        with suppress(DataSourceError), folder as scratch:
            layers = pyogrio.list_layers(outlines.openable(path.resolve(), Path(scratch)))
            return not any(kind for _, kind in layers)
        with suppress(RasterioIOError), rasterio.open(path, driver="GPKG"):
            return True
        return False  # it is damaged, as reading its features will say
    grid = next(filter(rasters.GRID_FILE.search, names), None)
    if grid and any(name.lower().endswith(".shp") for name in names):
        raise BadInput(
            f"{path.name} holds both a shapefile and {grid}, which may be a grid. Unzip it and add "
            "one, or give --per to take the grid"
        )
    return bool(grid)


def describe(path: Path, year: int | None, **chosen: Any) -> dict[str, Any]:
    """Check a feed or a file of features, and give the `Source` fields that it states."""
    is_feed = gtfs.is_feed(path)
    if unused := chosen.keys() - (() if is_feed else ("crs", "variable")):
        raise BadInput(f"{path.name}: --{min(unused)} does not apply to it")
    try:
        return gtfs.describe(path, year) if is_feed else features.describe(path, **chosen)
    except BadInput as error:
        raise BadInput(f"{path.name}: {error}") from None


def _fault(source: Source, path: Path, where: Where) -> str | None:
    try:
        if "stops" in source.holds:
            gtfs.read(path, where, year=source.year)
        else:
            features.read(path, where, crs=source.crs, variable=source.variable)
    except BadInput as error:
        return f"{source.file}: {error}"
    return None


def check_where(files: Mapping[Source, Path], where: Where) -> None:
    """Raise BadInput unless `where`, and each value in it, chooses something in some file."""
    each = [{name: [one]} for name, values in where.items() if len(values) > 1 for one in values]
    for trial in (*each, where):
        faults = [_fault(source, path, trial) for source, path in files.items()]
        if all(faults):
            raise BadInput("\n".join(filter(None, faults)))
