"""Other producers' figures for a city, to show beside its values. They enter no cell."""

from collections import defaultdict
from typing import TYPE_CHECKING, Any

from terriscan_lib.model.cities import City
from terriscan_lib.model.text import name_key
from terriscan_lib.store import layout
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.matrix import Matrix

if TYPE_CHECKING:
    from terriscan_lib.read.un_habitat import Figure

OWN_TOWN_KM = 25
"""A town of the city's name that lies further from its reference point is a namesake."""


def _namesakes(ledger: Ledger, city: City, names: set[str]) -> tuple[int, bool]:
    """How many other towns of the country bear one of these names, and whether one is larger."""
    from terriscan_lib.measure import gazetteer

    if (table := ledger.sources.first_gazetteer) is None:
        return 0, False
    towns = gazetteer.towns_of(ledger.checked(layout.parent(table), table.sha256))
    named = [
        town for town in towns if town.country == city.country and name_key(town.name) in names
    ]
    own = [0]
    others: list[int] = []
    for town, km in zip(named, gazetteer.distances_km(city.lon, city.lat, named), strict=True):
        (own if town.id in city.geonames or km <= OWN_TOWN_KM else others).append(town.population)
    return len(others), max(others, default=0) > max(own)


def _doubt(ledger: Ledger, city: City, row: "Figure", rows: int) -> tuple[str, bool]:
    """Why a row may be another place's, and whether that is likely enough to withhold it."""
    if city.tier != "city":
        return "The table's row is for a town, and this is not one, so it is not shown.", True
    count, larger = _namesakes(ledger, city, set(map(name_key, row.names)))
    if larger:
        return "A larger town of the country has this name, so the figure is not shown.", True
    if rows > 1:
        return "Several cities of the table match this name, so this may be another's.", False
    return "A smaller town of the country has this name too." if count else "", False


def comparisons(matrix: Matrix, city: City, indicator: str | None = None) -> list[dict[str, Any]]:
    """UN-Habitat's figures for a city, for the indicator of this short name or for all.

    A row is the city's if it has its country and one of its names.
    """
    ledger = matrix.ledger
    if not (tables := [source for source in ledger.sources.active if source.kind.is_outside]):
        return []
    from terriscan_lib.read import un_habitat

    codes = {name: code for code, entry in matrix.indicators.items() for name in entry.names}
    asked = [name for name in codes if indicator is None or codes[name] == codes.get(indicator)]
    wanted = {m for m in un_habitat.MEASURES if m.indicator in asked}
    names, found = set(map(name_key, city.names)) - {""}, []
    for source in tables if wanted else ():
        data = ledger.checked(layout.parent(source), source.sha256)
        rows: dict[tuple[un_habitat.Measure, str, str], list[Figure]] = defaultdict(list)
        for figure in un_habitat.figures(data, source.file):
            near = figure.measure in wanted and figure.code[:2] == city.country
            if near and not names.isdisjoint(map(name_key, figure.names)):
                rows[figure.measure, figure.code, figure.supplier].append(figure)
        for (measure, code, supplier), figures in rows.items():
            doubt, withheld = _doubt(ledger, city, figures[0], len({key[1] for key in rows}))
            latest_first = [] if withheld else sorted(figures, key=lambda figure: -figure.year)
            supplied = "The country supplied the figure, and may define it in its own way."
            found.append(
                {
                    "indicator": codes[measure.indicator],
                    "city": figures[0].city,
                    "city_code": code,
                    "figures": [{"year": one.year, "value": one.value} for one in latest_first],
                    "unit": measure.unit,
                    "doubt": doubt,
                    "differences": [
                        "Its perimeter is its own, and not the envelope.",
                        supplied if supplier else measure.definition,
                    ],
                    "supplier": supplier,
                    **source.model_dump(include={"producer", "file", "sha256", "licence"}),
                }
            )
    return found
