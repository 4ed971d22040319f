"""The several files of a shapefile: finding them, and checking that they belong together."""

import shutil
from pathlib import Path

from terriscan_lib.model.errors import BadInput

_PARTS = (".shx", ".dbf", ".prj", ".cpg")


def parts(path: Path) -> list[Path]:
    """The files beside a .shp that hold its index, fields, CRS and encoding, in any letter case."""
    stem = path.stem.casefold()
    beside = (file for file in sorted(path.parent.iterdir()) if file.stem.casefold() == stem)
    return [file for file in beside if file.suffix.lower() in _PARTS]


def _header(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(100)


def plain_name(name: str) -> str:
    """A name without the marks at which pyogrio would cut it, as if it were an address."""
    return name.replace("!", "_").replace(";", "_")


def gathered(path: Path, folder: Path) -> Path:
    """Copy a shapefile into a new folder, under names that GDAL finds on any system.

    Raises BadInput where GDAL would lose features without a word. The offsets are those of ESRI's
    Shapefile Technical Description, and of dBASE's header.
    """
    files = {file.suffix.lower(): file for file in (path, *parts(path))}
    if ".shx" not in files:
        raise BadInput(f"{path.name} lacks its .shx file; keep a shapefile's parts together")
    if 2 * int.from_bytes(_header(path)[24:28], "big") > path.stat().st_size:
        raise BadInput(f"{path.name} is cut short; copy or download it again")
    shapes = (files[".shx"].stat().st_size - 100) // 8
    rows = int.from_bytes(_header(files[".dbf"])[4:8], "little") if ".dbf" in files else shapes
    if rows != shapes:
        raise BadInput(f"{path.name} has {shapes:,} shapes, and its .dbf has {rows:,} rows")
    folder.mkdir()
    for suffix, file in files.items():
        shutil.copyfile(file, folder / plain_name(f"{path.stem}{suffix}"))
    return folder / plain_name(f"{path.stem}.shp")
