"""What a document gives for each area that may stand for a city, in tables and in sentences."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from terriscan_lib.model.cities import City
from terriscan_lib.model.records import Tier
from terriscan_lib.model.sources import Source
from terriscan_lib.read import joins, numbered_tables, series
from terriscan_lib.read.areas import Area, kind_beside, subject_of
from terriscan_lib.read.attribution import PlaceInDocument, names_another_place
from terriscan_lib.read.documents import Document
from terriscan_lib.read.glossary import area_rank, sense
from terriscan_lib.read.place_names import PlaceName, country_names
from terriscan_lib.read.printed_figures import SentenceFigure
from terriscan_lib.read.sentences import of_sentence
from terriscan_lib.read.series import Series
from terriscan_lib.read.words import fold

# A sentence with one of these is about a plan or a project, and not about the city as it is.
_NOT_A_FACT = re.compile(
    r"\b(?:will|shall|would|target\w*|aim\w*|expect\w*|plann?ed|train\w*|benefi\w*|distribut\w*"
    r"|construct\w*|provid\w*|support\w*|sera|seront|prevue?s?|objectif|meta|preve|akan|se dat)\b"
)


@dataclass
class Place:
    """What a document gives for one area that may stand for a city."""

    tier: Tier
    units: dict[str, list[Series]] = field(default_factory=lambda: defaultdict(list))
    """By statistical unit, or all under '' for the city as a whole."""
    score: float = 0
    questions: tuple[str, ...] = ()
    unsure_area: str = ""
    """The area's key, where a person must say that it is the city."""
    stands_in: Tier | None = None
    """For the urban part of a larger area: that area's tier."""
    respelt: bool = False
    """Its name is only like the city's."""


def _usable(matches: list[joins.Match]) -> Iterator[tuple[dict[str, Area], Place]]:
    """The areas of one city in one table, by unit, with what a doubtful join costs and asks."""
    if (clear := matches[0].area) and all(match.area for match in matches):
        rows = clear.namesakes if len(matches) == 1 else [clear]
        if clear.tier and len(rows) == 1:
            yield {match.unit: match.area for match in matches if match.area}, Place(clear.tier)
        # A list gives a province before the town of its name. Many such rows are a register.
        for n, area in enumerate(rows[::-1] if 1 < len(rows) < 4 else ()):
            asked = (f"Is row {area.row} {matches[0].city.name}? Another row has that name too.",)
            if area.tier:
                yield (
                    {"": area},
                    Place(area.tier, score=-1 - n, questions=asked, unsure_area=area.key),
                )
    elif len(matches) == 1 and (areas := matches[0].alternatives) and (tier := areas[0].tier):
        match = matches[0]
        for area in [area for area in areas if area.tier == tier][:2]:
            asked = (f"Is “{area.key}” {match.city.name}? Here {match.why}.",)
            respelt = not PlaceName(area.names).is_all_of(area.label, header=True)
            yield (
                {"": area},
                Place(tier, score=-1, questions=asked, unsure_area=area.key, respelt=respelt),
            )


def _readings(
    place: Place, area: Area, given: Series, city: City
) -> Iterator[tuple[Place, Series]]:
    """An area as what it is, and a district's urban part as what may stand for its town."""
    yield place, given
    if (place.tier, city.tier) == ("district", "city") and (urban := given.urban()).data:
        asked = (*place.questions, f"It is the urban part of “{area.label}”.")
        part = replace(place, tier="city", score=place.score - 1.2, questions=asked)
        yield replace(part, stands_in="district"), urban


def in_tables(
    document: Document,
    source: Source,
    cities: Sequence[City],
    sizes: Mapping[str, float],
    settled: Mapping[str, str],
) -> dict[str, list[Place]]:
    """For each city, the areas that stand for it. Those of one kind are one across tables."""
    places: dict[str, dict[object, Place]] = {city.code: {} for city in cities}
    title = f"{source.product} {source.producer}".strip()
    for table in numbered_tables.tables(document):
        joined = joins.join(table, cities, sizes=sizes, settled=settled, title=title)
        for city, matches in groupby(joined, lambda match: match.city):
            for areas, found in _usable(list(matches)):
                for unit, area in areas.items():
                    whole = series.of_area(area, table.number, source.product, source.year)
                    for place, given in _readings(found, area, whole, city):
                        key = (place.tier, place.stands_in, place.score, place.unsure_area, *areas)
                        fresh = replace(place, units=defaultdict(list))
                        kept = places[city.code].setdefault((*key, place.respelt), fresh)
                        kept.units[unit] += [given] if given.data else []

    # Where the document has the city under its own name, a name like it is another place's.
    return {
        code: [place for place in found.values() if not place.respelt] or [*found.values()]
        for code, found in places.items()
    }


def _tier_of_kind(kind: str, otherwise: Tier) -> Tier:
    tiers: dict[int | None, Tier] = {0: "national", 1: "province", 2: "district", None: otherwise}
    return "city" if "city" in sense(kind).notions else tiers.get(area_rank(kind), "city")


def in_sentences(document: Document, source: Source, city: City, usual: Tier) -> list[Place]:
    """The sentences that name the city, or that speak of "the municipality" in its own document.

    `usual` is the tier that the city's bare name has in the document's tables.
    """
    target = PlaceInDocument.of(document, city.spellings, source.product)
    place = target.place
    implied = subject_of(document, place, f"{source.product} {source.producer}".strip())
    own_tier = usual if implied is None else _tier_of_kind(implied, usual)
    places: dict[Tier, Place] = {}
    for part, words in enumerate(document.words):
        if implied is None and not place.in_folded(words):
            continue
        for sentence, some in groupby(
            document.content(part).sentence_figures, lambda f: f.sentence
        ):
            figures: list[SentenceFigure] = list(some)
            if len(figures) > 12 or _NOT_A_FACT.search(fold(sentence)):
                continue
            tier = own_tier
            if place.named_in(sentence):
                kind = kind_beside(place, sentence)
                wide = "province" in sense(sentence).notions and implied is None
                tier = _tier_of_kind(kind, "province" if wide else own_tier)
                if implied is None:
                    figures = [figure for figure in figures if target.place_of(figure).holds]
            elif implied is None or _is_about_elsewhere(sentence, place):
                continue
            if not figures:
                continue
            given = of_sentence(figures, city.spellings, document.decimal_mark)
            # "A staff strength of 35" may be one department's.
            if not place.named_in(sentence) and not sense(sentence).notions & {"city", "district"}:
                given.data = [datum for datum in given.data if datum.form != "amount"]
            if given.data:
                places.setdefault(tier, Place(tier, score=-0.8)).units[""].append(given)
    return list(places.values())


def _is_about_elsewhere(sentence: str, place: PlaceName) -> bool:
    notions = sense(sentence).notions
    wider = notions & {"country", "national", "province"} and not notions & {"city", "district"}
    return bool(wider) or ("city" not in notions and names_another_place(sentence, place))


def national_labels(city: City) -> tuple[str, ...]:
    """The labels under which a table may give the figures of a city's whole country."""
    return (*country_names(city.country), "National", "Nacional", "Nationale", "Cả nước")


def national_figures(document: Document, source: Source, city: City) -> list[Series]:
    """The country's own figures, in the tables that have a row or a column for it."""
    return [
        series.of_area(area, table.number, source.product, source.year)
        for table in numbered_tables.tables(document)
        for area in table.areas(national_labels(city))[:1]
        if area.axis != "table"
    ]
