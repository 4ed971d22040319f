"""Time a sweep of a 200,000-row workbook, beside python-calamine's reading of its values.

    python benchmarks/sweep.py

The workbook is a made-up census by locality, with ten columns and number formats. The sweep opens
it, fills the cache of what was read, and looks for every published indicator for twenty cities.
Times are CPU seconds, the least of three rounds, and leave out imports and loading the registry.
"""

import io
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import xlsxwriter
import yaml
from python_calamine import CalamineWorkbook

from terriscan_lib.gates.sweep import sweep
from terriscan_lib.model.cities import City
from terriscan_lib.model.indicators import HUNT, Group, Indicator
from terriscan_lib.model.offers import Offer
from terriscan_lib.model.sources import Source
from terriscan_lib.read.documents import open_document

TOWNS, LOCALITIES = 2000, 99
HEADERS = ["Province", "Municipality", "Locality", "Year", "Population", "Males", "Females"]
HEADERS += ["Households", "Households with electricity", "Literacy rate (%)"]


def name(number: int) -> str:
    syllables = ["ba", "do", "fe", "gi", "ko", "lu", "mo", "ri", "tu", "ze"]
    return "".join(syllables[int(digit)] for digit in f"{number:04}").title()


def workbook() -> tuple[bytes, dict[str, int]]:
    """The file, and the population of each town."""
    draw, saved, people = random.Random(0).randint, io.BytesIO(), {}
    with xlsxwriter.Workbook(saved, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Localities")
        whole, decimal = (book.add_format({"num_format": code}) for code in ("#,##0", "0.0"))
        sheet.write(0, 0, "Population and households by locality, census")
        sheet.write_row(1, 0, HEADERS)
        for town in range(TOWNS):
            rows = []
            for _ in range(LOCALITIES):
                men, women, homes = draw(500, 3000), draw(500, 3000), draw(400, 900)
                rows.append([men + women, men, women, homes, draw(300, homes)])
            rows.insert(0, [sum(column) for column in zip(*rows, strict=True)])
            people[name(town)] = rows[0][0]
            for n, counts in enumerate(rows):
                r = 2 + town * len(rows) + n
                locality = f"{name(draw(0, 9999))} {name(n)[4:].title()}" if n else "Total"
                sheet.write_row(r, 0, [f"{name(town // 100)}land", name(town), locality, 2022])
                sheet.write_row(r, 4, counts, whole)
                sheet.write(r, 9, draw(600, 999) / 10, decimal)
    return saved.getvalue(), people


def published() -> list[Indicator]:
    paths = sorted((Path(__file__).parents[1] / "data" / "registry").glob("*.yaml"))
    groups = (Group(**yaml.load(path.read_bytes(), yaml.CSafeLoader)) for path in paths)
    return [entry for group in groups for entry in group.indicators if entry.method == HUNT]


def swept(data: bytes, cities: list[City], indicators: list[Indicator]) -> list[Offer]:
    with tempfile.TemporaryDirectory() as index:
        document = open_document(data, "census.xlsx", index=Path(index))
        fields = {"size": len(data), "file": document.name, "suffix": ".xlsx", "role": "document"}
        source = Source(sha256=document.sha256, producer="Made up", **fields)
        return sweep(document, source, cities, indicators, {})


def values(data: bytes) -> object:
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    return book.get_sheet_by_index(0).to_python()


def timed(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def main() -> None:
    data, people = workbook()
    indicators = published()
    cities = [
        City(code=f"T{n}", names=[name(n)], country="GH", lon=0, lat=0)
        for n in range(7, TOWNS, 100)
    ]
    offers: list[Offer] = []
    peer, own = [], []
    for _ in range(3):
        peer.append(timed(lambda: values(data)))
        offers.clear()
        own.append(timed(lambda: offers.extend(swept(data, cities, indicators))))
    [counted] = (entry.code for entry in indicators if entry.name == "census_population")
    first = {one.city: one.raw["people"].value for one in offers[::-1] if one.indicator == counted}
    right = sum(first.get(city.code) == people[city.name] for city in cities)
    print(f"{len(offers)} offers. The population comes first for {right} of {len(cities)} cities.")
    print(f"python-calamine {min(peer):.2f} s; the sweep {min(own):.2f} s")
    print(f"{min(own) / min(peer):.1f} times as long. The first round took {own[0]:.2f} s.")


if __name__ == "__main__":
    main()
