"""The window of a source that is small enough to need no cutting."""

from collections.abc import Sequence
from pathlib import Path

from terriscan_lib.measure.primitives import Site, cutter
from terriscan_lib.model.sources import Source


@cutter("files.whole", "")
def whole(path: Path, source: Source, sites: Sequence[Site]) -> list[bytes]:
    """The file itself, for every city."""
    return [path.read_bytes()] * len(sites)
