"""Finding a place in labels and sentences, and whether a figure belongs to it."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from typing import Literal

from terriscan_lib.model.errors import BadInput
from terriscan_lib.read.glossary import area_rank, family, is_category, is_subject, sense
from terriscan_lib.read.printed_figures import Mention, Tabled, figures_of
from terriscan_lib.read.tables import SECTION, Row, Table
from terriscan_lib.read.words import ARABIC, fold, plain

_CODE = re.compile(r"^\W*(?:\d+(?:\.\d+)*|[ivx]+(?=[.)])|[a-z](?=[.)]))\W+|\((?:\d|[a-z])\)|\d/$")
# Vietnamese tables print a region's name and then its translation.
_TRANSLATED = re.compile(
    "(.*[ĂăĐđƠơƯư\u1ea0-\u1ef9](?:.*[À-ỹ])?[a-zA-Z]*)(?: -)? ([A-Z][A-Za-z]+(?: [A-Za-z]+)+)"
)
_ENGLISH = re.compile(r"(?i)^\w*(?:[aeiou][^aeiouy ]+[aeiou]|(?:th|st|[dlrs])\b)")
_YEAR = re.compile(r"(?:19|20)\d\d")
_DIRECTION = re.compile(
    "(?:north|south|east|west)(?:ern)?|central|upper|lower|greater|old|nord|sud|ouest|grand|haut"
    "|bas|norte|sul|oeste|gran|alto|bajo|baixo|bac|tay"
    "|(?:ال)?(?:شمال|جنوب|شرق|غرب)(?:يه)?|الجديده|الكبري"
)
_OPENER = re.compile("while|whereas|however|only|but|also|ainsi|seule?|mais|tai")


@cache
def _countries() -> frozenset[str]:
    from babel import Locale

    languages = (Locale(code).territories for code in ("en", "fr", "es", "pt", "ar", "vi"))
    names = (name for known in languages for code, name in known.items() if code.isalpha())
    return frozenset(fold(name).replace(" ", "") for name in names)


def names_a_country(label: str) -> bool:
    return fold(label).replace(" ", "") in _countries()


def proper_names(text: str) -> list[str]:
    """Capitalised words that the glossary does not know, any of which may be a place."""
    words = re.findall(r"(?<![\w.])[^\W\d]{2,}", text)
    return [word for word in words if word.istitle() and sense(word).others]


def is_coupled(text: str, start: int, end: int) -> bool:
    """Whether the name at this spot is one of a pair, as in "Dakar and Thiès"."""
    joined = r" (?:and|et|y|e|và|&) (?:de |of )?"
    sides = re.search(rf"(\w+){joined}$", text[:start]), re.match(rf"{joined}(\w+)", text[end:])
    return any(side and proper_names(side[1]) for side in sides)


def _pattern(name: str) -> str:
    """Spaces may come and go; an accented letter may have been exported as a question mark."""
    letters = []
    for letter in unicodedata.normalize("NFC", name):
        for folded in fold(letter).replace(" ", ""):
            lossy = not letter.isascii() and not ARABIC.match(letter)
            letters.append(f"[{folded}?]" if lossy else re.escape(folded))
    return ("[وبل]?" if ARABIC.match(name) else "") + " ?".join(letters)


class PlaceName:
    """A place, known by any of its spellings."""

    def __init__(self, names: Sequence[str]) -> None:
        given = [names] if isinstance(names, str) else names
        self.names = tuple(name.strip() for name in given if fold(name))
        if not self.names:
            raise BadInput("No place was named. Give --place once for each spelling.")
        spellings = "|".join(_pattern(n) for n in sorted(self.names, key=len, reverse=True))
        self._pattern = re.compile(f"(?<![^ ])(?:{spellings})(?![^ ])")

    def __str__(self) -> str:
        return self.names[0]

    @cached_property
    def is_country(self) -> bool:
        return any(map(names_a_country, self.names))

    def in_folded(self, folded: str) -> bool:
        return bool(self._pattern.search(folded))

    def named_in(self, text: str) -> bool:
        return self.in_folded(fold(text))

    def without(self, text: str) -> str:
        return self._pattern.sub(" ", fold(text)).strip()

    def is_all_of(self, label: str, *, header: bool = False) -> bool:
        """The label adds only words like "district of" or "total", never more of a name."""
        if not self.named_in(label):
            return False
        pieces = re.findall("[\u0600-\u06ff][^A-Za-z]*" if ARABIC.search(label) else "$^", label)
        latin = re.sub("[\u0600-\u06ff]", " ", label)
        if pieces and re.search("[A-Za-z]{3}", latin):
            # The same name is printed in two scripts.
            halves = (" ".join(pieces), latin)
            return any(self.is_all_of(half, header=header) for half in halves)
        paired = _TRANSLATED.fullmatch(label[:200])
        if paired and _ENGLISH.search(paired[2]) and any(map(self.is_all_of, paired.groups())):
            return True
        rest = self.without(_CODE.sub(" ", plain(label)))
        if not self.named_in(_CODE.sub(" ", plain(label))):
            rest = self.without(label)
        allowed = family("area", "whole") | {"urban", "rural", "year"}
        if header:
            allowed |= family("subject", "measure", "part") - {"new"}
        meant = sense(rest)
        # Articles and "Nam" (south) begin other names: La Libertad, Nam Từ Liêm.
        if rest and (not (meant.notions or meant.others) or "nam" in rest.split()):
            return False
        return meant.notions <= allowed and all(map(_YEAR.fullmatch, meant.others))

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where the place is named in the text as printed."""
        words = [(m, fold(m[0])) for m in re.finditer(r"[\w\u0300-\u036f\u064b-\u065f]+", text)]
        folded = ""
        owners: list[re.Match[str]] = []
        for word, spelt in words:
            if spelt:
                folded += f"{spelt} "
                owners += [word] * (len(spelt) + 1)
        found = self._pattern.finditer(folded)
        return [(owners[hit.start()].start(), owners[hit.end() - 1].end()) for hit in found]

    def stands_alone(self, text: str, start: int, end: int) -> bool:
        """In a title or sentence: not joined to more of a name, as in Rabat-Salé-Kénitra."""
        before, after = text[:start], text[end:]
        if re.search(r"\w[-–/] ?$", before) or re.match(r"[-–/] ?[^\W\d]", after):
            return False
        neighbours = (
            re.search(r"([^\W\d]+)(?: | [-–] )$", before),
            re.match(r" ([^\W\d]+)", after),
        )
        for side, word in zip("<>", neighbours, strict=True):
            if word and _DIRECTION.fullmatch(fold(word[1])):
                return False
            if word and word[1][0].isupper() and sense(word[1]).others:
                opens = side == "<" and _OPENER.fullmatch(fold(word[1]))
                if not opens and not word[1].isupper():
                    return False
        return True


@dataclass(frozen=True)
class Finding:
    """What the document says of one part of a claim."""

    status: Literal["verified", "attested", "undecidable", "refuted"]
    reason: str = ""
    label: str = ""
    years: frozenset[int] = frozenset()

    @property
    def stands(self) -> bool:
        return self.status in ("verified", "attested")


def _longer(place: PlaceName, label: str) -> Finding:
    return Finding("undecidable", f"{place} is only part of the longer label “{label}”.", label)


class PlaceInTable:
    """The rows and columns of one table that name a place."""

    def __init__(
        self, place: PlaceName, part: int, table: Table, title: str, national: bool
    ) -> None:
        """`national`: the place is a country, and the document is about it."""
        self.place, self.part, self.table = place, part, table
        self.title, self.national = title, national
        self.labels = {
            (column, label): place.is_all_of(label)
            for column, axis in table.axes.items()
            for label in axis
            if place.named_in(label)
        }
        self.headers = {
            column: header
            for column in table.columns
            for header in table.headers.get(column, ())
            if place.named_in(header)
        }
        # A header over every column is the table's title.
        self.banner = ""
        if len(self.headers) == len(table.columns) and len(set(self.headers.values())) == 1:
            self.banner, self.headers = next(iter(self.headers.values())), {}

    def figures(self) -> Iterator[Tabled]:
        table = self.table
        rows = dict.fromkeys(row for c, label in self.labels for row in table.axes[c][label])
        yield from figures_of(self.part, table, list(rows), table.columns)
        if self.headers:
            others = [row for row in table.rows if row not in rows]
            yield from figures_of(self.part, table, others, list(self.headers))
        elif not rows and self.whole:
            yield from figures_of(self.part, table, table.rows, table.columns)

    def judge(self, figure: Tabled) -> Finding:
        row = figure.row
        named = [(c, label) for c, label in row.labels.items() if (c, label) in self.labels]
        if named:
            findings = [self._by_row(row, column, label) for column, label in named]
            return next((found for found in findings if found.stands), findings[-1])
        if figure.column in self.headers:
            return self._by_column(figure)
        if self.labels or self.headers or not self.whole:
            shown = " / ".join((*row.lineage, *figure.headers))
            if any(map(self.place.named_in, row.parents)):
                return Finding("undecidable", f"The figure is for a part of {self.place}: {shown}.")
            if self.labels or self.headers:
                return Finding("refuted", f"The figure stands under “{shown}”, not {self.place}.")
            return Finding("undecidable", f"Neither the table nor the title names {self.place}.")
        return self._by_caption(figure, self.whole)

    def _by_row(self, row: Row, column: int, label: str) -> Finding:
        if not self.labels[column, label]:
            return _longer(self.place, label)
        if len(row.inherited) == len(row.labels):
            return Finding("undecidable", f"The row under “{label}” has no label.", label)
        for other, beside in row.labels.items():
            if other == column or self.labels.get((other, beside)):
                continue
            if other == SECTION and column not in row.inherited:
                continue
            if not self._keeps_the_place(row, column, other):
                reason = f"The row is for “{beside}”, which may be only a part of “{label}”."
                return Finding("undecidable", reason, label)
        return Finding("verified", label=label)

    def _keeps_the_place(self, row: Row, column: int, other: int) -> bool:
        """A parent or a breakdown leaves the place whole; a locality inside it does not."""
        label, beside = row.labels[column], row.labels[other]
        pairs = self.table.beside(column, other)
        sharing = len(self.table.beside(other, column)[beside] - {""})
        if column in row.inherited and (column == SECTION or other not in row.inherited):
            # Only its recurrence shows that a row like "Total" is this section's own.
            opens = self.table.rows[0].labels.get(column) == label
            if sharing < 2 and not (len(pairs) == 1 and opens):
                return False
        elif len(pairs[label]) == 1:
            return True
        if is_category(beside):
            return True
        listed = other in self.table.subject_axes and is_subject(beside)
        if area_rank(beside) is not None:
            return listed
        return listed or (len(pairs) > 1 and sharing > max(1, len(pairs) / 2))

    def _by_column(self, figure: Tabled) -> Finding:
        header = self.headers[figure.column]
        if not self.place.is_all_of(header, header=True):
            return _longer(self.place, header)
        for lower in figure.headers[figure.headers.index(header) + 1 :]:
            sharing = sum(lower in self.table.headers.get(c, ()) for c in self.table.columns)
            if not is_subject(lower) and sharing < 2 and not self.place.is_all_of(lower):
                reason = f"The column is for “{lower}”, which may be only a part of “{header}”."
                return Finding("undecidable", reason, header)
        peers = (h for h in self.table.figure_headers if not self.place.named_in(h))
        if all(is_subject(h) and "national" not in sense(h).notions for h in peers):
            # No other column is a place, so this header is a title and the rows may be places.
            return self._by_caption(figure, Finding("verified", label=header))
        for column, label in figure.row.labels.items():
            stub = sense(" ".join(self.table.headers.get(column, ()))).notions
            lists_areas = stub & family("area") and not stub & family("subject", "measure")
            if lists_areas and not is_category(label):
                return Finding("undecidable", f"The row names another area, “{label}”.", header)
        return Finding("verified", label=header)

    @cached_property
    def whole(self) -> Finding | None:
        """What says that the table as a whole is about the place."""
        table, place = self.table, self.place
        stubs = (h for c in table.axes for h in table.headers.get(c, ()))
        printed = (self.banner, *table.caption, *stubs, *(n for n in table.notes if ":" not in n))
        for text in (*printed, self.title):
            if spans := place.spans(text):
                alone = [span for span in spans if place.stands_alone(text, *span)]
                if all(is_coupled(text, *span) for span in alone):
                    return _longer(place, text)
                return Finding("verified" if text in printed else "attested", label=text)
        return Finding("verified", label=str(place)) if self.national else None

    def _by_caption(self, figure: Tabled, whole: Finding) -> Finding:
        table, row = self.table, figure.row
        lowest = [table.headers[c][-1] for c in table.columns if table.headers.get(c)]
        doubtful = [
            label
            for column, label in row.labels.items()
            if not is_category(label)
            and not (column == SECTION and is_subject(label))
            and (column not in table.subject_axes or not is_subject(label))
        ]
        if 2 * sum(map(is_subject, lowest)) < len(lowest):
            doubtful += [h for h in figure.headers[-1:] if h != whole.label and not is_category(h)]
        doubtful += [h for h in figure.headers if h != whole.label and not self._is_measure(h)]
        labels = (*row.labels.values(), *figure.headers)
        if not self.place.is_country:
            doubtful += [label for label in labels if "national" in sense(label).notions]
        if whole.label not in table.caption and whole.label != self.banner:
            # The title names the place, but this table may be about somewhere else.
            doubtful += [text for text in table.caption if _names_another(text, self.place)]
        if not whole.stands:
            return whole
        if doubtful or not labels:
            shown = (
                f"“{doubtful[0]}” may be another place" if doubtful else "the figure has no label"
            )
            reason = f"{self.place} is named only outside the table, and {shown}."
            return Finding("undecidable", reason, whole.label)
        return whole

    def _is_measure(self, header: str) -> bool:
        sharing = sum(header in self.table.headers.get(c, ()) for c in self.table.columns)
        repeated = sharing > 1 and all(
            header not in self.table.headers.get(c, ())[:-1] for c in self.table.columns
        )
        return is_subject(header) or repeated

    def tier_questions(self, figure: Tabled, label: str) -> list[str]:
        questions = []
        if label and self.place.without(label):
            questions.append(f"{self.place} is named within “{label}”.")
        if around := [text for text in figure.row.lineage if text != label]:
            questions.append(f"The row is also labelled {_listed(around)}.")
        rivals = [
            " / ".join(row.lineage)
            for c, text in self.labels
            for row in self.table.axes[c][text][:50]
            if row.lineage != figure.row.lineage
        ]
        rivals += [header for header in self.headers.values() if header != label]
        if rivals:
            questions.append(f"The table also has {_listed(rivals)}.")
        columns = [c for c, text in figure.row.labels.items() if text == label]
        framing = [
            *(h for c in columns for h in self.table.headers.get(c, ())),
            *self.table.caption,
        ]
        if areas := [text for text in framing if text != label and area_rank(text) is not None]:
            questions.append(f"The table describes its areas as {_listed(areas)}.")
        return questions


def _listed(labels: list[str]) -> str:
    distinct = list(dict.fromkeys(labels))
    more = " and others" if len(distinct) > 4 else ""
    return ", ".join(f"“{label}”" for label in distinct[:4]) + more


def _names_another(caption: str, place: PlaceName) -> bool:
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


_CONTRAST = re.compile(
    r"\b(?:compar\w+|against|versus|vs|than|while|whereas|unlike|except|excluding|outside|others?"
    r"|rest|elsewhere|nation\w*|nacional|country|pays|pais|contre|tandis|alors que|hors|sauf"
    r"|autres?|reste|frente|mientras|otr[oa]s?|resto|contra|enquanto|outr[oa]s?|so voi|ca nuoc"
    r"|ngoai|مقابل|مقارنه|بينما|تلتها|تليها|ثم|باقي|خارج)\b"
)
_IN_TURN = re.compile("respecti|lan luot|التوالي")
_LOCATIVE = r"\b(?:in|at|for|à|a|au|dans|pour|en|em|no|na|para|ở|tại|في) "
_AND = r"\b(?:and|et|y|e|và|و)\b"
_FIGURE = r"(?<![\d.,])(?!(?:19|20)\d\d\b)\d[\d.,]*"
_CLAUSE = r"[^\d,;:()،]"


def _diverts(text: str) -> bool:
    return bool(proper_names(text) or _CONTRAST.search(fold(text)) or ";" in text)


def _is_tied(sentence: str, at: int, end: int, spans: list[tuple[int, int]]) -> bool:
    after = sentence[end:]
    if re.search(r"\d%?\s+$", sentence[:at]) or re.match(r"%?\s+\d", after):
        return False  # numbers side by side are a table that was not recognised
    # "3.9% in Matam": a place that follows the number directly is the number's own.
    ahead = re.match(rf"({_CLAUSE}{{0,45}}?){_LOCATIVE}{_CLAUSE}*", after)
    if ahead and not re.search(_AND, ahead[1]):
        following = [span for span in spans if end <= span[0] < end + ahead.end()]
        if _diverts(sentence[end : following[0][0]] if following else ahead[0]):
            return False
        if following:
            listed = re.match(r", (\w+)", sentence[following[0][1] :])
            return not is_coupled(sentence, *following[0]) and not (listed and _diverts(listed[1]))
    if not (earlier := [span for span in spans if span[1] <= at]):
        return False
    start, stop = earlier[-1]
    lead, between = sentence[:start], sentence[stop:at]
    bracketed = re.match(rf"{_CLAUSE}{{0,20}}\((\w+)", after)
    if _diverts(between) or (bracketed and _diverts(bracketed[1])):
        return False
    if re.fullmatch(r"\s*[(:]\s*", between) and not is_coupled(lead + "x", start, start + 1):
        return True
    if re.fullmatch(r"\s*\(\s*", between):
        return bool(re.search(r"\)\W*\w+ $", lead))
    listed = re.search(r"(\w+), $", lead)
    if is_coupled(sentence, start, stop) or (listed and proper_names(listed[1])):
        return False
    spoken_for = re.search(rf"{_FIGURE}{_CLAUSE}{{0,45}}?{_LOCATIVE}$", lead)
    if spoken_for or _CONTRAST.search(fold(" ".join(lead.split()[-4:]))):
        return False
    # Arabic has no capitals to show another place's name, so the number must come soon.
    if ARABIC.search(sentence):
        far = area_rank(between) is not None or len(between.split()) > 8
        return not far and not re.search(_FIGURE, between)
    rest = f"{lead.partition(' ')[2]} {after}"
    return not (re.search(_FIGURE, between) and _diverts(rest))


def place_in_sentence(place: PlaceName, said: Mention) -> Finding:
    sentence = said.before + said.printed + said.after
    if not (named := place.spans(sentence)):
        return Finding("undecidable", f"The sentence does not name {place}.")
    label, at = sentence[slice(*named[0])], len(said.before)
    if not (spans := [span for span in named if place.stands_alone(sentence, *span)]):
        return Finding("undecidable", f"{place} is only part of a longer name there.", label)
    if _IN_TURN.search(fold(sentence)) or not _is_tied(sentence, at, at + len(said.printed), spans):
        reason = f"The sentence may give the number for another place than {place}."
        return Finding("undecidable", reason, label)
    return Finding("verified", label=label)
