"""The window of a source that is small enough to need no cutting."""

from collections.abc import Sequence
from pathlib import Path

from terriscan_lib.measure.primitives import Site, cutter
from terriscan_lib.model.sources import Source


@cutter("files.whole", "")
def whole(path: Path, source: Source, sites: Sequence[Site]) -> list[bytes]:
    """Cut nothing: every city's window is the whole file.

    Use it with `lot.cut` for a small source of your own kind, such as a CSV table. The bytes are
    then the `data` of the layer.
    """
    return [path.read_bytes()] * len(sites)
