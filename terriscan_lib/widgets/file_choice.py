"""Naming files on a screen: by a path, or by uploading them from the browser."""

import tempfile
from pathlib import Path
from typing import Any

import ipywidgets as w

from terriscan_lib.model.errors import BadInput
from terriscan_lib.widgets.elements import row, text_field
from terriscan_lib.widgets.screen import Status

# What lies beside a grid, a Shapefile or an extract, and is read with it.
_SIDE_FILES = (
    *(".cpg", ".dbf", ".hdr", ".msk", ".ovr", ".poly", ".prj", ".qix", ".qmd", ".sbn", ".sbx"),
    *(".shx", ".tfw", ".aux.xml", ".shp.xml", ".tif.xml"),
)


class FileChoice:
    """A line for a path, beside an Upload button. Uploads stay in a temporary folder."""

    def __init__(self, root: Path, status: Status, label: str, placeholder: str) -> None:
        self._root, self._label = root, label
        self._typed = text_field(label, "320px", placeholder)
        self._upload = w.FileUpload(multiple=True, layout={"width": "auto"})
        self._folder: Any = None
        self._uploaded = ""
        self.view = row(self._typed, self._upload)
        status.watch([self._upload], "Receiving the files", self._receive)

    def _receive(self) -> None:
        if files := self._upload.value:
            self._folder = tempfile.TemporaryDirectory(prefix="terriscan-")
            names = [Path(file["name"]).name for file in files]
            for name, file in zip(names, files, strict=True):
                Path(self._folder.name, name).write_bytes(file["content"])
            self._typed.value = self._uploaded = f"uploaded: {', '.join(names)}"
            self._upload.value = ()  # or the kernel would keep their bytes

    def path(self) -> Path:
        """The file or folder that was typed, or the folder of the uploads."""
        if not (typed := self._typed.value.strip().strip('"')):
            raise BadInput(f"Type a path in “{self._label}”, or press Upload.")
        if self._typed.value == self._uploaded:
            return Path(self._folder.name)
        return self._root / Path(typed).expanduser()

    def files(self) -> list[Path]:
        """The file that was typed, or each upload that is not the side file of another."""
        path = self.path()
        if self._typed.value != self._uploaded:
            return [path]
        every = sorted(path.iterdir())
        return [file for file in every if not file.name.lower().endswith(_SIDE_FILES)] or every

    def clear(self) -> None:
        """Forget the path, and delete the uploads."""
        self._typed.value, self._uploaded, self._folder = "", "", None
