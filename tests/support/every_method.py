"""A synthetic study that uses every primitive, citations, absences and a method of its own."""

import json

import numpy as np
import xlsxwriter
from support import studies
from support.grids import write_grid
from support.mixed import HOMES, write_streets
from support.publications import cite_census, register_producers, write
from support.servers import world_bank_reply

PLACES = [
    *(("amenity", kind) for kind in ("pharmacy", "marketplace", "bank", "college")),
    ("highway", "bus_stop"),
    ("leisure", "park"),
    ("shop", "bakery"),
    ("tourism", "hotel"),
]
RESULTS = """<html lang="en"><head><meta charset="utf-8"><title>Search results</title></head><body>
<form role="search" action="/search"><input type="search" name="q" value="{query}"></form>
<main><h1>Search results for “{query}”</h1><p>2 results found.</p><ol>
<li><a href="/reports/prices-2021.pdf">Consumer prices, 2021</a>
<p>The index rose by 3.1% over the year, and food prices by 4.4%.</p></li>
<li><a href="/reports/trade-2022.pdf">Foreign trade, 2022</a>
<p>Exports and imports by partner and product, with series from 2012.</p></li>
</ol></main><footer>{url}</footer></body></html>"""


def grids():
    """In ALPHA's square of 16 cells, people rise by 10% and built area by 30% in five years."""
    town = np.zeros((30, 30))
    town[2:5, 2:6] = 1
    return [
        ("population", "cell", 2015, np.full((30, 30), 2000.0)),
        ("population", "cell", 2020, np.full((30, 30), 2200.0)),
        ("built_up", "cell", 2015, town * 400_000),
        ("built_up", "cell", 2020, town * 520_000),
        ("built_up_nres", "cell", 2020, town * 52_000),
        ("built_volume", "cell", 2020, town * 2_000_000),
        ("land_cover", "class", 2020, 10 + town * 40),
        ("elevation", "value", 2020, np.tile(300 + 10 * np.arange(30.0), (30, 1))),
        ("night_lights", "value", 2020, town * 8),
    ]


def _add_sources(study, folder):
    for role, per, year, values in grids():
        placed = {"west": studies.WEST, "north": studies.NORTH, "cell": studies.CELL}
        path = write_grid(folder / f"{role}-{year}.tif", values, **placed)
        study.source_add(path, role=role, producer="Synthetic", year=year, per=per)
    streets = write_streets(folder)
    nodes = "".join(
        f'<node id="{200 + n}" lon="2.03{n}" lat="24.955"><tag k="{key}" v="{value}"/></node>\n'
        for n, (key, value) in enumerate(PLACES)
    )
    studies.edit(streets, "<way ", f"{nodes}<way ")
    study.source_add(streets, role="osm", producer="Synthetic", year=2024)
    reply = world_bank_reply("SP.URB.TOTL.IN.ZS", "DZA", {2020: 50.0})
    table = write(folder, "urban.json", json.dumps(reply))
    study.source_add(table, role="national", producer="Synthetic")


def _survey(folder):
    """Column B shows its 0.64 as 64%."""
    with xlsxwriter.Workbook(folder / "survey.xlsx") as book:
        sheet, percent = book.add_worksheet("T1"), book.add_format({"num_format": "0%"})
        sheet.write_row(0, 0, ["Place", "Sewer connection, 2020", "Hospital beds, 2020"])
        for row, (place, share, beds) in enumerate([("Omega", 0.8, 3100), ("Alpha", 0.64, 120)], 1):
            sheet.write_row(row, 0, [place, None, beds])
            sheet.write(row, 1, share, percent)
    return folder / "survey.xlsx"


def _cite(study, folder):
    cite_census(study, folder)
    told = {"year": 2020, "tier": "city", "producer": "Test office"}
    at = {"sheet": "T1", "cell": "B3"}
    survey = _survey(folder)
    study.cite("ALPHA", "sewer_connection", survey, locator=at, value=64, **told)
    study.cite("ALPHA", "hospital_beds", survey, locator=at | {"cell": "C3"}, value=120, **told)
    (folder / "documents").mkdir()
    rows = "Place,Year,Electricity access (%)\nAlpha,2020,91\nOmega,2020,99\n"
    write(folder / "documents", "power.csv", rows)
    study.hunt(folder / "documents", producer="Test office", indicator="electricity_access")


def _prove_an_absence(study, folder, indicator, words, page):
    def consult(url, queries, **options):
        saved = write(folder, "saved.html", page.format(url=url, query=queries[0][3:]))
        study.absence_consult("ALPHA", indicator, file=saved, url=url, query=queries, **options)

    for home in HOMES:
        consult(f"{home}/search/{indicator}", words[:2])
    consult(f"{HOMES[0]}/archive/{indicator}", words[2:], second_pass=True)
    told = {"tier": "city", "period": "2015-2024", "by": "The tester"}
    assert study.absence_attest("ALPHA", indicator, **told).ok


def build(folder):
    study = studies.Study.init(folder / "study", empty=True, **studies.QUIET)
    study.city_add("ALPHA", name="Alpha", country="DZ", lon=2.04, lat=24.96)
    study.envelope_add("ALPHA", studies.write_outline(folder / "alpha.geojson", studies.square()))
    _add_sources(study, folder)
    own = [
        "people = population.count(lot.site(city), grid=grid).values['people']",
        "lot.propose(city, 'half', lot.record(city, {'amount': people / 2}, grid=grid))",
    ]
    studies.add_method(study, "half", own)
    register_producers(study, *HOMES)
    _cite(study, folder)
    words = ["en:literacy Alpha", "fr:alphabétisation Alpha", "en:able to read and write"]
    _prove_an_absence(study, folder, "literacy_rate", words, RESULTS)
    assert study.run().ok
    return study.path
