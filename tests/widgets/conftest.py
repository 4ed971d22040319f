"""A synthetic town with streets and questions, and ways to work a screen's controls."""

import ipywidgets as w
import numpy as np
import pytest
from lxml import html
from support import studies
from support.grids import write_grid
from support.osm import Town, to_lonlat

from terriscan_lib import Study

CENSUS = """Synthetic census 2020,,,,
Place,Population,Males,Females,Households
North Village,48210,24000,24210,9100
Synthetic Town,61250,30000,31250,12400
<b>East</b> Village,17900,8900,9000,3300
Mock Suburb,20500,10500,10000,4100
"""
UNDATED = "Place,Unemployment rate (%)\nSynthetic Town,7.5\nNorth Village,9.1\n"


def build_asked(folder):
    """Two cities with no value, and two questions in the inbox: on a census, and an undated one."""
    study = Study.init(folder / "study", empty=True, **studies.QUIET)
    (lon, lat), (east, _) = to_lonlat(0, 0), to_lonlat(3500, 0)
    for code, name, x, km in (("SYN", "Synthetic Town", lon, 2), ("SUB", "Mock Suburb", east, 1)):
        study.city_add(code, name=name, country="IT", lon=x, lat=lat, radius_km=km)
    (documents := folder / "documents").mkdir()
    (documents / "census.csv").write_text(CENSUS, encoding="utf-8")
    (documents / "work.csv").write_text(UNDATED, encoding="utf-8")
    wanted = ["census_population", "households", "unemployment_rate"]
    assert len(study.hunt(documents, producer="Synthetic", indicator=wanted)["questions"]) == 2
    return study


def build_town(folder):
    """The same, measured on a grid and on streets. That is slow, so its tests are long."""
    study, (lon, lat) = build_asked(folder), to_lonlat(0, 0)
    y, x = np.mgrid[-60:60, -60:60]
    people = 400 * np.exp(-np.hypot(x, 1.3 * y) / 7)
    grid = write_grid(folder / "people.tif", people, west=lon - 0.12, north=lat + 0.12, cell=0.002)
    study.source_add(grid, role="population", producer="Synthetic", year=2020, per="cell")
    town = Town(folder)
    town.lattice(range(-1500, 1501, 250), range(-1200, 1201, 200), overhang=150)
    for at in range(12):
        town.node(190 * at - 1100, (at * 530) % 1900 - 950, amenity="school")
    study.source_add(town.write(), role="osm", producer="Synthetic", year=2024)
    assert study.run().ok


@pytest.fixture
def asked(built_once, tmp_path):
    return studies.copy(built_once("asked", build_asked), tmp_path / "asked")


@pytest.fixture(scope="session")
def town_to_copy(built_once):
    return built_once("town", build_town)


@pytest.fixture
def town(town_to_copy, tmp_path):
    return studies.copy(town_to_copy, tmp_path / "town")


class Hand:
    """Finds what is visible on a screen by its label, as a person would."""

    def __init__(self, screen):
        self.screen = screen

    def visible(self, kind, widget=None):
        widget = widget or self.screen._view
        if widget.layout.display != "none":
            if isinstance(widget, kind):
                yield widget
            for child in getattr(widget, "children", ()):
                yield from self.visible(kind, child)

    def labelled(self, label):
        return [one for one in self.visible(w.Widget) if getattr(one, "description", "") == label]

    def __getitem__(self, label):
        [found] = self.labelled(label)
        return found

    def __setitem__(self, label, value):
        self[label].value = value

    def press(self, label):
        self[label].click()
        return self.text()

    def double_click(self, label):
        """The browser sends both clicks to the button that it shows, and the kernel queues them."""
        button = self[label]
        button.click()
        button.click()
        return self.text()

    def pick(self, label, words):
        """Choose the one entry of a list that has these words."""
        [self[label].value] = (value for text, value in self[label].options if words in text)

    def ticks(self):
        """The boxes of the grid's cells, by what they show."""
        [grid] = self.visible(w.GridBox)
        return {box.description: box.value for box in grid.children if isinstance(box, w.Checkbox)}

    def errors(self):
        return " ".join(self.all("//*[@role='alert']//text()"))

    def all(self, path):
        page = "".join(f"<div>{one.value}</div>" for one in self.visible(w.HTML))
        return html.fromstring(f"<div>{page}</div>").xpath(path)

    def text(self):
        return " ".join(" ".join(self.all("//text()")).split())

    def rows(self, css):
        lines = self.all(f"//table[contains(@class, '{css}')]/tbody/tr")
        return [[cell.text_content() for cell in line] for line in lines]


@pytest.fixture
def hand():
    return Hand
