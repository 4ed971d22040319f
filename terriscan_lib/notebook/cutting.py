"""The windows that one run of a method cuts from its sources, and keeps in its run folder."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from pydantic import JsonValue

from terriscan_lib.measure import primitives
from terriscan_lib.measure.primitives import Layer, Site
from terriscan_lib.model.briefs import Cut, MethodResult
from terriscan_lib.model.errors import NotMeasurable
from terriscan_lib.model.records import sha256
from terriscan_lib.model.sources import Source, Window
from terriscan_lib.store import layout


def _key(cutter: str, source: str, parameters: Mapping[str, JsonValue]) -> str:
    return repr((cutter, source, sorted(parameters.items())))


class Request(NamedTuple):
    """A source, and how its windows are to be cut."""

    cutter: str
    source: Source
    parameters: dict[str, JsonValue]

    @property
    def key(self) -> str:
        """It is the same for two requests that give a city the same window."""
        return _key(self.cutter, self.source.key, self.parameters)


class Windows:
    """Cuts each window once. A replay cuts none, and takes those that its lot pinned."""

    def __init__(self, root: Path, folder: Path, site: Callable[[str], Site]) -> None:
        self._root, self._folder, self._site = root, folder, site
        self._parents: dict[str, Path] = {}
        self._found: dict[tuple[str, str], Cut | NotMeasurable] = {}
        self._ahead: dict[tuple[str, str], bytes | NotMeasurable] = {}
        self._asked = Counter[str]()
        self._is_replay = (earlier := folder / layout.REPLAY).exists()
        if self._is_replay:
            for cut in MethodResult.model_validate_json(earlier.read_bytes()).cuts:
                made = cut.window
                self._found[cut.city, _key(made.cutter, made.source, made.parameters)] = cut

    @property
    def cuts(self) -> tuple[Cut, ...]:
        """Every window that the notebook has asked for."""
        return tuple(one for one in self._found.values() if isinstance(one, Cut))

    def _path(self, window: Window) -> Path:
        return self._folder / layout.window(window.sha256, window.suffix)

    def _read(self, request: Request, cities: Sequence[str]) -> None:
        source, key = request.source, request.key
        if source.key not in self._parents:
            self._parents[source.key] = layout.checked_parent(self._root, source)
        cutter, sites = primitives.find_cutter(request.cutter), [*map(self._site, cities)]
        windows = cutter.function(self._parents[source.key], source, sites, **request.parameters)
        self._ahead |= {(city, key): data for city, data in zip(cities, windows, strict=True)}

    def _keep(self, request: Request, city: str, data: bytes) -> Cut:
        window = Window(
            sha256=sha256(data),
            suffix=primitives.find_cutter(request.cutter).suffix or request.source.suffix,
            source=request.source.key,
            cutter=request.cutter,
            parameters=request.parameters,
        )
        layout.write_atomically(self._path(window), data)
        return Cut(city=city, window=window)

    def cut(self, request: Request, cities: Sequence[str], later: Iterable[str] = ()) -> None:
        """Cut these cities' windows, unless they are cut already.

        Opening a source for each city is slow. So as many of the `later` cities are read with them
        as have asked before, and their windows wait in memory until they ask.
        """
        key = request.key
        todo = [city for city in cities if (city, key) not in self._found]
        if self._is_replay:
            self._found |= {(c, key): NotMeasurable("the lot pinned no such window") for c in todo}
            return

        def unread(some: Iterable[str]) -> Iterable[str]:
            return (c for c in some if (c, key) not in self._ahead and (c, key) not in self._found)

        if (due := [*unread(todo)]) and (ahead := [*islice(unread(later), self._asked[key])]):
            with suppress(Exception):  # it may be a later city's fault, which that city will meet
                self._read(request, [*due, *ahead])
        if due := [*unread(todo)]:
            self._read(request, due)
        self._asked[key] += len(todo)
        for city in todo:
            data = self._ahead.pop((city, key))
            kept = data if isinstance(data, NotMeasurable) else self._keep(request, city, data)
            self._found[city, key] = kept

    def layer(self, request: Request, city: str) -> Layer | NotMeasurable:
        """The window that was cut for a city, or why there is none."""
        if isinstance(found := self._found[city, request.key], NotMeasurable):
            return found
        return Layer(self._path(found.window).read_bytes(), request.source, found.window)
