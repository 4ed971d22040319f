"""The report's words and numbers, in English or French."""

from functools import cache
from importlib import resources
from typing import Any

from babel import Locale
from babel.lists import format_list

from terriscan_lib.exports import receipts
from terriscan_lib.model.errors import BadInput
from terriscan_lib.store import yaml_files

LANGUAGES = ("en", "fr")
_FRENCH_DIGITS = str.maketrans({",": "\u202f", ".": ","})


@cache
def catalogue(name: str) -> Any:
    """The contents of one of this package's YAML files of wording."""
    return yaml_files.load((resources.files(__package__) / name).read_bytes(), name)


class Words:
    """The wording of one language. Call it with a key of phrases.yaml to get that phrase."""

    def __init__(self, language: str) -> None:
        self.language = language.strip().lower()
        if self.language not in LANGUAGES:
            raise BadInput(f"The report has no language {language!r}; use --language en or fr")
        self._french = self.language == "fr"
        self._phrases: dict[str, dict[str, str]] = catalogue("phrases.yaml")
        self._terms: dict[str, str] = catalogue("terms.fr.yaml") if self._french else {}
        self._locale = Locale("fr") if self._french else Locale("en", "GB")

    def __call__(self, key: str, **values: Any) -> str:
        phrase = self._phrases[key][self.language]
        # French sets a space before these signs, and a line must not break there.
        for sign in ":;" if self._french else "":
            phrase = phrase.replace(f" {sign}", f"\u00a0{sign}")
        return phrase.format(**values)

    def term(self, english: str) -> str:
        """The translation of a stored English word, such as a unit, or else the word itself."""
        return self._terms.get(english, english)

    def terms(self, english: list[str]) -> str:
        """Several terms, translated and joined as a list in a sentence."""
        return format_list([self.term(word) for word in english], locale=self._locale)

    def label(self, labels: dict[str, str]) -> str:
        """The label in this language, or else in English, or else in any."""
        return labels.get(self.language) or labels.get("en") or next(iter(labels.values()), "")

    def state(self, standing: str) -> str:
        """The name of a cell's state, or of "stale"."""
        return self(f"state_{standing}")

    def axis(self, code: str) -> str:
        """The name of an axis, or its code if it has none."""
        return self(f"axis_{code}") if f"axis_{code}" in self._phrases else code

    def figure(self, name: str) -> str:
        """A figure in a few words, for a reader who cannot see it."""
        return self(f"figure_{name}") if f"figure_{name}" in self._phrases else name

    def audit(self, name: str) -> str:
        """A sentence on what a standard audit shows; empty for any other audit."""
        return self(f"about_{name}") if f"about_{name}" in self._phrases else ""

    def country(self, code: str) -> str:
        """The name of the country with this two-letter code."""
        return str(self._locale.territories.get(code, code))

    def _digits(self, text: str) -> str:
        return text.translate(_FRENCH_DIGITS) if self._french else text

    def number(self, value: float) -> str:
        """A value with this language's separators."""
        return self._digits(receipts.number(value))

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
        return sign + self._digits(f"{shown:.{decimals}f}") + ("\u202f%" if self._french else "%")
