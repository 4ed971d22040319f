"""Raster files: opening one grid of a file, as the file declares it, and checking its numbers.

Whatever the format, `opened` gives a `Raster`: one band, north up and west to east, with its masks
applied and its numbers in the unit of its kind of source. Cells are reordered, never resampled.
Only a file's own bytes are read, since nothing else could be pinned with it.
"""

import math
import re
import shutil
import warnings
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any, Self

import numpy as np
import pyproj
import rasterio
from rasterio import Affine
from rasterio.crs import CRS
from rasterio.enums import ColorInterp, MaskFlags
from rasterio.errors import CRSError, NotGeoreferencedWarning, RasterioError
from rasterio.io import DatasetReader
from rasterio.windows import Window as Block

from terriscan_lib.measure.geometry import Array, Indices, Mask, cell_areas_km2
from terriscan_lib.model.errors import DAMAGED_ZIP, BadInput
from terriscan_lib.model.source_kinds import Per, kind_of, states_a_unit
from terriscan_lib.model.sources import Source, suffix_of

# GDAL's formats that hold their own cells. Others, such as VRT and WMS, name files or addresses.
_DRIVERS = [
    *("GTiff", "netCDF", "HDF5", "HDF5Image", "GRIB", "GPKG", "HFA", "JP2OpenJPEG", "PNG"),
    *("AAIGrid", "GRASSASCIIGrid", "XYZ", "GXF", "ZMap", "GSAG", "GSBG", "GS7BG", "AIG"),
    *("SRTMHGT", "DTED", "USGSDEM", "BT", "HF2", "SIGDEM", "NWT_GRD"),
    *("EHdr", "ENVI", "RST", "SAGA", "RRASTER", "PCRaster"),
]
GRID_FILE = re.compile(
    r"\.(tiff?|nc4?|h5|gri?b2?|gpkg|img|jp2|asc|xyz|grd|hgt|dt[012]|dem|bt|bil|bip|bsq|flt|dat"
    r"|rst|sdat)$|\bw001001\.adf$",
    re.IGNORECASE,
)
_SIDE_SUFFIX = re.compile(
    r"\.(aux\.xml|aux|msk|prj|hdr|wld|\w\w\w?w|tiffw|tab|rdc|ref|sgrd|gr[di]|ige)"
)
_TIFF_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_BLOCK_CELLS = 2_000_000
_PROBED_CELLS = 512


@dataclass(frozen=True)
class Raster:
    """One band of an open file. Rows run north to south, unless the grid is rotated."""

    dataset: Any
    name: str
    band: int
    crs: Any
    transform: Any
    height: int
    width: int
    variable: str = ""
    """Only where the file has several."""
    unit: str = ""
    factor: float = 1
    """From the file's unit to the role's."""
    scale: float | None = None
    """Replaces the scale that the file declares."""
    blank_up_to: float | None = None
    """Numbers this low, in the role's unit, mean no data."""
    transposed: bool = False
    steps: tuple[int, int] = (1, 1)
    """-1 where the file has its rows, or its columns, the other way round."""
    roll: int = 0
    """In a grid that circles the globe, the file's column at which this view starts."""

    @property
    def whole(self) -> Any:
        """The block of all its cells."""
        return Block(0, 0, self.width, self.height)

    @property
    def corners(self) -> Array:
        """The x of its four corners, then their y."""
        columns, rows = np.array([[0, 1, 1, 0], [0, 0, 1, 1]]) * [[self.width], [self.height]]
        return np.array(self.transform @ (columns, rows))

    @cached_property
    def _alpha(self) -> list[int]:
        kinds = enumerate(self.dataset.colorinterp, 1)
        return [band for band, kind in kinds if kind is ColorInterp.alpha and band != self.band]

    @cached_property
    def _has_mask(self) -> bool:
        flags = self.dataset.mask_flag_enums[self.band - 1]
        return flags not in ([MaskFlags.all_valid], [MaskFlags.nodata])

    @cached_property
    def codes(self) -> list[float]:
        """The stored numbers that mean no data. NetCDF can have several."""
        listed = self.dataset.tags(self.band).get("missing_value", "")
        more = map(float, re.findall(r"[-+]?\d[\d.]*(?:[eE][-+]?\d+)?", listed))
        nodata = self.dataset.nodatavals[self.band - 1]
        return list(dict.fromkeys([*([] if nodata is None else [nodata]), *more]))

    @property
    def scaling(self) -> tuple[float, float]:
        """What a stored number is multiplied by, and what is then added."""
        index = self.band - 1
        scale = self.scale or self.dataset.scales[index]
        return scale * self.factor, self.dataset.offsets[index] * self.factor

    @property
    def plain(self) -> bool:
        """Whether the stored numbers, with their scaling and one nodata value, say everything."""
        hidden = self._alpha or self._has_mask or self.blank_up_to is not None
        return not hidden and len(self.codes) < 2

    def near(self, lon: float) -> Self:
        """The grid as seen from a longitude: shifted by whole turns to hold it, far from any seam.

        World grids run from -180° or from 0°, and a city may lie where the two ends meet.
        """
        transform = self.transform
        if not self.crs.is_geographic:
            return self
        turn, x = 2 * math.pi / self.crs.units_factor[1], self.corners[0]
        wanted, middle, roll = lon * turn / 360, (x.min() + x.max()) / 2, 0
        circles = (
            not (transform.b or transform.d)
            and abs(self.width * transform.a - turn) < transform.a / 2
        )
        if circles and abs((wanted - transform.c + turn / 2) % turn - turn / 2) < turn / 36:
            roll = self.width // 2
        shift = roll * transform.a + turn * round((wanted - middle - roll * transform.a) / turn)
        if not (shift or roll):
            return self
        return replace(self, transform=Affine.translation(shift, 0) @ transform, roll=roll)

    def _read(self, read: Callable[..., Any], band: int, block: Any) -> Any:
        """A block of this view, from the rows and columns in which the file keeps it."""
        (top, bottom), (left, right) = block.intersection(self.whole).toranges()
        left, right, pieces = left + self.roll, right + self.roll, []
        rows = (top, bottom) if self.steps[0] > 0 else (self.height - bottom, self.height - top)
        for lap in (0, self.width):
            start, end = max(left - lap, 0), min(right - lap, self.width)
            if start < end:
                cols = (start, end) if self.steps[1] > 0 else (self.width - end, self.width - start)
                piece = read(band, window=(cols, rows) if self.transposed else (rows, cols))
                piece = piece.T if self.transposed else piece
                pieces.append(piece[:: self.steps[0], :: self.steps[1]])
        return np.hstack(pieces) if len(pieces) > 1 else np.ascontiguousarray(pieces[0])

    def stored(self, block: Any) -> Any:
        """The cells of a block as the file stores them."""
        return self._read(self.dataset.read, self.band, block)

    def masked(self, block: Any) -> Mask | None:
        """The cells that a mask or an alpha band hides. GDAL heeds only one of them, or nodata."""
        layers = [(self.dataset.read, band) for band in self._alpha]
        layers += [(self.dataset.read_masks, self.band)] if self._has_mask else []
        hidden = [~(self._read(read, band, block) > 0) for read, band in layers]
        return np.logical_or.reduce(hidden) if hidden else None

    def values(self, block: Any = None, *, unmasked: bool = False) -> Array:
        """A block, or the whole grid, in float64 and the role's unit, with NaN for no data."""
        block = self.whole if block is None else block
        band = self.stored(block)
        values: Array = band.astype("float64")
        for code in self.codes:
            np.putmask(values, band == code, np.nan)
        if not unmasked and (hidden := self.masked(block)) is not None:
            np.putmask(values, hidden, np.nan)
        scale, offset = self.scaling
        values = values if (scale, offset) == (1, 0) else values * scale + offset
        if self.blank_up_to is not None:
            np.putmask(values, values <= self.blank_up_to, np.nan)
        return values

    @cached_property
    def _stored_shape(self) -> tuple[int, int]:
        """The rows and columns of the file's own tiles or strips."""
        tall, wide = self.dataset.block_shapes[self.band - 1]
        return (wide, tall) if self.transposed else (tall, wide)

    def filled_at(self, columns: Indices, rows: Indices) -> Mask:
        """Whether each of these cells is filled. Those in one tile of the file are read at once."""
        found = np.zeros(len(rows), dtype=bool)
        tall, wide = np.minimum(self._stored_shape, _PROBED_CELLS)
        tiles = rows // tall * self.width + columns // wide
        for tile in set(tiles.tolist()):
            across, down = columns[tiles == tile], rows[tiles == tile]
            left, top = int(across.min()), int(down.min())
            block = Block(left, top, int(across.max()) + 1 - left, int(down.max()) + 1 - top)
            found[tiles == tile] = filled(self.values(block)[down - top, across - left])
        return found

    def blocks(self, within: Any = None) -> Iterator[Any]:
        """The grid, or the block `within`, in pieces of bounded size that follow its tiling."""
        tall, wide = self._stored_shape
        area = within or self.whole
        width = min(area.width, max(wide, _BLOCK_CELLS // tall // wide * wide))
        height = max(1, _BLOCK_CELLS // width)
        height = height // tall * tall or height
        for row in range(0, area.height, height):
            for col in range(0, area.width, width):
                size = min(width, area.width - col), min(height, area.height - row)
                yield Block(area.col_off + col, area.row_off + row, *size)

    @cached_property
    def _row_areas_km2(self) -> Array:
        return cell_areas_km2(self.transform, self.crs.to_wkt(), self.height, self.width)

    def areas_km2(self, block: Any) -> Array:
        """The area in km² of a block's cells, to be broadcast over it."""
        if not self.transform.d:
            return self._row_areas_km2[int(block.row_off) : int(block.row_off + block.height)]
        corner = self.transform @ Affine.translation(block.col_off, block.row_off)
        return cell_areas_km2(corner, self.crs.to_wkt(), block.height, block.width)


def window(dataset: Any) -> Raster:
    """The raster of an open window, which `grids.box` has already made upright and converted."""
    return Raster(dataset, dataset.name, 1, dataset.crs, dataset.transform, *dataset.shape)


def filled(values: Array) -> Mask:
    """The cells that are neither nodata nor zero, as a national file's are inside its border."""
    cells: Mask = np.isfinite(values) & (values != 0)
    return cells


def impossible(values: Array, role: str, per: Per | None, cell_km2: Array) -> str | None:
    """Why these cells cannot belong to a grid of this role, or None if they can."""
    kind = kind_of(role, per)
    if kind.pers and per not in kind.pers:
        return f"is described as per {per}, but a {role} grid is per {' or '.join(kind.pers)}"
    limits = kind.limits(per)
    if limits.only:
        wrong = ~np.isin(values, limits.only) & ~np.isnan(values)
    else:
        scaled = limits.high_is_per_km2 and per == "cell"
        high = limits.high * (np.maximum(cell_km2, limits.least_km2) if scaled else 1)
        wrong = (values < limits.low) | (values > high)
    for code in limits.never:
        wrong |= values == code
    if not wrong.any():
        return None
    return f"holds {values[wrong][0]:.10g}, but {limits.rule}; its nodata value may be unset"


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(16)


def is_zip(path: Path) -> bool:
    """Whether a file is a zip archive, by its first bytes."""
    return _head(path).startswith(b"PK\3\4")


def _is_side(name: str, grid: str) -> bool:
    """Whether a file of this name belongs with the grid, as its .prj or .tfw does."""
    name, grid = name.lower(), grid.lower()
    if grid.endswith(".adf"):
        return name != grid and name.endswith(".adf")
    rests = (name[len(stem) :] for stem in (grid, grid.rpartition(".")[0]) if name.startswith(stem))
    return name != grid and any(map(_SIDE_SUFFIX.fullmatch, rests))


def side_files(path: Path) -> list[Path]:
    """The files beside a raster from which GDAL may take its position, mask, nodata or unit."""
    return sorted(file for file in path.parent.iterdir() if _is_side(file.name, path.name))


def members(path: Path) -> tuple[str, list[str]]:
    """The name of a zip's one grid, and those of its side files."""
    try:
        with zipfile.ZipFile(path) as archive:
            names = [name for name in archive.namelist() if not name.startswith("__MACOSX/")]
    except DAMAGED_ZIP as error:
        raise BadInput(f"{path.name} is not a whole zip ({error}). Download it again.") from None
    grids = [name for name in names if GRID_FILE.search(name)]
    if len(grids) != 1 or ".." in PurePosixPath(grids[0]).parts:
        raise BadInput(f"{path.name} holds {len(grids)} grids, not one. Unzip it, and add one.")
    return grids[0], [name for name in names if _is_side(name, grids[0])]


def _check_side(name: str, head: bytes) -> None:
    """Refuse a mask or overview that could point elsewhere: GDAL opens these in any format."""
    if name.lower().endswith((".msk", ".ovr", ".aux")) and not head.startswith(
        (*_TIFF_SIGNATURES, b"EHFA")
    ):
        raise BadInput(f"{name} is not a mask or overview that holds its own cells. Remove it.")


def _check_hdf5(path: Path) -> None:
    """Refuse an HDF5 or NetCDF-4 file that keeps a variable's cells in other files."""
    import h5py

    def elsewhere(name: str, link: Any) -> str | None:
        item = file[name] if isinstance(link, h5py.HardLink) else None
        stored_apart = isinstance(item, h5py.Dataset) and (item.is_virtual or item.external)
        return name if stored_apart or isinstance(link, h5py.ExternalLink) else None

    if h5py.is_hdf5(path):
        with h5py.File(path, "r", locking=False) as file:
            if name := file.visititems_links(elsewhere):
                raise BadInput(
                    f"{path.name} keeps {name} in another file, which cannot be pinned with it. "
                    "Save the grid as one file."
                )


def _locate(path: Path, beside: bool) -> tuple[str, list[str], str]:
    """What GDAL is to open, with which of its formats, and the text of any .prj."""
    if is_zip(path):
        grid, sides = members(path)
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                with archive.open(name) as member:
                    _check_side(name, member.read(16))
            texts = [archive.read(name) for name in sides if name.lower().endswith(".prj")]
        # What these link to can be checked only in a file of its own.
        drivers = [driver for driver in _DRIVERS if driver not in ("netCDF", "HDF5", "HDF5Image")]
        address = f"/vsizip/{{{path.resolve()}}}/{grid}"
    else:
        near = [*side_files(path), *path.parent.glob("*.ovr")] if beside else []
        for side in (file for file in near if file.name.startswith(path.stem)):
            _check_side(side.name, _head(side))
        if not _head(path).startswith(_TIFF_SIGNATURES):
            _check_hdf5(path)
        texts = [side.read_bytes() for side in near if side.suffix.lower() == ".prj"]
        address, drivers = str(path.resolve()), _DRIVERS
    return address, drivers, b"".join(texts[:1]).decode(errors="replace")


def _variable(dataset: Any, name: str, wanted: str) -> str | None:
    """The address of the chosen variable, or None if the file itself is that grid."""
    addresses = (v for key, v in dataset.tags(ns="SUBDATASETS").items() if key.endswith("_NAME"))
    variables = {address.rpartition(":")[2].strip('/"'): address for address in addresses}
    own = dataset.tags(1).get("NETCDF_VARNAME", "") if dataset.count else None
    if own is not None and wanted in ("", own):
        return None
    if chosen := variables.get(
        wanted.strip("/") or (next(iter(variables)) if len(variables) == 1 else "")
    ):
        return str(chosen)
    lacks = f"has no variable {wanted}" if wanted else f"has {len(variables)} variables"
    names = ", ".join(list(variables)[:30]) or own or "it has none by name"
    raise BadInput(f"{name} {lacks}. Choose one with --variable ({names}).")


def _band(dataset: Any, name: str, wanted: int | None) -> int:
    """The number of the band to read: the one wanted, or the only one that holds data."""
    kinds = enumerate(dataset.colorinterp, 1)
    bands = [band for band, kind in kinds if kind is not ColorInterp.alpha] or [1]
    if wanted in bands or (wanted is None and len(bands) == 1):
        return wanted or bands[0]
    labels = []
    for band in bands[:12]:
        steps = [v for key, v in dataset.tags(band).items() if key.startswith("NETCDF_DIM_")]
        about = dataset.descriptions[band - 1] or ", ".join(steps)
        labels.append(f"{band}: {about}" if about else str(band))
    lacks = f"has {len(bands)} bands" if wanted is None else f"has no band {wanted} of data"
    more = "; …" if len(bands) > 12 else ""
    raise BadInput(f"{name} {lacks}. Choose one with --band ({'; '.join(labels)}{more}).")


def _northings(dataset: Any) -> list[str]:
    """The variables that a NetCDF file marks as its latitudes, or as its y."""
    marks = r"units=degrees?_?n(orth)?|axis=y|standard_name=(latitude|projection_y_coordinate)"
    pairs = ((*key.partition("#")[::2], value) for key, value in dataset.tags().items())
    marked = [name for name, key, value in pairs if re.fullmatch(marks, f"{key}={value}".lower())]
    return list(dict.fromkeys(marked))


def _transform(dataset: Any, path: Path) -> Any:
    """The file's transform, put right where a NetCDF variable has latitude as its last axis."""
    transform = dataset.transform
    for name in _northings(dataset) if dataset.driver == "netCDF" else ():
        address = f'NETCDF:"{path.resolve()}":{name}'
        with suppress(RasterioError), DatasetReader(address, driver=["netCDF"]) as axis:
            if axis.shape != (1, dataset.width):
                continue
            ends = np.sort(axis.read(1)[0, [0, -1]])
            x, y = np.sort(
                transform @ np.array([(0.5, size - 0.5) for size in dataset.shape[::-1]])
            )
            if np.abs(ends - x).max() < abs(transform.a) / 4 < np.abs(ends - y).max():
                return Affine(
                    transform.d, transform.e, transform.f, transform.a, transform.b, transform.c
                )
    return transform


def _crs(dataset: Any, name: str, given: str, prj: str) -> Any:
    """The grid's CRS: the file's own, its .prj's, or the one given, which must not contradict."""
    own = (
        dataset.crs
        if dataset.crs and (dataset.crs.is_geographic or dataset.crs.is_projected)
        else None
    )
    if not own and prj:
        with suppress(pyproj.exceptions.CRSError):
            own = CRS.from_wkt(pyproj.CRS.from_wkt(prj).to_wkt())
    if given:
        try:
            stated = CRS.from_wkt(pyproj.CRS(given).to_wkt())
        except (pyproj.exceptions.CRSError, CRSError):
            raise BadInput(f"--crs {given} is not a CRS. Give one such as EPSG:4326.") from None
        flat = [pyproj.CRS(crs.to_wkt()).to_2d() for crs in (own or stated, stated)]
        if not flat[0].equals(flat[1], ignore_axis_order=True):
            raise BadInput(f"{name} has a CRS of its own, {flat[0].name}. Leave out --crs.")
        own = own if own and not pyproj.CRS(given).is_compound else stated
    in_degrees = (dataset.tags().get(f"{axis}#units", "") for axis in _northings(dataset))
    if not own and any(unit.lower().startswith("degree") for unit in in_degrees):
        own = CRS.from_epsg(4326)  # the CF conventions let longitudes and latitudes name no datum
    if not own or not (own.is_geographic or own.is_projected):
        raise BadInput(f"{name} has no CRS. Keep its .prj beside it, or name the CRS with --crs.")
    return own


def _unit(dataset: Any, band: int, prj: str) -> str:
    """The unit that the file declares for a band, or an empty string."""
    tags = {key.lower(): text for key, text in (dataset.tags() | dataset.tags(band)).items()}
    heights = re.search(r"(?im)^zunits\s+(feet|meters)", prj)
    stated = (dataset.units[band - 1], tags.get("units"), tags.get("unit"), heights and heights[1])
    return next((str(unit).strip() for unit in stated if unit), "")


def _factor(raster: Raster, crs: Any, role: str, per: Per | None) -> float:
    """What the stored numbers are multiplied by to be in the unit of their kind of source."""
    name, unit, kind = raster.name, raster.unit, kind_of(role, per)
    vertical = pyproj.CRS(crs.to_wkt()).axis_info[2:3]
    if vertical and not kind.is_height and unit == vertical[0].unit_name:
        return 1  # GDAL gives every band the unit of the CRS's heights
    if (conversion := kind.conversion(unit, per)) is None:
        raise BadInput(
            f"{name} declares the unit {unit!r}, which cannot be read as {role}. "
            "Check --as, --band and --variable, or correct the unit in the file."
        )
    if per and conversion.per not in (None, per):
        raise BadInput(
            f"{name} declares the unit {unit!r}, which is --per {conversion.per} and not "
            f"--per {per}. Add it again with the right one, or correct the unit in the file."
        )
    if not kind.is_height:
        return conversion.factor
    down = raster.dataset.tags(raster.band).get("positive", "").lower() == "down"
    if not (vertical and pyproj.CRS(crs.to_wkt()).is_compound):
        return -conversion.factor if down else conversion.factor
    metres: float = vertical[0].unit_conversion_factor
    if states_a_unit(unit) and not math.isclose(conversion.factor, metres, rel_tol=1e-4):
        raise BadInput(
            f"{name} declares heights in {unit!r}, and its CRS has them in "
            f"{vertical[0].unit_name!r}. Correct one of the two in the file."
        )
    return -metres if down or vertical[0].direction == "down" else metres


def _upright(raster: Raster) -> Raster:
    """The same cells from north to south and west to east, and each place on the globe once."""
    transform, height, width = raster.transform, raster.height, raster.width
    if transposed := abs(transform.a) + abs(transform.e) < abs(transform.b) + abs(transform.d):
        transform, height, width = transform @ Affine(0, 1, 0, 1, 0, 0), width, height
    if abs(transform.b) * height + abs(transform.d) * width < 1e-6 * abs(transform.a):
        transform = Affine(transform.a, 0, transform.c, 0, transform.e, transform.f)
    steps = (-1 if transform.e > 0 else 1, -1 if transform.a < 0 else 1)
    first_row, first_column = height if steps[0] < 0 else 0, width if steps[1] < 0 else 0
    transform @= Affine(steps[1], 0, first_column, 0, steps[0], first_row)
    raster = replace(raster, transform=transform, height=height, width=width)
    if raster.crs.is_geographic:
        x, y = np.degrees(raster.corners * raster.crs.units_factor[1])
        cell = np.ptp(x) / width
        if (
            max(-y.min(), y.max()) > 91 + cell / 2
            or x.min() < -361
            or np.ptp(x) > 361 + cell
            or x.max() > 541
        ):
            raise BadInput(
                f"{raster.name} has a CRS in degrees, but lies off the globe. Assign its true CRS."
            )
        if steps[1] > 0:
            width = min(width, round(360 / cell))  # some world grids repeat their first meridian
    return replace(raster, width=width, transposed=transposed, steps=steps)


@contextmanager
def opened(
    path: Path,
    role: str,
    per: Per | None,
    *,
    variable: str = "",
    band: int | None = None,
    crs: str = "",
    scale: float | None = None,
    beside: bool = False,
    name: str = "",
) -> Iterator[Raster]:
    """Open one grid of a file or a zip, or raise BadInput with the cause.

    A pinned file has its side files in a zip with it. `beside` reads those in the file's folder.
    """
    name = name or path.name
    if not path.is_file():
        raise BadInput(f"{path} is not a file")
    with ExitStack() as stack:
        try:
            with warnings.catch_warnings(action="ignore", category=NotGeoreferencedWarning):
                try:
                    address, drivers, prj = _locate(path, beside)
                except DAMAGED_ZIP as error:
                    raise RasterioError(error) from None
                alone = {"GDAL_DISABLE_READDIR_ON_OPEN": "EMPTY_DIR", "GDAL_PAM_ENABLED": "NO"}
                options = {"GDAL_CACHEMAX": 128 * 2**20, "GTIFF_REPORT_COMPD_CS": "YES"}
                stack.enter_context(
                    rasterio.Env(**options | ({} if beside or is_zip(path) else alone))
                )
                dataset = stack.enter_context(DatasetReader(address, driver=drivers))
                if chosen := _variable(dataset, name, variable):
                    dataset = stack.enter_context(DatasetReader(chosen, driver=drivers))
                if dataset.tags(ns="OVERVIEWS"):
                    raise BadInput(f"{name} points at another file for its overviews. Remove them.")
                number, transform = _band(dataset, name, band), _transform(dataset, path)
            if "complex" in dataset.dtypes[number - 1]:
                raise BadInput(f"{name} holds complex numbers, which no method reads.")
            if transform.is_identity or transform.is_degenerate:
                raise BadInput(
                    f"{name} has no position, or its cells are unevenly spaced. Keep its world "
                    "file beside it, or use the producer's regular grid."
                )
            system = _crs(dataset, name, crs, prj)
            full = pyproj.CRS(system.to_wkt())
            flat = CRS.from_wkt(full.to_2d().to_wkt()) if len(full.axis_info) > 2 else system
            unit = _unit(dataset, number, prj)
            size, variable = (dataset.height, dataset.width), variable if chosen else ""
            raster = Raster(dataset, name, number, flat, transform, *size, variable, unit)
            factor, floor = _factor(raster, system, role, per), kind_of(role, per).blank_up_to
            yield _upright(replace(raster, factor=factor, scale=scale, blank_up_to=floor))
        except RasterioError:
            raise BadInput(
                f"{name} is not a GeoTIFF or another raster that holds its own cells, or is cut "
                "short. Download a damaged file again; save a VRT or a web layer as GeoTIFF."
            ) from None


@contextmanager
def of_source(path: Path, source: Source) -> Iterator[Raster]:
    """Open a pinned source's file, with the variable, band, CRS and scale that its record names."""
    chosen = {field: getattr(source, field) for field in ("variable", "band", "crs", "scale")}
    with opened(path, source.role, source.per, name=source.file, **chosen) as raster:
        yield raster


def identify(path: Path, role: str, per: Per | None, **chosen: Any) -> dict[str, Any]:
    """The `per`, `band` and `variable` of a new source, from the file where they were not given.

    `chosen` may hold a `variable`, a `band` and a `crs`.
    """
    kind = kind_of(role, per)
    with opened(path, role, per if per in kind.pers else None, **chosen) as raster:
        declared = kind.conversion(raster.unit)
        # A choice where there is only one is no part of the description.
        band = raster.band if raster.dataset.count > 1 else None
    if per is None and declared:
        per = declared.per
    if per is None and len(kind.pers) == 1:
        per = kind.pers[0]
    if per not in kind.pers:
        choices = " or ".join(f"--per {choice}" for choice in kind.pers)
        raise BadInput(f"{path}: say what the grid's numbers are, with {choices}")
    return {"per": per, "band": band, "variable": raster.variable}


def needs_side_files(path: Path, role: str, **chosen: Any) -> bool:
    """Whether a file would be read differently without its side files, or under another name."""
    if suffix_of(path.name) in (".hgt", ".adf"):
        return True
    if not side_files(path):
        return False
    if not _head(path).startswith((*_TIFF_SIGNATURES, b"CDF", b"\x89HDF")):
        return True  # the other formats find their side files whatever GDAL is told
    readings: list[object] = []
    for beside in (True, False):
        try:
            with opened(path, role, None, beside=beside, **chosen) as raster:
                readings.append(
                    repr((raster.crs, raster.transform, raster.codes, raster.scaling, raster.unit))
                )
                readings.append(raster.plain)
        except BadInput:
            if beside:
                raise
            return True
    has_mask = any(side.suffix.lower() == ".msk" for side in side_files(path))
    return has_mask or readings[:2] != readings[2:]


def pack(files: Sequence[Path], target: Path) -> None:
    """Zip a file with its side files. The same names and bytes always give the same zip."""
    with zipfile.ZipFile(target, "w") as archive:
        for file in files:
            entry = zipfile.ZipInfo(file.name)
            entry.create_system, entry.file_size = 3, file.stat().st_size
            with file.open("rb") as data, archive.open(entry, "w") as member:
                shutil.copyfileobj(data, member)
