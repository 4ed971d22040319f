"""Searching a document and checking a citation, with no study."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from terriscan_lib.exports.replies import Reply
from terriscan_lib.model.errors import BadInput
from terriscan_lib.study.reading import many

if TYPE_CHECKING:
    from terriscan_lib.model.quotes import Excerpt
    from terriscan_lib.read.documents import Document


def _places(place: str | Iterable[str]) -> list[str]:
    if not (names := many(place)):
        raise BadInput("Name the place, in one spelling at least")
    return names


def _open(name: str | Path, *, indexed: bool) -> Document:
    from platformdirs import user_cache_path

    from terriscan_lib.model.limits import check_limit
    from terriscan_lib.read.documents import open_document

    file = Path(name).expanduser()
    try:
        check_limit(file.name, "bytes", file.stat().st_size)
        data = file.read_bytes()
    except OSError as error:
        raise BadInput(f"{file} cannot be read: {error.strerror}.") from None
    index = user_cache_path("terriscan") / "documents" if indexed else None
    return open_document(data, file.name, index=index)


def _describe(excerpt: Excerpt) -> str:
    doubt = f" (or {excerpt.other_reading:g})" if excerpt.other_reading is not None else ""
    lines = {
        "row": " / ".join(excerpt.row_labels),
        "column": " / ".join(excerpt.column_headers),
        "caption": excerpt.caption,
        "text": "" if excerpt.row_labels or excerpt.column_headers else excerpt.text,
        "scale": f"{excerpt.scale:,} ({excerpt.unit})" if excerpt.scale != 1 else "",
        "locator": json.dumps(excerpt.locator.plain(), ensure_ascii=False),
    }
    details = (f"   {name + ':':9}{text}" for name, text in lines.items() if text)
    return "\n".join([f"{excerpt.printed}{doubt}", *details])


def _flaws(document: Document) -> list[str]:
    lines = [f"Not fully searchable: {flaw}." for flaw in document.flaws[:5]]
    more = len(document.flaws) - len(lines)
    return [*lines, f"So are {more} more parts; --json lists them."] if more else lines


class Searching:
    @staticmethod
    def find(
        file: str | Path,
        *,
        place: str | Iterable[str],
        about: str,
        year: int | None = None,
        title: str = "",
    ) -> Reply:
        """List a document's figures for a place and a subject, best first."""
        from terriscan_lib.read import search
        from terriscan_lib.store.drafts import starter_registry

        document, place = _open(file, indexed=True), _places(place)
        terms = [
            [term for spellings in indicator.terms.values() for term in spellings]
            for indicator in starter_registry().indicators.values()
        ]
        look = partial(search.find, places=place, about=about, year=year, title=title, terms=terms)
        found = look(document)
        hidden = look(document.unhidden) if not found and document.unhidden else []
        result = {
            "candidates": [
                {
                    **candidate.excerpt.model_dump(mode="json"),
                    **candidate.model_dump(mode="json", exclude={"excerpt"}),
                    "locator": candidate.excerpt.locator.plain(),
                }
                for candidate in found
            ],
            "flaws": [flaw.plain() for flaw in document.flaws],
            "hidden": [candidate.excerpt.locator.plain() for candidate in hidden],
        }
        lines = [f"{n}. {_describe(candidate.excerpt)}" for n, candidate in enumerate(found, 1)]
        if not found:
            when = f" in {year}" if year else ""
            lines = [
                f"No figure for {place[0]}{when} was found in the text that could be read. "
                "Try another spelling with --place, or --title if only the title names the place."
            ]
            if hidden:
                lines.append(f"The file hides some, such as that at {hidden[0].excerpt.locator}.")
        elif not found[0].matched:
            lines.insert(0, f"No label matches “{about}”. These are other figures for {place[0]}.")
        return Reply(result, [*lines, *_flaws(document)])

    @staticmethod
    def check(
        file: str | Path,
        *,
        locator: Mapping[str, Any],
        value: float,
        place: str | Iterable[str],
        year: int | None = None,
        title: str = "",
    ) -> Reply:
        """Check that a number is printed there, for that place and year."""
        from terriscan_lib.model.quotes import Locator
        from terriscan_lib.read import citations

        spot = Locator.checked(locator, "The locator")
        document = _open(file, indexed=False)
        verdict = citations.check(
            document, spot, value=value, places=_places(place), year=year, title=title
        )
        headline = {
            "holds": "The citation holds.",
            "refuted": "The citation does not hold.",
            "undecidable": "The citation cannot be confirmed; a person must read the source.",
        }
        lines = [headline[verdict.outcome], *verdict.reasons]
        result = {"holds": verdict.holds, **verdict.model_dump(mode="json")}
        if verdict.excerpt:
            lines.append(_describe(verdict.excerpt))
            result["excerpt"]["locator"] = verdict.excerpt.locator.plain()
        for part, support in (("place", verdict.place), ("year", verdict.year)):
            if support == "attested":
                lines.append(f"The {part} is attested by the title or file name, not verified.")
        if verdict.holds:
            lines += [f"To decide the tier: {question}" for question in verdict.tier_questions]
        return Reply(result, lines, ok=verdict.holds)
