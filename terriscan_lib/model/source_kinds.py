"""The kinds of source, in one table: what each role means to the rest of the library.

To add a kind, add a row to `KINDS`. A grid needs nothing else. Any other format also needs its
reader: a function in `measure` marked `@cutter`, whose stored name goes in the row.

Raster formats keep a unit as free text, so the functions above the table read it by its words.
Nothing heavy is imported here, since every command loads this module.
"""

import re
import unicodedata
from collections.abc import Callable, Collection
from typing import Literal, NamedTuple

Per = Literal["cell", "km2", "percent", "fraction", "class", "value"]
"""What a grid's number is: an amount per cell, a density, a cover, a class, or a reading."""
Holds = Literal["points", "lines", "polygons", "stops"]
"""What a researcher's own layer has in it, if it is no grid. Stops are those of a GTFS feed."""


class Conversion(NamedTuple):
    """What the unit that a file declares says of its numbers."""

    per: Per | None = None
    """What the numbers are, where the unit tells."""
    factor: float = 1
    """Multiplies them into the unit of their kind of source."""


_METRE = "met(?:er|re)s?"
_METRES = {
    r"(?:u ?s )?survey f(?:oo|ee)?t|u ?s f(?:oo|ee)?t|f(?:oo|ee)?t ?us": 1200 / 3937,
    r"f(?:oo|ee)?t|pieds?": 0.3048,
    r"yd|yards?": 0.9144,
    r"inch(?:es)?": 0.0254,
    r"mi|miles?": 1609.344,
    rf"mm|milli{_METRE}": 0.001,
    rf"cm|centi{_METRE}": 0.01,
    rf"dm|deci{_METRE}": 0.1,
    rf"km|kilo{_METRE}": 1000,
    rf"m|masl|{_METRE}|mètres?|metros?": 1,
}
_LENGTH = "|".join(_METRES)
_SQUARE_METRES = {"ha": 1e4, "hectare": 1e4, "acre": 4046.8564224}
_AREA = rf"\b(?:(?:sq|square) ?({_LENGTH})|({_LENGTH}) ?(?:2|squared)|(ha|hectare|acre)s?1?)\b"
_VOLUME = rf"\b(?:(?:cu|cubic) ?({_LENGTH})|({_LENGTH}) ?3)\b"
_NANOWATTS = {"n": 1, "nano": 1, "u": 1e3, "μ": 1e3, "micro": 1e3, "m": 1e6, "milli": 1e6, "": 1e9}
_MICROGRAMS = {"u": 1, "μ": 1, "mu": 1, "micro": 1, "m": 1e3, "milli": 1e3, "": 1e6, "k": 1e9}
_NO_UNIT = {"", "1", "unknown", "unspecified", "undefined", "none", "n a", "elevation", "height"}


def _words(unit: str) -> str:
    """A unit in lower case with no punctuation: "People/km²" becomes "people km2"."""
    plain = unit.casefold().translate(str.maketrans("²³", "23", "^*⁻"))
    return " ".join(re.findall(r"[^\W_]+|%", re.sub(r"-(?=[123]\b)", "", plain)))


def states_a_unit(text: str) -> bool:
    """Whether a file's unit is a real one, and not a word that programs write for none."""
    return _words(text) not in _NO_UNIT


def _metres(length: str) -> float:
    return next(size for pattern, size in _METRES.items() if re.fullmatch(pattern, length))


def _areas_m2(words: str) -> list[float]:
    """The size in m² of each unit of area that the words name."""
    return [
        _SQUARE_METRES[named] if named else _metres(before or after) ** 2
        for before, after, named in re.findall(_AREA, words)
    ]


def _to_metres(words: str) -> Conversion | None:
    length = re.search(rf"\b(?:{_LENGTH})\b(?! \d\b)", words)
    if not length or _areas_m2(words):
        return None
    multiple = re.match(r"(\d+(?: \d+)?) ", words)
    times = float(multiple[1].replace(" ", ".")) if multiple else 1.0
    return Conversion(None, _metres(length[0]) * times)


def _to_people(words: str) -> Conversion | None:
    many = {r"\bthousands?\b|^1 ?000s?\b": 1e3, r"\bmillions?\b": 1e6}
    factor = next((size for pattern, size in many.items() if re.search(pattern, words)), 1)
    if re.search(r"%|\bpercent", words):
        return Conversion("percent")
    if re.search(r"(pixel|cell)s?\b", words):
        return Conversion("cell", factor)
    if re.search(rf"\d ?(?:{_LENGTH}) ?2\b", words):
        return None  # "per 100 m2" is often written for a cell of 100 m by 100 m
    if areas := _areas_m2(words):
        return Conversion("km2", factor * 1e6 / areas[0])
    counted = re.fullmatch(r"(number of )?(persons?|people|inhabitants|residents|counts?)", words)
    return Conversion("cell" if counted else None, factor)


def _to_square_metres(words: str) -> Conversion:
    areas = _areas_m2(words)
    if re.search(r"%|\bper ?cent", words):
        return Conversion("percent")
    if re.search(r"\b(fraction|proportion)", words):
        return Conversion("fraction")
    if len(areas) == 2 and not re.search(r"(pixel|cell)s?\b", words):
        return Conversion("fraction", areas[0] / areas[1])
    return Conversion("cell", areas[0]) if areas else Conversion()


def _to_cubic_metres(words: str) -> Conversion | None:
    if volume := re.search(_VOLUME, words):
        cubic_metres = _metres(volume[1] or volume[2]) ** 3
        return None if _areas_m2(words) else Conversion("cell", cubic_metres)
    return None if re.search(rf"\b(?:{_LENGTH})2?\b", words) else Conversion()


def _to_radiance(words: str) -> Conversion | None:
    power = re.match(rf"({'|'.join(_NANOWATTS)}) ?w(?:atts?)?\b", words)
    if power and (areas := _areas_m2(words)):
        return Conversion(None, _NANOWATTS[power[1]] * 1e-4 / areas[0])
    return None if re.match(r"dn\b|digital number", words) else Conversion()


def _to_micrograms(words: str) -> Conversion | None:
    mass = re.match(rf"({'|'.join(_MICROGRAMS)}) ?g(?:ram(?:me)?s?)?\b", words)
    if mass and (volume := re.search(_VOLUME, words)):
        return Conversion(None, _MICROGRAMS[mass[1]] / _metres(volume[1] or volume[2]) ** 3)
    return None


class Plausible(NamedTuple):
    """The numbers that a grid may hold. Any other is usually an undeclared nodata code."""

    rule: str
    """Completes the refusal "it holds 65535, but …"."""
    low: float = -1e30
    high: float = 1e30
    high_is_per_km2: bool = False
    """Whether, for an amount per cell, `high` is multiplied by the cell's area in km²."""
    least_km2: float = 0
    """A smaller cell is allowed as much as one of this area."""
    never: tuple[float, ...] = ()
    only: tuple[int, ...] = ()


GRID_CUTTER = "grids.box"


class Kind(NamedTuple):
    """One kind of source. A source names its kind by its `role`, which is `source add --as`."""

    label: str
    """What messages call it, as in "Add OpenStreetMap data"."""
    files: str
    """The files that it takes, and their unit."""
    cutter: str = GRID_CUTTER
    """The stored name of its reader, which checks a new file and cuts a city's window from it."""
    buffer_m: int = 0
    """How far around an envelope it is cut to find water. A method may ask for another margin."""

    pers: tuple[Per, ...] = ()
    """What a grid's numbers may be."""
    unit: str = ""
    """The unit in which `Lot.grid` gives a grid, whatever its file holds."""
    read_unit: Callable[[str], Conversion | None] | None = None
    """Converts the words of a declared unit, or gives None if they cannot be of this quantity."""
    plausible: Plausible | None = None
    colours: str = "YlGnBu"
    """The matplotlib colour map in which the workbench draws a grid."""
    is_height: bool = False
    """Its numbers are heights: a vertical CRS applies to them, and the sea lies at 0."""
    zero_in_towns: bool = False
    """A town may show as zero, so zeros there are no sign that a world file stops short."""
    is_sparse: bool = False
    """It marks only where something is, so a constrained file may be blank all over a city."""
    blank_up_to: float | None = None
    """No reading is this low, so such a number means no data even if the file does not say so."""
    lookalikes: tuple[tuple[str, str], ...] = ()
    """Patterns in the names of files that are easily taken for it, each with what it shows."""
    by_age: bool = False
    """An epoch is one grid for each of `AGES`, and each source states its `age`."""

    in_git: bool = False
    """It is small, and kept in the study's history. Others are kept in outputs/parents."""
    is_extract: bool = False
    """Files are cut from one database: any two of a year join, and each may have a polygon."""
    is_cited: bool = False
    """Figures are cited from it, not measured on it."""
    is_outside: bool = False
    """It holds another producer's figures, which are shown beside values and never become one."""
    is_packaged: bool = False
    """It comes with TerriScan, and a new study starts with it."""

    @property
    def is_grid(self) -> bool:
        """Whether its files are rasters."""
        return self.cutter == GRID_CUTTER

    def conversion(self, unit: str, per: Per | None = None) -> Conversion | None:
        """What a file's declared unit says of a grid of this kind, or None if it cannot be one."""
        if not states_a_unit(unit):
            return Conversion()
        if self.read_unit:
            return self.read_unit(_words(unit))
        # With no reader for the quantity, only an amount's denominator can be understood.
        denominator = re.search(r"(?:/|\bper\b)(.*)|(\w+\W*-[12]\b)", unit.casefold())
        areas = _areas_m2(_words(denominator[0])) if denominator and per in ("cell", "km2") else []
        return Conversion("km2", 1e6 / areas[0]) if areas else Conversion()

    def limits(self, per: Per | None) -> Plausible:
        """The numbers that a grid of this kind may hold, given what they are."""
        if per in ("percent", "fraction"):
            whole = 100 if per == "percent" else 1
            return Plausible(f"a {per} runs from 0 to {whole}", 0, whole * (1 + 1e-6))
        if self.plausible:
            return self.plausible
        if per in ("cell", "km2"):
            return Plausible("an amount is finite and not negative", low=0)
        return Plausible("no reading is that large")


WORLDCOVER = {
    10: "trees",
    20: "shrubs",
    30: "grass",
    40: "crops",
    50: "built-up",
    60: "bare",
    70: "snow and ice",
    80: "water",
    90: "wetland",
    95: "mangroves",
    100: "moss and lichen",
}
"""The classes of ESA WorldCover, by their code."""

AGES = (0, 1, *range(5, 95, 5))
"""The first age of each of WorldPop's age groups. The last group has no end."""

# Several times the densest hectare ever counted. One tower can fill a smaller cell.
_PEOPLE = Plausible(
    "no cell holds that many people",
    low=0,
    high=2_000_000,
    high_is_per_km2=True,
    least_km2=0.01,
    never=(65535,),
)
# Producers reckon a cell's area on a sphere and round it, hence the 2% to spare.
_BUILT_SURFACE = Plausible(
    "a built surface lies between 0 and the cell's area in m²", 0, 1.02e6, high_is_per_km2=True
)

KINDS: dict[str, Kind] = {
    "population": Kind(
        "population",
        "a grid of people per cell or per km²",
        pers=("cell", "km2"),
        unit="people per cell",
        read_unit=_to_people,
        plausible=_PEOPLE,
    ),
    "age_grid": Kind(
        "age-group",
        "WorldPop's grid of one age group, both sexes, under its published name",
        pers=("cell",),
        unit="people per cell",
        read_unit=_to_people,
        plausible=_PEOPLE,
        by_age=True,
    ),
    "built_up": Kind(
        "built-up",
        "a grid of built surface, in m² per cell or as a share of the cell",
        pers=("cell", "percent", "fraction"),
        unit="m² per cell",
        read_unit=_to_square_metres,
        plausible=_BUILT_SURFACE,
    ),
    "built_up_nres": Kind(
        "built-up-nres",
        "a grid of non-residential built surface, in m² per cell or as a share of the cell",
        pers=("cell", "percent", "fraction"),
        unit="m² per cell",
        read_unit=_to_square_metres,
        plausible=_BUILT_SURFACE,
    ),
    "built_volume": Kind(
        "built-volume",
        "a grid of building volume, in m³ per cell",
        pers=("cell",),
        unit="m³ per cell",
        read_unit=_to_cubic_metres,
        plausible=Plausible(
            "no cell holds that many m³ of buildings", 0, 1e9, high_is_per_km2=True
        ),
    ),
    "net_building_height": Kind(
        "building-height",
        "a grid of the mean height of each cell's buildings, in m",
        pers=("value",),
        unit="m",
        read_unit=_to_metres,
        plausible=Plausible("no cell's buildings are that high", 0, 900, never=(255,)),
        lookalikes=(("agbh", "a gross height, which averages over open ground; use ANBH"),),
        zero_in_towns=True,
    ),
    "land_cover": Kind(
        "land-cover",
        "a grid of ESA WorldCover classes",
        pers=("class",),
        plausible=Plausible(
            "land cover must use the class codes of ESA WorldCover", only=tuple(WORLDCOVER)
        ),
        colours="tab20",
    ),
    "elevation": Kind(
        "elevation",
        "a grid of heights above sea level, in m",
        buffer_m=5000,  # the sea shows as a wide flat, of which an envelope may hold only a corner
        pers=("value",),
        unit="m",
        read_unit=_to_metres,
        plausible=Plausible("land lies between -500 and 9,000 m", -500, 9000),
        is_height=True,
    ),
    "night_lights": Kind(
        "night-lights",
        "a grid of radiance, in nW per cm² per sr",
        pers=("value",),
        unit="nW per cm² per sr",
        read_unit=_to_radiance,
        plausible=Plausible(
            "no radiance in nW per cm² per sr is like it", -10, 1e6, never=(65535,)
        ),
        zero_in_towns=True,
    ),
    "satellite_pm25": Kind(
        "PM2.5",
        "a grid of annual mean PM2.5, in µg per m³",
        pers=("value",),
        unit="µg per m³",
        read_unit=_to_micrograms,
        plausible=Plausible("no year's mean in µg per m³ is that high", 0, 2000),
        colours="YlOrBr",
        blank_up_to=0,
    ),
    "river_flood_100y": Kind(
        "river-flood",
        "a grid of the depth of the 100-year river flood, in m",
        pers=("value",),
        unit="m",
        read_unit=_to_metres,
        plausible=Plausible("no flood is that deep", 0, 1000, never=(255,)),
        lookalikes=(
            (r"(?<![a-z])rp_?0*(?!100(?!\d))[1-9]", "of another return period than 100 years"),
            ("inuncoast", "of coastal floods"),
            (r"rcp\dp\d", "of a future climate"),
            ("depth_reclass", "in classes of depth, and not in metres"),
        ),
        colours="Blues",
        zero_in_towns=True,
        is_sparse=True,
    ),
    "river_mask": Kind(
        "river-mask",
        "a flood map's mask, with 1 on permanent water",
        pers=("class",),
        plausible=Plausible("a mask holds only 0 and 1", only=(0, 1)),
        colours="Blues",
        is_sparse=True,
    ),
    "osm": Kind(
        "OpenStreetMap",
        "an extract in PBF, XML or Overpass JSON",
        cutter="osm.window",
        buffer_m=2000,
        is_extract=True,
    ),
    "national": Kind(
        "national",
        "a World Bank or ND-GAIN table, as published",
        cutter="national.country",
        in_git=True,
    ),
    "un_habitat_table": Kind(
        "UN-Habitat",
        "a city table of UN-Habitat's, to show beside the values",
        cutter="files.whole",
        in_git=True,
        is_outside=True,
    ),
    "gazetteer": Kind(
        "gazetteer",
        "GeoNames' table of towns",
        cutter="gazetteer.country",
        in_git=True,
        is_packaged=True,
    ),
    "document": Kind(
        "document",
        "a publication or table to cite from",
        cutter="files.whole",
        in_git=True,
        is_cited=True,
    ),
}
"""Every kind of source that the library knows, by its role."""

ROLES = tuple(role for role, kind in KINDS.items() if not kind.is_packaged)
"""The roles that `source add` knows. Any other names a layer of the researcher's own."""

WATER_EVIDENCE = ("land_cover", "osm", "elevation", "population", "built_up")
"""The roles that show where a city's water is, best first. Changing it changes land areas."""


def kind_of(role: str, per: Per | None = None, holds: Collection[Holds] = ()) -> Kind:
    """The kind that a role names.

    A role outside the table is a researcher's own: a grid if it has a `per`, features or a feed if
    it `holds` them, and otherwise a small file that a method reads whole.
    """
    if role in KINDS:
        return KINDS[role]
    label = role.replace("_", "-")
    if "stops" in holds:
        return Kind(label, "a GTFS feed", cutter="gtfs.stops")
    if holds:
        return Kind(label, "points, lines or polygons", cutter="features.near")
    if per is None:
        return Kind(label, "any small file", cutter="files.whole", in_git=True)
    grid = Kind(label, "any grid", pers=(per,))
    return grid._replace(colours="tab20") if per == "class" else grid


def short_name(text: str) -> str:
    """A role's or indicator's name as it is stored: "Écoles privées" becomes "ecoles_privees"."""
    letters = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.sub(r"[\s-]+", "_", "".join(letters).strip().lower())


def _edits(first: str, second: str) -> int:
    """How many letters must be added, dropped, changed or swapped to make one word the other."""
    rows = [list(range(len(second) + 1))]
    for i, letter in enumerate(first, 1):
        rows.append(row := [i])
        for j, other in enumerate(second, 1):
            ways = [row[-1] + 1, rows[-2][j] + 1, rows[-2][j - 1] + (letter != other)]
            if i > 1 and j > 1 and first[i - 2 : i] == second[j - 2 : j][::-1]:
                ways.append(rows[-3][j - 2] + 1)
            row.append(min(ways))
    return rows[-1][-1]


_OTHER_NAMES = {
    **dict.fromkeys(("pop", "people", "inhabitants", "worldpop"), "population"),
    **dict.fromkeys(("built", "builtarea", "builtsurface"), "built_up"),
    **dict.fromkeys(("dem", "elev", "altitude"), "elevation"),
    **dict.fromkeys(("lights", "ntl", "viirs", "nighttimelights"), "night_lights"),
    **dict.fromkeys(("doc", "docs"), "document"),
    "worldcover": "land_cover",
    "openstreetmap": "osm",
}


def mistaken_for(role: str) -> str | None:
    """The role in the table that this one, which is not in it, was probably meant to be.

    >>> [mistaken_for(role) for role in ("populaton", "nightlight", "pop", "pollution")]
    ['population', 'night_lights', 'population', None]
    """
    word = role.replace("_", "")
    near = min(KINDS, key=lambda known: _edits(word, known.replace("_", "")))
    allowed = 2 if len(near) >= 10 else 1
    return near if _edits(word, near.replace("_", "")) <= allowed else _OTHER_NAMES.get(word)
