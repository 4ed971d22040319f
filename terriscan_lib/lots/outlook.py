"""Where each city stands: its cells by state, those that are due, and what the others wait for."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TypedDict

from terriscan_lib.exports import gauges
from terriscan_lib.exports.receipts import obstacle
from terriscan_lib.model.cells import State
from terriscan_lib.model.indicators import Indicator
from terriscan_lib.store import city_memo
from terriscan_lib.store.matrix import Matrix


def is_due(matrix: Matrix, city: str, code: str, retry: bool = False) -> bool:
    """Whether a cell is open, stale or worth a new try.

    A failed try is repeated only if its inputs have changed since, or with `retry`.
    """
    cell = matrix.cell(city, code)
    if cell is None:
        return True
    if cell.state is not State.NFE and not any(map(matrix.stale, cell.every_year)):
        return False
    # A lead, or a download that failed, was no try at measuring.
    tries = (tried for tried in reversed(cell.tries) if tried.outcome not in ("lead", "unfetched"))
    last = next((tried for tried in tries if tried.year is None), None)
    if last is None or last.basis != matrix.inputs(city, code):
        return True
    if last.outcome == "out_of_band" and last.value is not None:
        return matrix.ledger.band_grant(city, code, last.value) is not None
    return retry and last.outcome != "withdrawn"


def ready(matrix: Matrix, city: str) -> list[Indicator]:
    """Return the indicators for which the city has the inputs."""
    return [entry for entry in matrix.indicators.values() if not obstacle(matrix, city, entry)]


def due(matrix: Matrix, city: str, *, retry: bool = False) -> list[Indicator]:
    """Return the city's indicators that have their inputs, and are open, stale or worth a try."""
    return [entry for entry in ready(matrix, city) if is_due(matrix, city, entry.code, retry)]


class _Outlook(TypedDict):
    states: Mapping[State, int]
    stale: Mapping[State, int]
    due: list[str]
    waiting: Mapping[str, int]
    cited: list[str]


def _of_city(matrix: Matrix, city: str) -> _Outlook:
    cells = {code: matrix.cell(city, code) for code in matrix.indicators}
    obstacles = {code: obstacle(matrix, city, entry) for code, entry in matrix.indicators.items()}
    unmet = (obstacles[code] for code, cell in cells.items() if not cell or cell.state is State.NFE)
    counted = gauges.gauge(matrix, cells.values())
    return {
        "states": counted.states,
        "stale": counted.stale,
        "due": [code for code in cells if not obstacles[code] and is_due(matrix, city, code)],
        "waiting": Counter(filter(None, unmet)),
        "cited": [code for code, cell in cells.items() if cell and cell.citations],
    }


def _of_all(matrix: Matrix) -> dict[str, _Outlook]:
    return city_memo.per_city(matrix, _of_city)


def prepare(matrix: Matrix, cities: Iterable[str]) -> None:
    """Work out where these cities stand now, so that the next plan need not read them again."""
    city_memo.prepare(matrix, _of_city, cities)


def all_due(matrix: Matrix, *, retry: bool = False) -> dict[str, list[Indicator]]:
    """Return `due` for every city. Without `retry`, only cities that have changed are read."""
    if retry:
        return {city: due(matrix, city, retry=True) for city in matrix.cities}
    every = _of_all(matrix).items()
    return {city: [matrix.indicators[code] for code in one["due"]] for city, one in every}


def cited(matrix: Matrix) -> list[tuple[str, str]]:
    """Return the city and indicator of each cell that rests on a publication."""
    return sorted((city, code) for city, one in _of_all(matrix).items() for code in one["cited"])


def waiting(matrix: Matrix) -> Counter[str]:
    """Count the cells without a value, by the kind of input that they wait on."""
    total: Counter[str] = Counter()
    for one in _of_all(matrix).values():
        total.update(one["waiting"])
    return total


def gauge(matrix: Matrix) -> gauges.Gauge:
    """Return the gauge of the whole matrix, as the sum of its cities'."""
    total = gauges.gauge(matrix, ())
    for one in _of_all(matrix).values():
        total.states.update({State(state): count for state, count in one["states"].items()})
        total.stale.update({State(state): count for state, count in one["stale"].items()})
    return total
