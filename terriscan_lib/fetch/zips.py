"""Taking a raster out of the zip or gzip file in which it is published."""

import gzip
import shutil
import zipfile
from pathlib import Path

from terriscan_lib.model.errors import DAMAGED_ZIP, BadInput

MAX_BYTES = 4 * 10**9


def unzip_raster(archive: Path, target: Path, name: str = "") -> None:
    """Write the named file, or the one GeoTIFF, to `target`. Its name is never used as a path."""
    partial = target.with_name(f"{target.name}.unzipping")
    try:
        with zipfile.ZipFile(archive) as held:
            rasters = [
                member
                for member in held.infolist()
                if (
                    member.filename == name
                    if name
                    else member.filename.lower().endswith((".tif", ".tiff"))
                )
                and not member.filename.startswith("__MACOSX/")
            ]
            if len(rasters) != 1:
                raise BadInput(f"{archive.name} holds {len(rasters)} GeoTIFF files, not one")
            # zipfile stops at the size that a member declares, and then checks its CRC.
            if rasters[0].file_size > MAX_BYTES:
                raise BadInput(f"{archive.name} unpacks to more than {MAX_BYTES:,} bytes")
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
    try:
        with gzip.open(archive) as packed, target.open("wb") as unpacked:
            while piece := packed.read(2**20):
                if unpacked.tell() + len(piece) > MAX_BYTES:
                    raise BadInput(f"{archive.name} unpacks to more than {MAX_BYTES:,} bytes")
                unpacked.write(piece)
    except DAMAGED_ZIP as error:
        raise BadInput(f"{archive.name} is not a whole gzip file ({error})") from None
