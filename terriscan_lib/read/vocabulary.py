"""The phrases that the registry's `tables` stand for, with its shared lists written out.

vocabulary.yaml holds the lists that several indicators share, such as the words for a total.
"""

from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache
from importlib.resources import files

import yaml

from terriscan_lib.model.indicators import Indicator, Words


@cache
def shared() -> dict[str, dict[str, str]]:
    """The shared lists by name, each with its phrases by language."""
    source = files("terriscan_lib.read").joinpath("vocabulary.yaml").read_bytes()
    lists: dict[str, dict[str, str]] = yaml.load(source, yaml.CBaseLoader)
    return lists


def phrases(words: Words) -> tuple[str, ...]:
    """Each phrase once, as it was typed, in every language.

    >>> phrases(({"en": "tap, piped water"}, "males"))[:3]
    ('tap', 'piped water', 'male')
    """
    # `adopt` refuses an unknown name, but a later release's study may hold one.
    lists = (shared().get(item, {}) if isinstance(item, str) else item for item in words)
    texts = (text.replace("،", ",") for languages in lists for text in languages.values())
    typed = (phrase.strip() for text in texts for phrase in text.split(","))
    return tuple(dict.fromkeys(filter(None, typed)))


def faults(entry: Indicator) -> Iterator[str]:
    """A message for each name under an indicator's `tables` that is no shared list."""
    names = {item for item in entry.tables.words if isinstance(item, str)} if entry.tables else ()
    for name in sorted(name for name in names if name not in shared()):
        close = get_close_matches(name, shared(), 1)
        hint = f"did you mean {close[0]}?" if close else f"for a phrase, write `en: {name}`"
        yield f"{entry.code}: its tables name {name}, which is no shared list; {hint}"
