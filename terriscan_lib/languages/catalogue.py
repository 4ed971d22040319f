"""The gettext catalogues, read from their .po files so that nothing has to be compiled."""

import gettext
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from importlib import resources

from babel.messages.pofile import read_po

FOLDER = resources.files(__package__) / "catalogues"


@dataclass(frozen=True)
class Catalogue:
    """One language's translations, by English text. A plural's forms are under its singular."""

    messages: dict[str, str] = field(default_factory=dict)
    plurals: dict[str, tuple[str, ...]] = field(default_factory=dict)
    form: Callable[[int], int] = lambda count: int(count != 1)
    """Which of a plural's forms a count takes."""


@cache
def catalogue(language: str) -> Catalogue:
    """The translations into a language, without those that are empty or marked fuzzy."""
    if language == "en":
        return Catalogue()
    with (FOLDER / f"{language}.po").open("rb") as file:
        read = read_po(file, abort_invalid=True)
    found = Catalogue(form=gettext.c2py(read.plural_expr))
    # Obsolete messages are earlier wordings, which studies still hold.
    for message in (*read.obsolete.values(), *read):
        if not message.id or not message.string or message.fuzzy:
            continue
        if isinstance(message.id, str):
            found.messages[message.id] = _spaced(str(message.string), language)
        elif all(message.string):
            found.plurals[message.id[0]] = tuple(_spaced(one, language) for one in message.string)
    return found


def _spaced(text: str, language: str) -> str:
    """French sets a space beside these signs, and a line must not break there."""
    for sign in (" :", " ;", " ?", " %", " »", "« ") if language == "fr" else ():
        text = text.replace(sign, sign.replace(" ", "\u00a0"))
    return text
