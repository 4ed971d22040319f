"""Copying a city's cells out of a large remote GeoTIFF, without downloading the rest."""

import io
import math
from pathlib import Path
from typing import Any

import rasterio
from rasterio.enums import MaskFlags
from rasterio.errors import RasterioError, WindowError
from rasterio.windows import Window as Block

from terriscan_lib.fetch.barriers import Blocked, limited, patiently
from terriscan_lib.fetch.transfers import (
    Line,
    Progress,
    range_of,
    transfer,
    version_of,
)
from terriscan_lib.model.records import Bounds

BLOCK = 2**17
_NAME = "remote.tif"


class _Remote:
    """A file read by range requests, so that GDAL's reads meet the same barriers as any other."""

    def __init__(self, line: Line, url: str, progress: Progress) -> None:
        self._line, self._progress = line, progress
        self._blocks: dict[int, bytes] = {}
        self.failure: BaseException | None = None
        with line.open(url, {"Range": f"bytes=0-{BLOCK - 1}"}) as response:
            self.url, self._version = str(response.url), version_of(response)
            piece = range_of(response)
            self.size = piece[1] if piece else 0
            if piece:
                self._keep(response, 0)

    def _keep(self, response: Any, index: int) -> None:
        start = index * BLOCK
        if (range_of(response), version_of(response)) != ((start, self.size), self._version):
            raise Blocked(self.url, "bad_reply", "the file changed while it was being read")
        data = limited(self.url, response, BLOCK)
        if len(data) != min(BLOCK, self.size - start):
            raise Blocked(self.url, "bad_reply", "the server sent too few bytes", wait=0)
        self._blocks[index] = data
        self._progress(sum(map(len, self._blocks.values())), None)

    def block(self, index: int) -> bytes:
        def ask() -> None:
            span = f"bytes={index * BLOCK}-{(index + 1) * BLOCK - 1}"
            with self._line.open(self.url, {"Range": span}) as response:
                self._keep(response, index)

        if index not in self._blocks:
            patiently(ask, pause_s=self._line.pause_s)
        return self._blocks[index]

    def open(self, path: str, mode: str = "rb") -> "_Reader":
        if path != _NAME:
            raise FileNotFoundError(path)
        return _Reader(self)


class _Reader(io.RawIOBase):
    def __init__(self, remote: _Remote) -> None:
        self._remote, self._at = remote, 0

    def seek(self, offset: int, whence: int = 0) -> int:
        self._at = offset + (0, self._at, self._remote.size)[whence]
        return self._at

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
    block = Block(left, top, math.ceil(right) - left, math.ceil(bottom) - top)
    block = block.intersection(Block(0, 0, tile.width, tile.height))
    placed = {"crs": tile.crs, "transform": tile.window_transform(block), "nodata": tile.nodata}
    shape = {"count": 1, "width": block.width, "height": block.height, "dtype": tile.dtypes[0]}
    cells = tile.read(1, window=block)
    with rasterio.open(target, "w", driver="GTiff", compress="deflate", **placed, **shape) as copy:
        copy.write(cells, 1)
        copy.scales, copy.offsets, copy.units = tile.scales[:1], tile.offsets[:1], tile.units[:1]
        if MaskFlags.per_dataset in tile.mask_flag_enums[0]:
            copy.write_mask(tile.read_masks(1, window=block))


def copy_window(line: Line, url: str, bounds: Bounds, target: Path, progress: Progress) -> str:
    """Write the tile's own cells within the bounds, and give the address that they came from."""
    remote = patiently(lambda: _Remote(line, url, progress), pause_s=line.pause_s)
    whole = target.with_suffix(".whole")
    # A server that ignores ranges leaves no choice but the whole tile.
    final = remote.url if remote.size else transfer(line, url, whole, progress)
    path, opener = (_NAME, remote.open) if remote.size else (whole, None)
    try:
        with (
            rasterio.Env(GDAL_DISABLE_READDIR_ON_OPEN="EMPTY_DIR", GDAL_PAM_ENABLED="NO"),
            rasterio.open(path, driver="GTiff", opener=opener) as tile,
        ):
            _copy(tile, bounds, target)
    except (RasterioError, WindowError):
        reason = "the reply is not a whole GeoTIFF that reaches the city"
        remote.failure = remote.failure or Blocked(final, "bad_reply", reason)
    whole.unlink(missing_ok=True)
    if remote.failure:
        target.unlink(missing_ok=True)
        raise remote.failure
    return final
