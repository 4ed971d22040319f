"""UN-Habitat's city tables: the figures in them that resemble an indicator of the starter study."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from terriscan_lib.model import delimited
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.numbers import Cell, decimal_mark, is_blank, read_number, shown
from terriscan_lib.model.text import decode
from terriscan_lib.read import workbooks
from terriscan_lib.read.words import fold


class Measure(NamedTuple):
    """One of UN-Habitat's measures, and how it differs from the indicator that it stands beside."""

    indicator: str
    header: str
    """Words of its column's header, as `fold` spells them."""
    unit: str
    definition: str


_GREEN = "Its green is whatever stays green for most of the year on satellite images."
MEASURES = (
    Measure(
        "open_space_access",
        "convenient access to open public space",
        "%",
        "It counts people within a 400 m walk of open public space, which it finds on plans and "
        "images as well as in OpenStreetMap.",
    ),
    Measure(
        "transit_access",
        "convenient access to public transport",
        "%",
        "It counts people within a 500 m walk of a stop, or 1 km of a high-capacity one, from its "
        "own list of stops.",
    ),
    Measure("green_cover", "share of green area", "%", _GREEN),
    Measure("green_area_per_person", "green area per capita", "m² per person", _GREEN),
)


class Figure(NamedTuple):
    """One figure for one city. The tables give no coordinates."""

    measure: Measure
    code: str
    """UN-Habitat's code for the city, which begins with that of its country."""
    city: str
    year: int
    value: float
    supplier: str
    """Who worked it out, if not UN-Habitat."""

    @property
    def names(self) -> list[str]:
        """The city's names: "Praha (Prague)" has two, and "Yulin, Guangxi" has one."""
        first, _, others = self.city.partition("(")
        return [*first.partition(",")[0].split("/"), *re.split("[,/]", others.rstrip(") "))]


def _sheets(data: bytes, name: str) -> Iterator[list[list[Cell]]]:
    if workbooks.is_workbook(data):
        # Rows that a filter hides are still the producer's.
        yield from (sheet.rows for sheet in workbooks.read(data, name))
    else:
        for split in delimited.splits(decode(data), name):
            yield [[*row] for row in split.rows]


def _below(headers: list[str], rows: list[list[Cell]], top: int, name: str) -> Iterator[Figure]:
    """The figures in the rows under the header, which is row `top` counted from 1."""
    columns = [(one, header) for one in MEASURES for header in headers if one.header in header]
    records = [dict(zip(headers, row, strict=False)) for row in rows[top:]]
    mark = decimal_mark(record.get(header, "") for record in records for _, header in columns)
    for number, record in enumerate(records, top + 1):
        code, city, supplier = (
            shown(record.get(key, "")) for key in ("city code", "city name", "data source")
        )
        # Other rows are averages of a region or a country.
        if not (re.match("(?i)[a-z]{2}_", code) and city):
            continue
        supplier = "" if "un habitat" in fold(supplier) else supplier
        for measure, header in columns:
            if is_blank(cell := record.get(header, "")):
                continue
            dated = f"{header} {shown(record.get('data reference year', ''))}"
            try:
                if not (year := re.search(r"\b(19|20)\d\d\b", dated)):
                    raise BadInput("its year is in neither its header nor Data Reference Year")
                value = read_number(cell, mark)
                if value < 0 or (measure.unit == "%" and value > 100.001):
                    raise BadInput(f"{value:g} {measure.unit} is impossible")
            except BadInput as fault:
                raise BadInput(f"{name}, row {number}, {measure.header}: {fault}") from None
            yield Figure(measure, code.upper(), city, int(year[0]), value, supplier)


@lru_cache(maxsize=8)
def figures(data: bytes, name: str) -> tuple[Figure, ...]:
    """Every city's figures in a workbook or CSV file. Raises BadInput if it has none."""
    for rows in _sheets(data, name):
        for top, row in enumerate(rows[:30], 1):
            headers = [fold(shown(cell)) for cell in row]
            is_header = {"city code", "city name"} <= {*headers}
            if is_header and (found := tuple(_below(headers, rows, top, name))):
                return found
    raise BadInput(
        f"{name} is not a city table of UN-Habitat's. It needs the columns City Code and City "
        f"Name, and figures under one of: {'; '.join(measure.header for measure in MEASURES)}."
    )
