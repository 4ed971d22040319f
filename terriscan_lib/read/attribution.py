"""Which place and year a figure is for, judged from the labels or the sentence that print it.

`PlaceInDocument` is the way in, for `search.find` and `citations.check` alike. Where a figure could
be another place's or another year's, the answer is "undecidable", and a person decides.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal

from terriscan_lib.model.quotes import Excerpt
from terriscan_lib.read.documents import Document
from terriscan_lib.read.glossary import area_rank, is_category, is_subject, sense
from terriscan_lib.read.notation import years
from terriscan_lib.read.place_names import PlaceName, is_coupled, names_a_country, proper_names
from terriscan_lib.read.printed_figures import Figure, SentenceFigure, TableFigure, table_figures
from terriscan_lib.read.table_labels import SECTION, Row, Table
from terriscan_lib.read.words import ARABIC, fold


@dataclass(frozen=True)
class Attribution:
    """Whether a figure is for a given place, or for a given year.

    `status` is "verified" if the document says so, "attested" if only a title or file name that
    somebody typed says so, and "refuted" if the document says otherwise. `reason` explains a status
    that does not hold. `label` is the text that names the place, and `years` are the figure's.
    """

    status: Literal["verified", "attested", "undecidable", "refuted"]
    reason: str = ""
    label: str = ""
    years: frozenset[int] = frozenset()

    @property
    def holds(self) -> bool:
        """Whether it is verified or attested."""
        return self.status in ("verified", "attested")


# The place of a figure in a table


def _part_of_longer_label(place: PlaceName, label: str) -> Attribution:
    return Attribution("undecidable", f"{place} is only part of the longer label “{label}”.", label)


class PlaceInTable:
    """The rows and columns of one table that name a place, and which figures are the place's.

    `title` is the document's title as a person typed it. `national` says that the place is a
    country and that the document is about it.
    """

    def __init__(
        self, place: PlaceName, part: int, table: Table, title: str, national: bool
    ) -> None:
        self.place, self.part, self.table = place, part, table
        self.title, self.national = title, national
        self.labels = {
            (column, label): place.is_all_of(label) for column, label in table.labels_naming(place)
        }
        """Each (column, label) that names the place, and whether it names nothing more."""
        self.headers = {
            column: header
            for column in table.columns
            for header in table.headers.get(column, ())
            if place.named_in(header)
        }
        """The header that names the place, for each column of figures that has one."""
        # A header over every column is the table's title.
        self.banner = ""
        if len(self.headers) == len(table.columns) and len(set(self.headers.values())) == 1:
            self.banner, self.headers = next(iter(self.headers.values())), {}

    def figures(self) -> Iterator[TableFigure]:
        """The figures in rows or columns that name the place, or all if only the caption does."""
        table = self.table
        rows = dict.fromkeys(
            row for c, label in self.labels for row in table.rows_by_label[c][label]
        )
        yield from table_figures(self.part, table, list(rows), table.columns)
        if self.headers:
            others = [row for row in table.rows if row not in rows]
            yield from table_figures(self.part, table, others, list(self.headers))
        elif not rows and self.as_a_whole:
            yield from table_figures(self.part, table, table.rows, table.columns)

    def judge(self, figure: TableFigure) -> Attribution:
        """Whether a figure is the place's: by its row, else its column, else the caption."""
        row = figure.row
        named = [(c, label) for c, label in row.labels.items() if (c, label) in self.labels]
        if named:
            attributions = [self._by_row(row, column, label) for column, label in named]
            return next(
                (attribution for attribution in attributions if attribution.holds), attributions[-1]
            )
        if figure.column in self.headers:
            return self._by_column(figure)
        if self.labels or self.headers or not self.as_a_whole:
            shown = " / ".join((*row.all_labels, *figure.headers))
            if any(map(self.place.named_in, row.parents)):
                return Attribution(
                    "undecidable", f"The figure is for a part of {self.place}: {shown}."
                )
            if not self.labels and self.header_is_title:
                reason = f"{self.place} is named over other columns, in what may be a title."
                return Attribution("undecidable", reason)
            if self.labels or self.headers:
                return Attribution(
                    "refuted", f"The figure stands under “{shown}”, not {self.place}."
                )
            return Attribution(
                "undecidable", f"Neither the table nor the title names {self.place}."
            )
        return self._by_caption(figure, self.as_a_whole)

    def _by_row(self, row: Row, column: int, label: str) -> Attribution:
        if not self.labels[column, label]:
            return _part_of_longer_label(self.place, label)
        if len(row.inherited) == len(row.labels):
            return Attribution("undecidable", f"The row under “{label}” has no label.", label)
        for other, other_label in row.labels.items():
            if other == column or self.labels.get((other, other_label)):
                continue
            if other == SECTION and column not in row.inherited:
                continue
            if not self._leaves_place_whole(row, column, other):
                reason = f"The row is for “{other_label}”, which may be only a part of “{label}”."
                return Attribution("undecidable", reason, label)
        return Attribution("verified", label=label)

    def _leaves_place_whole(self, row: Row, column: int, other: int) -> bool:
        """Whether the row's label in column `other` leaves it a row for the whole place.

        A parent or a breakdown does. A locality inside the place does not.
        """
        label, other_label = row.labels[column], row.labels[other]
        pairs = self.table.labels_beside(column, other)
        sharing = len(self.table.labels_beside(other, column)[other_label] - {""})
        if column in row.inherited and (column == SECTION or other not in row.inherited):
            # Only its recurrence shows that a row like "Total" is this section's own.
            opens = self.table.rows[0].labels.get(column) == label
            if sharing < 2 and not (len(pairs) == 1 and opens):
                return False
        elif len(pairs[label]) == 1:
            return True
        elif self.table.encloses(other, column) and sharing > 1:
            return True  # a namesake has several parents, and is a part of none of them
        if is_category(other_label):
            return True
        listed = other in self.table.subject_columns and is_subject(other_label)
        if area_rank(other_label) is not None:
            return listed
        return listed or (len(pairs) > 1 and sharing > max(1, len(pairs) / 2))

    def _by_column(self, figure: TableFigure) -> Attribution:
        header = self.headers[figure.column]
        if not self.place.is_all_of(header, header=True):
            return _part_of_longer_label(self.place, header)
        for lower in figure.headers[figure.headers.index(header) + 1 :]:
            sharing = self._columns_under(lower)
            if not is_subject(lower) and sharing < 2 and not self.place.is_all_of(lower):
                reason = f"The column is for “{lower}”, which may be only a part of “{header}”."
                return Attribution("undecidable", reason, header)
        if self.header_is_title:
            # The rows may then be places.
            return self._by_caption(figure, Attribution("verified", label=header))
        for column, label in figure.row.labels.items():
            if self.table.lists_areas(column) and not is_category(label):
                return Attribution("undecidable", f"The row names another area, “{label}”.", header)
        return Attribution("verified", label=header)

    @cached_property
    def header_is_title(self) -> bool:
        """Whether a header names the place, and no other column is a place's."""
        others = (h for h in self.table.figure_headers if not self.place.named_in(h))
        return bool(self.headers) and all(
            is_subject(header) and "national" not in sense(header).notions for header in others
        )

    @cached_property
    def as_a_whole(self) -> Attribution | None:
        """The caption, note or title that says the whole table is about the place, if any."""
        table, place = self.table, self.place
        label_headers = table.headers_over(table.rows_by_label)
        printed = (
            self.banner,
            *table.caption,
            *label_headers,
            *(n for n in table.notes if ":" not in n),
        )
        for text in (*printed, self.title):
            if spans := place.spans(text):
                alone = [span for span in spans if place.stands_alone(text, *span)]
                if all(is_coupled(text, *span) for span in alone):
                    return _part_of_longer_label(place, text)
                return Attribution("verified" if text in printed else "attested", label=text)
        return Attribution("verified", label=str(place)) if self.national else None

    def _by_caption(self, figure: TableFigure, whole: Attribution) -> Attribution:
        """Judge a figure whose place is named only outside the table's rows and columns."""
        table, row = self.table, figure.row
        lowest = [table.headers[c][-1] for c in table.columns if table.headers.get(c)]
        doubtful = [
            label
            for column, label in row.labels.items()
            if not is_category(label)
            and not (column == SECTION and is_subject(label))
            and (column not in table.subject_columns or not is_subject(label))
        ]
        if 2 * sum(map(is_subject, lowest)) < len(lowest):
            doubtful += [h for h in figure.headers[-1:] if h != whole.label and not is_category(h)]
        doubtful += [h for h in figure.headers if h != whole.label and not self._is_measure(h)]
        labels = (*row.labels.values(), *figure.headers)
        if not self.place.is_country:
            doubtful += [label for label in labels if "national" in sense(label).notions]
        if whole.label not in table.caption and whole.label != self.banner:
            # The title names the place, but this table may be about somewhere else.
            doubtful += [text for text in table.caption if names_another_place(text, self.place)]
        if not whole.holds:
            return whole
        if doubtful or not labels:
            shown = (
                f"“{doubtful[0]}” may be another place" if doubtful else "the figure has no label"
            )
            reason = f"{self.place} is named only outside the table, and {shown}."
            return Attribution("undecidable", reason, whole.label)
        return whole

    def _columns_under(self, header: str) -> int:
        return sum(header in self.table.headers.get(c, ()) for c in self.table.columns)

    def _is_measure(self, header: str) -> bool:
        """Whether a header says what is counted, and so is no place's name."""
        repeated = self._columns_under(header) > 1 and all(
            header not in self.table.headers.get(c, ())[:-1] for c in self.table.columns
        )
        return is_subject(header) or repeated

    def tier_questions(self, figure: TableFigure, label: str) -> list[str]:
        """Remarks that help a person to tell whether `label` is the city or a larger area."""
        questions = []
        if label and self.place.without(label):
            questions.append(f"{self.place} is named within “{label}”.")
        if other_labels := [text for text in figure.row.all_labels if text != label]:
            questions.append(f"The row is also labelled {_quoted(other_labels)}.")
        namesakes = [
            " / ".join(row.all_labels)
            for c, text in self.labels
            for row in self.table.rows_by_label[c][text][:50]
            if row.all_labels != figure.row.all_labels
        ]
        namesakes += [header for header in self.headers.values() if header != label]
        if namesakes:
            questions.append(f"The table also has {_quoted(namesakes)}.")
        columns = [c for c, text in figure.row.labels.items() if text == label]
        framing = [*self.table.headers_over(columns), *self.table.caption]
        if areas := [text for text in framing if text != label and area_rank(text) is not None]:
            questions.append(f"The table describes its areas as {_quoted(areas)}.")
        return questions


def _quoted(labels: list[str]) -> str:
    distinct = list(dict.fromkeys(labels))
    more = " and others" if len(distinct) > 4 else ""
    return ", ".join(f"“{label}”" for label in distinct[:4]) + more


def names_another_place(caption: str, place: PlaceName) -> bool:
    """Whether a caption says "in Kolda", "Ashanti Region" or another country's name."""
    words = re.findall(r"[^\W\d]+", caption)
    located = re.findall(r"\b(?:in|of|for|de|du|à|au|en|em|do|da) ([^\W\d]+)", caption)
    suspects = [] if caption.istitle() else located
    suspects += [
        name
        for pair in pairwise(words)
        for name, kind in (pair, pair[::-1])
        if area_rank(kind) is not None
    ]
    names = [*proper_names(" ".join(suspects)), *filter(names_a_country, words)]
    own = fold(" ".join(place.names)).split()
    return any(fold(name) not in own for name in names)


# The place of a figure in a sentence

_CONTRAST = re.compile(
    r"\b(?:compar\w+|against|versus|vs|than|while|whereas|unlike|except|excluding|outside|others?"
    r"|rest|elsewhere|nation\w*|nacional|country|pays|pais|contre|tandis|alors que|hors|sauf"
    r"|autres?|reste|frente|mientras|otr[oa]s?|resto|contra|enquanto|outr[oa]s?|so voi|ca nuoc"
    r"|dibanding\w*|daripada|sedangkan|sementara|kecuali|selain|lain(?:nya)?|luar|nasional"
    r"|ngoai|مقابل|مقارنه|بينما|تلتها|تليها|ثم|باقي|خارج)\b"
)
_RESPECTIVELY = re.compile("respecti|lan luot|masing masing|berturut turut|التوالي")
_LOCATIVE = r"\b(?:in|at|for|à|a|au|dans|pour|en|em|no|na|para|ở|tại|di|untuk|في) "
_AND = r"\b(?:and|et|y|e|và|dan|serta|و)\b"
_FIGURE = r"(?<![\d.,])(?!(?:19|20)\d\d\b)\d[\d.,]*"
_CLAUSE = r"[^\d,;:()،]"


def _may_name_another_place(text: str) -> bool:
    """Whether a stretch of a sentence has a proper name, a contrast or a new clause."""
    return bool(proper_names(text) or _CONTRAST.search(fold(text)) or ";" in text)


def _is_tied_to_place(sentence: str, at: int, end: int, spans: list[tuple[int, int]]) -> bool:
    """Whether the number at `sentence[at:end]` can only be for the place named at `spans`."""
    after = sentence[end:]
    if re.search(r"\d%?\s+$", sentence[:at]) or re.match(r"%?\s+\d", after):
        return False  # numbers side by side are a table that was not recognised
    # "3.9% in Matam": a place that follows the number directly is the number's own.
    ahead = re.match(rf"({_CLAUSE}{{0,45}}?){_LOCATIVE}{_CLAUSE}*", after)
    if ahead and not re.search(_AND, ahead[1]):
        following = [span for span in spans if end <= span[0] < end + ahead.end()]
        if _may_name_another_place(sentence[end : following[0][0]] if following else ahead[0]):
            return False
        if following:
            listed = re.match(r", (\w+)", sentence[following[0][1] :])
            return not is_coupled(sentence, *following[0]) and not (
                listed and _may_name_another_place(listed[1])
            )
    if not (earlier := [span for span in spans if span[1] <= at]):
        return False
    start, stop = earlier[-1]
    lead, between = sentence[:start], sentence[stop:at]
    bracketed = re.match(rf"{_CLAUSE}{{0,20}}\((\w+)", after)
    if _may_name_another_place(between) or (bracketed and _may_name_another_place(bracketed[1])):
        return False
    if re.fullmatch(r"\s*[(:]\s*", between) and not is_coupled(lead + "x", start, start + 1):
        return True
    if re.fullmatch(r"\s*\(\s*", between):
        return bool(re.search(r"\)\W*\w+ $", lead))
    listed = re.search(r"(\w+), $", lead)
    if is_coupled(sentence, start, stop) or (listed and proper_names(listed[1])):
        return False
    has_earlier_figure = re.search(rf"{_FIGURE}{_CLAUSE}{{0,45}}?{_LOCATIVE}$", lead)
    if has_earlier_figure or _CONTRAST.search(fold(" ".join(lead.split()[-4:]))):
        return False
    # Arabic has no capitals to show another place's name, so the number must come soon.
    if ARABIC.search(sentence):
        far = area_rank(between) is not None or len(between.split()) > 8
        return not far and not re.search(_FIGURE, between)
    rest = f"{lead.partition(' ')[2]} {after}"
    return not (re.search(_FIGURE, between) and _may_name_another_place(rest))


def _place_in_sentence(place: PlaceName, figure: SentenceFigure) -> Attribution:
    sentence = figure.sentence
    if not (named := place.spans(sentence)):
        return Attribution("undecidable", f"The sentence does not name {place}.")
    label, at = sentence[slice(*named[0])], len(figure.before)
    if not (spans := [span for span in named if place.stands_alone(sentence, *span)]):
        return Attribution("undecidable", f"{place} is only part of a longer name there.", label)
    if _RESPECTIVELY.search(fold(sentence)) or not _is_tied_to_place(
        sentence, at, at + len(figure.printed), spans
    ):
        reason = f"The sentence may give the number for another place than {place}."
        return Attribution("undecidable", reason, label)
    return Attribution("verified", label=label)


# The year of a figure

_ANOTHER_PERIOD = re.compile(
    r"\b(?:from|since|previous|last|earlier|ago|next|compar\w+|against|contre|depuis|precedente?"
    r"|dernier\w*|desde|anterior|frente|contra|so voi|truoc|السابق|مقارنه|مقابل"
    r"|sejak|sebelumnya|lalu|dibanding\w*)\b"
)
_EARLIER = re.compile(
    r"\b(?:previous|prior|last year|precedente?|anterior|truoc|sebelumnya|tahun lalu|السابقه?)\b"
)


def _years_in(*labels: str) -> frozenset[int]:
    return frozenset(year for label in labels for year in years(label))


def _listed(named: frozenset[int]) -> str:
    return ", ".join(map(str, sorted(named)))


def _compare_years(
    year: int | None, named: frozenset[int], where: str, *, firm: bool
) -> Attribution:
    """Judge `year` against the years that `where` names. Only a `firm` source can refute it."""
    if year is None or named == {year}:
        return Attribution("verified", years=named)
    if year in named:
        reason = f"{where} names {_listed(named)}, and does not say which is this figure's."
        return Attribution("undecidable", reason, years=named)
    firm = firm and not min(named) < year < max(named)
    reason = f"{where} names {_listed(named)}, not {year}."
    return Attribution("refuted" if firm else "undecidable", reason, years=named)


def _year_in_table(figure: TableFigure, year: int | None) -> Attribution | None:
    """The year by the figure's labels, else the caption, else the notes. None if none has one."""
    table, row = figure.table, figure.row
    if named := _years_in(*row.labels.values(), *figure.headers):
        return _compare_years(year, named, "The figure's row or column", firm=True)
    if (
        table.years_named
        and year is not None
        and table.years_named | _years_in(*table.caption) != {year}
    ):
        reason = f"The table has labels for {_listed(table.years_named)}, and this figure has none."
        return Attribution("undecidable", reason)
    if year is not None and len(table.columns) > 1 and not figure.headers:
        return Attribution("undecidable", "The column has no header, so may be for any year.")
    own = fold(" ".join((*row.labels.values(), *figure.headers)))
    if year is not None and _EARLIER.search(own) and "change" not in sense(own).notions:
        return Attribution("undecidable", "The figure's labels point to an earlier period.")
    if named := _years_in(*table.caption, *table.headers_over(row.labels)):
        return _compare_years(year, named, "The table's caption", firm=True)
    if named := _years_in(*table.notes):
        return _compare_years(year, named, "The table's source line or sheet name", firm=False)
    return None


def _year_in_sentence(figure: SentenceFigure, year: int | None) -> Attribution | None:
    """The year by the figure's sentence. None if neither it nor its paragraph has one."""
    sentence = figure.before + " " + figure.after
    if not (named := years(sentence)):
        if year is not None and (around := years(figure.paragraph)):
            reason = f"The sentence names no year; its paragraph names {_listed(around)}."
            return Attribution("undecidable", reason)
        return None
    link = r"(?:in|en|em|for|pour|năm|tahun|pada|عام|سنة|في|\()"
    attached = re.match(
        rf"[^\d,;]{{0,40}}?{link} ?(?:[^\W\d]+ )?(\d{{4}})\b(?![-/]\d)", figure.after
    )
    # "In 2013 it was 5 and in 2023 it was 7" puts each year before its number.
    parted = attached and re.search(r"\b(?:and|et|y|e|và|dan|but|mais|tetapi)\b", attached[0])
    if (
        attached
        and years(attached[1])
        and not parted
        and not _ANOTHER_PERIOD.search(fold(attached[0]))
    ):
        return _compare_years(year, years(attached[1]), "The sentence", firm=True)
    if year is not None and named == {year} and _ANOTHER_PERIOD.search(fold(sentence)):
        return Attribution("undecidable", "The sentence compares two periods.", years=named)
    return _compare_years(year, named, "The sentence", firm=False)


def _year_of(document: Document, figure: Figure, year: int | None, title: str) -> Attribution:
    """The year by what is printed with the figure, else by its part, the title or the file name."""
    if isinstance(figure, TableFigure):
        attribution = _year_in_table(figure, year)
    else:
        attribution = _year_in_sentence(figure, year)
    if attribution or year is None:
        return attribution or Attribution("verified")
    around, typed = document.years_around(figure.part), years(title)
    if around == {year} and typed <= {year} and not document.paged:
        return Attribution("verified", years=around)
    if around and year not in around:
        return _compare_years(year, around, "The text around the figure", firm=False)
    source = "The title" if typed else "The file's name"
    if not (typed := typed or years(document.name)):
        if around == {year}:
            return Attribution("verified", years=around)
        reason = (
            f"Nothing near the figure names a year. If the source says {year}, add it to --title."
        )
        return Attribution("undecidable", reason)
    if typed != {year}:
        return Attribution("undecidable", _compare_years(year, typed, source, firm=False).reason)
    return Attribution("attested")


# A place throughout a document


class PlaceInDocument:
    """One place in one document: the figures near its name, and whose and when each is."""

    def __init__(self, document: Document, places: Sequence[str], title: str) -> None:
        self.document, self.place, self.title = document, PlaceName(places), title
        self._tables: dict[Table, PlaceInTable] = {}

    @classmethod
    def of(cls, document: Document, places: Sequence[str], title: str) -> "PlaceInDocument":
        """The place with these spellings in the document, reusing the work of earlier calls."""
        key = (tuple(places), title)
        if key not in document.searches:
            document.searches[key] = cls(document, places, title)
        place: PlaceInDocument = document.searches[key]
        return place

    @cached_property
    def _national(self) -> bool:
        """Whether the place is a country and this is its own publication.

        Such a PDF names the country on its first page, or throughout, and not in each table.
        """
        if not self.document.paged:
            return False
        naming = [self.place.in_folded(words) for words in self.document.words]
        return (naming[0] or 4 * sum(naming) >= len(naming)) and self.place.is_country

    def in_table(self, part: int, table: Table) -> PlaceInTable:
        """The rows and columns that name the place in one table."""
        if table not in self._tables:
            # Where the place has a sheet of its own, the title does not speak for the others.
            elsewhere = not self.document.paged and any(
                map(self.place.named_in, self.document.parts)
            )
            title = "" if elsewhere else self.title
            self._tables[table] = PlaceInTable(self.place, part, table, title, self._national)
        return self._tables[table]

    def place_of(self, figure: Figure) -> Attribution:
        """Whether the figure is for this place."""
        if isinstance(figure, TableFigure):
            return self.in_table(figure.part, figure.table).judge(figure)
        return _place_in_sentence(self.place, figure)

    def year_of(self, figure: Figure, year: int | None) -> Attribution:
        """Whether the figure is for this year. With no year, it holds and says which it found."""
        return _year_of(self.document, figure, year, self.title)

    def excerpt(self, figure: Figure, place: Attribution, year: Attribution) -> Excerpt:
        """The figure as a record, with the place and the years that were found for it."""
        return figure.excerpt(self.document.decimal_mark, place.label, year.years)

    def _figures_near_name(self) -> Iterator[Figure]:
        document = self.document
        everywhere = self.place.named_in(self.title) or self._national
        may_continue = False
        for part, words in enumerate(document.words):
            named = self.place.in_folded(words)
            if not (named or everywhere or may_continue):
                continue
            content = document.content(part)
            may_continue = False
            for table in content.tables:
                in_table = self.in_table(part, table)
                yield from in_table.figures()
                may_continue = document.paged and bool(in_table.headers or in_table.as_a_whole)
            for figure in content.sentence_figures if named else ():
                if self.place.named_in(f"{figure.before} {figure.after}"):
                    yield figure

    @cached_property
    def figures(self) -> list[tuple[Figure, Attribution]]:
        """Every figure printed near the place's name, and whether it is the place's own."""
        return [(figure, self.place_of(figure)) for figure in self._figures_near_name()]
