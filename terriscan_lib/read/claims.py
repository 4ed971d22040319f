"""The place, year and title that are put to a document, and how a figure is judged by them."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from terriscan_lib.model.quotes import Excerpt
from terriscan_lib.read.documents import Document
from terriscan_lib.read.glossary import sense
from terriscan_lib.read.notation import years
from terriscan_lib.read.place_names import Finding, PlaceInTable, PlaceName, place_in_sentence
from terriscan_lib.read.printed_figures import Figure, Mention, Tabled, Written, excerpt_of
from terriscan_lib.read.tables import Table
from terriscan_lib.read.words import fold

_ELSEWHEN = re.compile(
    r"\b(?:from|since|previous|last|earlier|ago|next|compar\w+|against|contre|depuis|precedente?"
    r"|dernier\w*|desde|anterior|frente|contra|so voi|truoc|السابق|مقارنه|مقابل)\b"
)
_EARLIER = re.compile(r"\b(?:previous|prior|last year|precedente?|anterior|truoc|السابقه?)\b")


def _among(*labels: str) -> frozenset[int]:
    return frozenset(year for label in labels for year in years(label))


def _listed(found: frozenset[int]) -> str:
    return ", ".join(map(str, sorted(found)))


def _against(year: int | None, found: frozenset[int], where: str, *, firm: bool) -> Finding:
    if year is None or found == {year}:
        return Finding("verified", years=found)
    if year in found:
        reason = f"{where} names {_listed(found)}, and does not say which is this figure's."
        return Finding("undecidable", reason, years=found)
    firm = firm and not min(found) < year < max(found)
    reason = f"{where} names {_listed(found)}, not {year}."
    return Finding("refuted" if firm else "undecidable", reason, years=found)


def _in_table(figure: Tabled, year: int | None) -> Finding | None:
    table, row = figure.table, figure.row
    if found := _among(*row.labels.values(), *figure.headers):
        return _against(year, found, "The figure's row or column", firm=True)
    if table.dated and year is not None and table.dated | _among(*table.caption) != {year}:
        reason = f"The table has labels for {_listed(table.dated)}, and this figure has none."
        return Finding("undecidable", reason)
    if year is not None and len(table.columns) > 1 and not figure.headers:
        return Finding("undecidable", "The column has no header, so may be for any year.")
    own = fold(" ".join((*row.labels.values(), *figure.headers)))
    if year is not None and _EARLIER.search(own) and "change" not in sense(own).notions:
        return Finding("undecidable", "The figure's labels point to an earlier period.")
    if found := _among(*table.caption, *(h for c in row.labels for h in table.headers.get(c, ()))):
        return _against(year, found, "The table's caption", firm=True)
    if found := _among(*table.notes):
        return _against(year, found, "The table's source line or sheet name", firm=False)
    return None


def _in_sentence(said: Mention, year: int | None) -> Finding | None:
    sentence = said.before + " " + said.after
    if not (found := years(sentence)):
        if year is not None and (around := years(said.paragraph)):
            reason = f"The sentence names no year; its paragraph names {_listed(around)}."
            return Finding("undecidable", reason)
        return None
    link = r"(?:in|en|em|for|pour|năm|عام|سنة|في|\()"
    attached = re.match(rf"[^\d,;]{{0,40}}?{link} ?(?:[^\W\d]+ )?(\d{{4}})\b(?![-/]\d)", said.after)
    # "In 2013 it was 5 and in 2023 it was 7" puts each year before its number.
    parted = attached and re.search(r"\b(?:and|et|y|e|và|but|mais)\b", attached[0])
    if attached and years(attached[1]) and not parted and not _ELSEWHEN.search(fold(attached[0])):
        return _against(year, years(attached[1]), "The sentence", firm=True)
    if year is not None and found == {year} and _ELSEWHEN.search(fold(sentence)):
        return Finding("undecidable", "The sentence compares two periods.", years=found)
    return _against(year, found, "The sentence", firm=False)


def year_of(document: Document, figure: Figure, year: int | None, title: str) -> Finding:
    if isinstance(figure, Tabled):
        finding = _in_table(figure, year)
    else:
        finding = _in_sentence(figure.mention, year)
    if finding or year is None:
        return finding or Finding("verified")
    around, typed = document.years_around(figure.part), years(title)
    if around == {year} and typed <= {year} and not document.paged:
        return Finding("verified", years=around)
    if around and year not in around:
        return _against(year, around, "The text around the figure", firm=False)
    source = "The title" if typed else "The file's name"
    if not (typed := typed or years(document.name)):
        if around == {year}:
            return Finding("verified", years=around)
        reason = (
            f"Nothing near the figure names a year. If the source says {year}, add it to --title."
        )
        return Finding("undecidable", reason)
    if typed != {year}:
        return Finding("undecidable", _against(year, typed, source, firm=False).reason)
    return Finding("attested")


class Claim:
    def __init__(self, document: Document, places: Sequence[str], title: str) -> None:
        self.document, self.place, self.title = document, PlaceName(places), title
        self._tables: dict[Table, PlaceInTable] = {}

    @classmethod
    def on(cls, document: Document, places: Sequence[str], title: str) -> "Claim":
        key = (tuple(places), title)
        if key not in document.searches:
            document.searches[key] = cls(document, places, title)
        claim: Claim = document.searches[key]
        return claim

    @cached_property
    def _national(self) -> bool:
        """A country's own publication names it in front, or throughout, and not in each table."""
        if not self.document.paged:
            return False
        naming = [self.place.in_folded(words) for words in self.document.words]
        return (naming[0] or 4 * sum(naming) >= len(naming)) and self.place.is_country

    def in_table(self, part: int, table: Table) -> PlaceInTable:
        if table not in self._tables:
            # Where the place has a sheet of its own, the title does not speak for the others.
            elsewhere = not self.document.paged and any(
                map(self.place.named_in, self.document.parts)
            )
            title = "" if elsewhere else self.title
            self._tables[table] = PlaceInTable(self.place, part, table, title, self._national)
        return self._tables[table]

    def place_of(self, figure: Figure) -> Finding:
        if isinstance(figure, Tabled):
            return self.in_table(figure.part, figure.table).judge(figure)
        return place_in_sentence(self.place, figure.mention)

    def year_of(self, figure: Figure, year: int | None) -> Finding:
        return year_of(self.document, figure, year, self.title)

    def excerpt(self, figure: Figure, place: Finding, year: Finding) -> Excerpt:
        return excerpt_of(figure, self.document.decimal_mark, place.label, year.years)

    def _near(self) -> Iterator[Figure]:
        document = self.document
        everywhere = self.place.named_in(self.title) or self._national
        open_columns = False
        for part, words in enumerate(document.words):
            named = self.place.in_folded(words)
            if not (named or everywhere or open_columns):
                continue
            content = document.content(part)
            open_columns = False
            for table in content.tables:
                standing = self.in_table(part, table)
                yield from standing.figures()
                open_columns = document.paged and bool(standing.headers or standing.whole)
            for said in content.mentions if named else ():
                if self.place.named_in(f"{said.before} {said.after}"):
                    yield Written(part, said)

    @cached_property
    def figures(self) -> list[tuple[Figure, Finding]]:
        """Every figure printed near the place's name, and whether it is the place's own."""
        return [(figure, self.place_of(figure)) for figure in self._near()]
