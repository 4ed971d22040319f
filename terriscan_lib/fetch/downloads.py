"""Large files over a slow line: resuming them, copying one window, and unpacking them."""

import gzip
import io
import json
import math
import re
import shutil
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import httpx
import numpy as np
import rasterio
from rasterio.enums import MaskFlags
from rasterio.errors import RasterioError, WindowError
from rasterio.transform import from_origin
from rasterio.windows import Window

from terriscan_lib.fetch.barriers import (
    MAX_WAIT_S,
    Blocked,
    as_barriers,
    check_size,
    check_status,
    content_length,
    read_body,
    tls_context,
    user_agent,
    with_retries,
)
from terriscan_lib.model.errors import DAMAGED_ZIP, BadInput
from terriscan_lib.model.records import Bounds

Progress = Callable[[int, int | None], object]
"""Called with the bytes received so far, and the total if it is known."""
MAX_BYTES = 20 * 10**9
MAX_UNPACKED_BYTES = 4 * 10**9
MAX_WHOLE_BYTES = 200 * 10**6
"""The largest file that is downloaded whole for the sake of one window."""
BLOCK = 2**17
"""The bytes asked for at a time when a window is read from a remote raster."""
_NAME = "remote.tif"


class Connection:
    """The HTTP client for a batch of downloads. A host that is down is tried only once.

    `timeout_s` limits each read and `pause_s` spaces retries, both in seconds. A request that fails
    raises Blocked.
    """

    def __init__(self, *, timeout_s: float = 60, pause_s: float = 2, contact: str = "") -> None:
        self.pause_s = pause_s
        self._down: dict[bytes, Blocked] = {}
        self._small: dict[str, bytes] = {}
        self._client = httpx.Client(
            headers={"User-Agent": user_agent(contact), "Accept-Encoding": "identity"},
            timeout=httpx.Timeout(timeout_s, connect=min(timeout_s, 15)),
            follow_redirects=True,
            verify=tls_context(),
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    @contextmanager
    def open(
        self, url: str, headers: dict[str, str] | None = None, method: str = "GET"
    ) -> Iterator[httpx.Response]:
        """Yield a successful response whose body is not yet read."""
        with as_barriers(url):
            host = httpx.URL(url).netloc
        if known := self._down.get(host):
            raise Blocked(url, known.barrier.kind, known.barrier.reason)
        try:
            with as_barriers(url), self._client.stream(method, url, headers=headers) as response:
                check_status(response.url, response)
                yield response
        except Blocked as blocked:
            silent = blocked.barrier.kind in ("unreachable", "timeout") and blocked.wait is None
            if (silent and not blocked.status) or (blocked.wait or 0) > MAX_WAIT_S:
                self._down[host] = blocked
            raise

    def head(self, url: str) -> httpx.Response:
        """The response to a HEAD request, or to an unread GET where the server refuses HEAD."""

        def ask(method: str) -> httpx.Response:
            with self.open(url, method=method) as response:
                return response

        try:
            return with_retries(lambda: ask("HEAD"), pause_s=self.pause_s)
        except Blocked as blocked:
            if blocked.status not in (403, 405, 501):
                raise
        return ask("GET")

    def read(self, url: str) -> bytes:
        """The bytes of a small file, such as an index or a checksum, which is fetched only once."""

        def ask() -> bytes:
            with self.open(url) as response:
                return read_body(url, response, 20 * 10**6)

        if url not in self._small:
            self._small[url] = with_retries(ask, pause_s=self.pause_s)
        return self._small[url]


def _range_of(response: httpx.Response) -> tuple[int, int] | None:
    """Where a partial reply starts, and the size of the whole. None for any other reply."""
    header = response.headers.get("Content-Range", "")
    match = re.fullmatch(r"bytes (\d{1,18})-\d+/(\d{1,18})", header)
    return (int(match[1]), int(match[2])) if match and response.status_code == 206 else None


def _version_of(response: httpx.Response) -> str:
    """What tells this state of a file from the next, in a form that If-Range takes."""
    etag: str = response.headers.get("ETag", "")
    strong = etag if etag.startswith('"') else response.headers.get("Last-Modified", "")
    return strong if strong.isascii() and "Content-Encoding" not in response.headers else ""


def _resume_file(part: Path) -> Path:
    """Where the address and version of a partial download are noted."""
    return part.with_name(f"{part.name}.json")


def _resume(connection: Connection, url: str, part: Path, progress: Progress) -> str:
    held, earlier = 0, {}
    with suppress(OSError, ValueError):
        earlier = json.loads(_resume_file(part).read_bytes())
        held = part.stat().st_size if earlier["version"] else 0
    headers = {"Range": f"bytes={held}-", "If-Range": earlier["version"]} if held else {}
    with connection.open(url, headers) as response:
        piece = _range_of(response)
        total = piece[1] if piece else content_length(response)
        current = {"url": str(response.url), "version": _version_of(response), "total": total}
        if response.status_code != 206:
            # WorldPop announces ranges and then sends the whole file, which must not be appended.
            held = 0
        elif piece != (held, total) or (held and current != earlier):
            _resume_file(part).unlink(missing_ok=True)
            raise Blocked(url, "bad_reply", "the server sent the wrong part of the file", wait=0)
        check_size(url, total, MAX_BYTES)
        with part.open("ab" if held else "wb") as stream:
            _resume_file(part).write_text(json.dumps(current), encoding="utf-8")
            for chunk in response.iter_bytes():
                held += stream.write(chunk)
                check_size(url, held, MAX_BYTES)
                progress(held, total)
        if piece and held != total:
            raise Blocked(url, "bad_reply", "the server sent only part of the file", wait=0)
        return str(response.url)


def transfer(connection: Connection, url: str, part: Path, progress: Progress) -> str:
    """Download to `part`, resuming an earlier try, and return the address after redirects."""

    def once() -> str:
        try:
            return _resume(connection, url, part, progress)
        except Blocked as blocked:
            if blocked.status != 416:
                raise
        _resume_file(part).unlink(missing_ok=True)
        return _resume(connection, url, part, progress)

    final = with_retries(once, pause_s=connection.pause_s)
    _resume_file(part).unlink()
    return final


class _Remote:
    """A file read by range requests, so that GDAL's reads meet the same barriers as any other."""

    def __init__(self, connection: Connection, url: str, progress: Progress) -> None:
        self._connection, self._progress = connection, progress
        self._blocks: dict[int, bytes] = {}
        self.failure: BaseException | None = None
        with connection.open(url, {"Range": f"bytes=0-{BLOCK - 1}"}) as response:
            self.url, self._version = str(response.url), _version_of(response)
            piece = _range_of(response)
            self.size = piece[1] if piece else 0
            if piece:
                self._store_block(response, 0)
            elif (whole := content_length(response) or 0) > MAX_WHOLE_BYTES:
                reason = f"the server ignores ranges, and the whole file has {whole / 1e6:,.0f} MB"
                raise Blocked(self.url, "bad_reply", reason)

    def _store_block(self, response: Any, index: int) -> None:
        start = index * BLOCK
        if (_range_of(response), _version_of(response)) != ((start, self.size), self._version):
            raise Blocked(self.url, "bad_reply", "the file changed while it was being read")
        data = read_body(self.url, response, BLOCK)
        if len(data) != min(BLOCK, self.size - start):
            raise Blocked(self.url, "bad_reply", "the server sent too few bytes", wait=0)
        self._blocks[index] = data
        self._progress(sum(map(len, self._blocks.values())), None)

    def block(self, index: int) -> bytes:
        def ask() -> None:
            span = f"bytes={index * BLOCK}-{(index + 1) * BLOCK - 1}"
            with self._connection.open(self.url, {"Range": span}) as response:
                self._store_block(response, index)

        if index not in self._blocks:
            with_retries(ask, pause_s=self._connection.pause_s)
        return self._blocks[index]

    def open(self, path: str, mode: str = "rb") -> "_Reader":
        if path != _NAME:
            raise FileNotFoundError(path)
        return _Reader(self)


class _Reader(io.RawIOBase):
    """The file object through which GDAL or h5py reads a `_Remote`."""

    def __init__(self, remote: _Remote) -> None:
        self._remote, self._at = remote, 0

    def seek(self, offset: int, whence: int = 0) -> int:
        self._at = offset + (0, self._at, self._remote.size)[whence]
        return self._at

    def readinto(self, buffer: Any) -> int:
        data = self.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def read(self, size: int | None = -1) -> bytes:
        remote, start = self._remote, self._at
        end = remote.size if size is None or size < 0 else min(start + size, remote.size)
        if remote.failure or end <= start:
            return b""
        try:
            data = b"".join(map(remote.block, range(start // BLOCK, math.ceil(end / BLOCK))))
        except BaseException as failure:
            # No exception crosses GDAL, not even Ctrl-C. It is raised once GDAL has returned.
            remote.failure = failure
            return b""
        self._at = end
        return data[start % BLOCK :][: end - start]


def _copy(tile: Any, bounds: Bounds, target: Path) -> None:
    (top, bottom), (left, right) = tile.window(*bounds).toranges()
    left, top = math.floor(left), math.floor(top)
    window = Window(left, top, math.ceil(right) - left, math.ceil(bottom) - top)
    window = window.intersection(Window(0, 0, tile.width, tile.height))
    placed = {"crs": tile.crs, "transform": tile.window_transform(window), "nodata": tile.nodata}
    shape = {"count": 1, "width": window.width, "height": window.height, "dtype": tile.dtypes[0]}
    cells = tile.read(1, window=window)
    with rasterio.open(target, "w", driver="GTiff", compress="deflate", **placed, **shape) as copy:
        copy.write(cells, 1)
        copy.scales, copy.offsets, copy.units = tile.scales[:1], tile.offsets[:1], tile.units[:1]
        if MaskFlags.per_dataset in tile.mask_flag_enums[0]:
            copy.write_mask(tile.read_masks(1, window=window))


def _even_axis(stored: Any, low: float, high: float) -> tuple[slice, float, float]:
    """The cells of a rising NetCDF axis between two bounds, their lower edge, and their size.

    Coordinates in float32 are slightly uneven, so the lattice is worked out from the two ends.
    """
    centres = np.asarray(stored, dtype="float64")
    step = round((centres[-1] - centres[0]) / (len(centres) - 1), 8)
    edge = round(centres[0] - step / 2, 4)
    even = edge + step * (np.arange(len(centres)) + 0.5)
    if not (step > 0 and np.abs(centres - even).max() < step / 10):
        raise ValueError("its coordinates do not rise in even steps")
    first, last = max(math.floor((low - edge) / step), 0), math.ceil((high - edge) / step)
    if first >= min(last, len(centres)):
        raise ValueError("it does not reach the city")
    return slice(first, last), edge + first * step, step


def _copy_netcdf(file: Any, variable: str, bounds: Bounds, target: Path) -> None:
    import h5py

    west, south, east, north = bounds
    with h5py.File(file, "r") as world:
        for name in ("lat", "lon", variable):
            is_here = isinstance(world.get(name, getlink=True), h5py.HardLink)
            if not is_here or world[name].is_virtual or world[name].external:
                raise ValueError(f"it does not hold the variable {name}")
        grid, lats, lons = world[variable], world["lat"], world["lon"]
        if grid.shape != (*lats.shape, *lons.shape):
            raise ValueError(f"{variable} is not laid out by lat and lon")
        rows, bottom, tall = _even_axis(lats, south, north)
        columns, left, wide = _even_axis(lons, west, east)
        cells = grid[rows, columns][::-1].astype("float32")
        for code in (grid.attrs.get(key, []) for key in ("_FillValue", "missing_value")):
            cells[np.isin(cells, np.float32(code))] = np.nan
        scale, offset, unit = (
            np.ravel(grid.attrs.get(key, default))[0]
            for key, default in (("scale_factor", 1), ("add_offset", 0), ("units", ""))
        )
    transform = from_origin(left, bottom + len(cells) * tall, wide, tall)
    placed = {"crs": "EPSG:4326", "transform": transform, "nodata": np.nan}
    shape = {"count": 1, "width": cells.shape[1], "height": len(cells), "dtype": cells.dtype}
    with rasterio.open(target, "w", driver="GTiff", compress="deflate", **placed, **shape) as copy:
        copy.write(cells, 1)
        copy.scales, copy.offsets = [float(scale)], [float(offset)]
        copy.units = [unit.decode() if isinstance(unit, bytes) else str(unit)]


def copy_window(
    connection: Connection,
    url: str,
    bounds: Bounds,
    target: Path,
    progress: Progress,
    variable: str = "",
) -> str:
    """Write a remote grid's cells within these bounds as a GeoTIFF, and return its final address.

    The grid is a GeoTIFF or, if a `variable` is named, a NetCDF-4 file in longitude and latitude.
    """
    remote = with_retries(lambda: _Remote(connection, url, progress), pause_s=connection.pause_s)
    whole = target.with_suffix(".whole")
    # A server that ignores ranges leaves no choice but the whole tile.
    final = remote.url if remote.size else transfer(connection, url, whole, progress)
    path, opener = (_NAME, remote.open) if remote.size else (whole, None)
    try:
        with rasterio.Env(GDAL_DISABLE_READDIR_ON_OPEN="EMPTY_DIR", GDAL_PAM_ENABLED="NO"):
            if variable:
                _copy_netcdf(_Reader(remote) if remote.size else whole, variable, bounds, target)
            else:
                with rasterio.open(path, driver="GTiff", opener=opener) as tile:
                    _copy(tile, bounds, target)
    except (RasterioError, WindowError):
        reason = "the reply is not a whole GeoTIFF that reaches the city"
        remote.failure = remote.failure or Blocked(final, "bad_reply", reason)
    except (OSError, ValueError, LookupError, RuntimeError, AttributeError) as fault:  # from h5py
        if not variable or getattr(fault, "errno", None):
            raise
        reason = f"the reply is not the NetCDF file that was expected: {str(fault)[:200]}"
        remote.failure = remote.failure or Blocked(final, "bad_reply", reason)
    whole.unlink(missing_ok=True)
    if remote.failure:
        target.unlink(missing_ok=True)
        raise remote.failure
    return final


def unzip_raster(archive: Path, target: Path, name: str = "") -> None:
    """Unpack a zip's only GeoTIFF, or its member `name`, to `target`, or raise BadInput."""
    partial = target.with_name(f"{target.name}.unzipping")
    try:
        with zipfile.ZipFile(archive) as held:
            members = [m for m in held.infolist() if not m.filename.startswith("__MACOSX/")]
            if name:
                rasters = [m for m in members if m.filename == name]
            else:
                rasters = [m for m in members if m.filename.lower().endswith((".tif", ".tiff"))]
            if len(rasters) != 1:
                raise BadInput(f"{archive.name} holds {len(rasters)} GeoTIFF files, not one")
            # zipfile stops at the size that a member declares, and then checks its CRC.
            if rasters[0].file_size > MAX_UNPACKED_BYTES:
                raise BadInput(f"{archive.name} unpacks to more than {MAX_UNPACKED_BYTES:,} bytes")
            with held.open(rasters[0]) as packed, partial.open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
        partial.replace(target)
    except DAMAGED_ZIP as error:
        raise BadInput(
            f"{archive.name} is not a whole zip, or cannot be unpacked here ({error})"
        ) from None
    finally:
        partial.unlink(missing_ok=True)


def gunzip(archive: Path, target: Path) -> None:
    """Unpack a gzip file to `target`. Raises BadInput if it is damaged or too large."""
    try:
        with gzip.open(archive) as packed, target.open("wb") as unpacked:
            while piece := packed.read(2**20):
                if unpacked.tell() + len(piece) > MAX_UNPACKED_BYTES:
                    raise BadInput(
                        f"{archive.name} unpacks to more than {MAX_UNPACKED_BYTES:,} bytes"
                    )
                unpacked.write(piece)
    except DAMAGED_ZIP as error:
        raise BadInput(f"{archive.name} is not a whole gzip file ({error})") from None
