"""`Words`: messages, numbers, dates and lists in one language."""

import datetime
import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, Literal

from babel import Locale
from babel.dates import format_date
from babel.lists import format_list
from babel.numbers import get_decimal_symbol, get_group_symbol
from markupsafe import Markup, escape

from terriscan_lib.languages import names
from terriscan_lib.languages.catalogue import catalogue
from terriscan_lib.languages.recognition import Recogniser
from terriscan_lib.model.errors import BadInput

# Portuguese-speaking Africa follows Portugal's spelling and separators.
_LOCALES = {"en": "en_GB", "fr": "fr", "es": "es", "pt": "pt_PT"}
LANGUAGES = tuple(_LOCALES)


def number(value: float) -> str:
    """A value in English: one decimal from 1,000 upwards, and four significant figures below."""
    if abs(value) >= 1000 or value == int(value):
        return f"{value:,.1f}".removesuffix(".0")
    return f"{value:.4g}"


def _filled(message: str, fields: Mapping[str, Any]) -> str:
    """A message with its fields. It is HTML only if a field is, and the rest is then escaped."""
    if any(isinstance(value, Markup) for value in fields.values()):
        return escape(message).format(**fields)
    return message.format(**fields) if fields else message


class Words:
    """The wording of one language. Call it with an English message and that message's fields.

    `own` are the researcher's texts, which are never taken for the product's.

    >>> Words("fr")("Charter {charter}", charter=2)
    'Charte 2'
    """

    def __init__(self, language: str, own: Iterable[str] = ()) -> None:
        self.language = language.strip().lower()
        self._own = frozenset(() if self.language == "en" else own)
        if self.language not in LANGUAGES:
            raise BadInput(f"There is no language {language!r}; use --language en, fr, es or pt")
        self._catalogue = catalogue(self.language)
        self.semicolon = "\u00a0; " if self.language == "fr" else "; "
        self._locale = locale = Locale.parse(_LOCALES[self.language])
        self._marks = str.maketrans(
            {",": get_group_symbol(locale), ".": get_decimal_symbol(locale)}
        )

    def __call__(self, message: str, /, **fields: Any) -> str:
        return _filled(self._catalogue.messages.get(message, message), fields)

    def plural(self, one: str, many: str, count: int, /, **fields: Any) -> str:
        """The form of a message that suits `count`, which fills its field `{count}`."""
        forms = self._catalogue.plurals.get(one)
        message = forms[self._catalogue.form(count)] if forms else one if count == 1 else many
        return _filled(message, {"count": self.number(count), **fields})

    def stored(self, text: str) -> str:
        """The translation of English that the product stored. Any other text is unchanged."""
        return text if self.language == "en" or not text else self._recogniser(text)

    def source(self, title: str) -> str:
        """A source's title, product or licence, with the catalogue's parts translated."""
        if title in self._own:
            return title
        parts = re.split(r"([,;] | \(|\))", title)
        translated = "".join(self._catalogue.messages.get(part, part) for part in parts)
        return translated.replace("; ", self.semicolon)

    def unit(self, unit: str) -> str:
        """A unit, with the thousands of a rate set apart.

        >>> Words("en").unit("places per 100000 people")
        'places per 100,000 people'
        """
        return re.sub(r"\b10{3,}\b", lambda per: self.number(int(per[0])), self.stored(unit))

    def term(self, text: str) -> str:
        """The translation of a label of the starter's. One of the researcher's is unchanged."""
        return text if text in self._own else self._catalogue.messages.get(text, text)

    @cached_property
    def _recogniser(self) -> Recogniser:
        messages = self._catalogue.messages
        return Recogniser(messages, self.digits, self.series, self.semicolon, self._own)

    @property
    def notice(self) -> str:
        """The sentence that says who translated; empty in English."""
        words = self
        said = words("TerriScan’s own text was translated from English by a language model.")
        return "" if self.language == "en" else said

    def series(self, items: Iterable[str], style: Literal["standard", "or"] = "standard") -> str:
        """Items joined as a list in a sentence. It is HTML only if an item is."""
        listed = list(items)
        if any(isinstance(item, Markup) for item in listed):
            return Markup(format_list([str(escape(item)) for item in listed], style, self._locale))
        return format_list(listed, style, self._locale)

    def terms(self, english: Iterable[str]) -> str:
        """Several stored terms, translated and joined as a list in a sentence."""
        return self.series(map(self.stored, english))

    def label(self, labels: Mapping[str, str]) -> str:
        """The label in this language, or else the English one translated, or else any."""
        english = labels.get("en")
        return labels.get(self.language) or (
            self.term(english) if english else next(iter(labels.values()), "")
        )

    def state(self, standing: str) -> str:
        """The name of a cell's state, or of "stale"."""
        return self(names.STATES[standing])

    def meaning(self, standing: str) -> str:
        """What a cell's state, or "stale", means."""
        return self(names.MEANINGS[standing])

    def axis(self, code: str) -> str:
        """The name of an axis, or its code if it has none."""
        return self(names.AXES[code]) if code in names.AXES else code

    def figure(self, name: str) -> str:
        """A figure in a few words, for a reader who cannot see it."""
        return self(names.FIGURES[name]) if name in names.FIGURES else name

    def audit(self, name: str) -> str:
        """A sentence on what a standard audit shows; empty for any other audit."""
        return self(names.AUDITS[name]) if name in names.AUDITS else ""

    def country(self, code: str) -> str:
        """The name of the country with this two-letter code."""
        return str(self._locale.territories.get(code, code))

    def date(self, at: str) -> str:
        """The day of an ISO date or time, written out."""
        return format_date(datetime.date.fromisoformat(at[:10]), "long", self._locale)

    def digits(self, written: str) -> str:
        """A number that is written the English way, with this language's separators."""
        if self.language == "en":
            return written
        return written.translate(self._marks).replace("%", "\u202f%")

    def number(self, value: float) -> str:
        """A value as `number` writes it, with this language's separators."""
        return self.digits(number(value))

    def percent(self, rate: float | None, decimals: int = 1) -> str:
        """A rate from 0 to 1 as a percentage. Only 0 and 1 themselves show as 0% and 100%."""
        if rate is None:
            return "–"
        step = 10.0**-decimals
        shown = min(max(100 * rate, step), 100 - step) if 0 < rate < 1 else 100 * rate
        sign = ""
        if 0 < 100 * rate < step / 2:
            sign = "<"
        elif 100 - step / 2 < 100 * rate < 100:
            sign = ">"
        return sign + self.digits(f"{shown:.{decimals}f}%")


ENGLISH = Words("en")
"""The wording of the terminal and the workbench."""
