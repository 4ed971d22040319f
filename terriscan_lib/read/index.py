"""What was read from a document, kept as JSON under the hashes of its bytes and of the reader."""

import json
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from terriscan_lib.model.records import sha256


@cache
def _reader() -> str:
    code = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
    libraries = " ".join(
        map(version, ("pypdfium2", "openpyxl", "xlrd", "lxml", "tinycss2", "cssselect2"))
    )
    return sha256(code + libraries.encode())[:12]


class Index:
    def __init__(self, root: Path | None, digest: str) -> None:
        self._folder = root / f"{digest}-{_reader()}" if root else None

    def entry(self, key: str, read: Callable[[], Any]) -> Any:
        """The stored entry, or else a fresh reading. An index that fails costs only time."""
        if self._folder is None:
            return read()
        path = self._folder / f"{key}.json"
        with suppress(OSError, ValueError):
            return json.loads(path.read_bytes())
        fresh = read()
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            draft = path.with_suffix(f".{uuid.uuid4().hex}")
            draft.write_text(json.dumps(fresh, separators=(",", ":")), encoding="utf-8")
            draft.replace(path)
        return fresh

    def keep(self, key: str, read: Callable[[], Any]) -> None:
        """Store an entry for later, if there is a folder to store it in."""
        if self._folder is not None:
            self.entry(key, read)
