"""`find`, `check`, `cite` and `retract`: taking a figure from a publication by hand.

`find` and `check` read one document, and need no study.
"""

import json
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from terriscan_lib.commands import sources
from terriscan_lib.commands.options import (
    Argument,
    CityCode,
    IndicatorName,
    Names,
    Option,
    Options,
    Reason,
    command,
    many,
)
from terriscan_lib.commands.status import show
from terriscan_lib.commands.study_folder import StudyFolder
from terriscan_lib.exports.replies import Reply
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.limits import check_limit
from terriscan_lib.model.quotes import Excerpt, Locator
from terriscan_lib.store.drafts import starter_registry

if TYPE_CHECKING:
    from terriscan_lib.read.documents import Document

_LOCATOR = 'Where the figure is, as `terriscan find` gives it: {"page": 36}, for example.'
_LOCATOR_HINT = 'Write JSON such as {"page": 36}, or copy a locator from `terriscan find`.'


def _parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{error}. {_LOCATOR_HINT}") from None


def _parse_locator(text: str) -> dict[str, Any]:
    try:
        return Locator.checked(_parse_json(text), "not a locator").plain()
    except BadInput as error:
        raise ValueError(f"{error}. {_LOCATOR_HINT}") from None


def _money(
    currency: Annotated[str, Option("For money: its currency, such as MAD.", "CODE")] = "",
    price_year: Annotated[int | None, Option("For money: the year of its prices.", "YEAR")] = None,
    status: Annotated[str | None, Option("For money: ceiling, budget or actual.")] = None,
) -> dict[str, Any] | None:
    stated = {"currency": currency.upper() or None, "price_year": price_year, "status": status}
    return stated if any(stated.values()) else None


DocumentFile = Annotated[
    str | Path, Argument("A PDF, DOCX, workbook, CSV, HTML or JSON file.", must_exist=True)
]
Places = Annotated[Names, Option("The place's name, in each spelling to look for.", "NAME")]
Year = Annotated[int | None, Option("The year that the figure is for.", "YEAR")]
Title = Annotated[str, Option("The document's title, where only it gives the place or the year.")]
Value = Annotated[float, Option("The number as it is printed, before any scale.")]
# What a person says of a figure, here and in `decide`.
TIER = Option("The area that the figure covers: city, district, province or national.")
StatisticalUnit = Annotated[str, Option("That area's name, or “whole” for the whole city.", "NAME")]
Scale = Annotated[
    float | None, Option("A factor to the indicator's unit. The cell is then QUALIFIE.")
]
Money = Annotated[
    Mapping[str, Any] | None, Options("For money: its currency, price_year and status.", _money)
]
Justification = Annotated[str, Option("Why a value outside the plausible range is right.")]


@command("find")
def find(
    file: DocumentFile,
    *,
    place: Places,
    about: Annotated[str, Option("The subject, such as 'female population'.")],
    year: Year = None,
    title: Title = "",
) -> Reply:
    """List a document's figures for a place and a subject, best first. It needs no study."""
    from terriscan_lib.read import search

    document, places = _open(file, indexed=True), _places(place)
    terms = [
        [term for spellings in indicator.terms.values() for term in spellings]
        for indicator in starter_registry().indicators.values()
    ]
    look = partial(search.find, places=places, about=about, year=year, title=title, terms=terms)
    found = look(document)
    hidden = look(document.unhidden) if not found and document.unhidden else []
    data = {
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
        lines.append(
            f"No figure for {places[0]}{when} was found in the text that could be read. "
            "Try another spelling with --place, or --title if only the title names the place."
        )
    elif not found[0].matched:
        lines.insert(0, f"No label matches “{about}”. These are other figures for {places[0]}.")
    if hidden:
        lines.append(f"The file hides some, such as that at {hidden[0].excerpt.locator}.")
    lines += _pictures(document, [candidate.excerpt for candidate in found])
    lines += [f"Not fully searchable: {flaw}." for flaw in document.flaws[:5]]
    if len(document.flaws) > 5:
        lines.append(f"So are {len(document.flaws) - 5} more parts; --json lists them.")
    return Reply(data, lines)


@command("check")
def check(
    file: DocumentFile,
    *,
    locator: Annotated[
        Mapping[str, Any], Option(_LOCATOR, "JSON", typed_as=str, parse=_parse_locator)
    ],
    value: Value,
    place: Places,
    year: Year = None,
    title: Title = "",
) -> Reply:
    """Check that a number is printed in a document, for that place and year.

    It needs no study, and exits 0 only if the citation holds.
    """
    from terriscan_lib.read import citations

    where, document = Locator.checked(locator, "The locator"), _open(file, indexed=False)
    if any((flaw.part, flaw.kind) == (f"page {where.page}", "scan") for flaw in document.flaws):
        document = _open(file, indexed=True)
    verdict = citations.check(
        document, where, value=value, places=_places(place), year=year, title=title
    )
    headline = {
        "holds": "The citation holds.",
        "refuted": "The citation does not hold.",
        "undecidable": "The citation cannot be confirmed; a person must read the source.",
    }
    lines = [headline[verdict.outcome], *verdict.reasons]
    data = {"holds": verdict.holds, **verdict.model_dump(mode="json")}
    if verdict.excerpt:
        lines += [_describe(verdict.excerpt), *_pictures(document, [verdict.excerpt])]
        data["excerpt"]["locator"] = verdict.excerpt.locator.plain()
    for part, support in (("place", verdict.place), ("year", verdict.year)):
        if support == "attested":
            lines.append(f"The {part} is attested by the title or file name, not verified.")
    if verdict.holds:
        lines += [f"To decide the tier: {question}" for question in verdict.tier_questions]
    return Reply(data, lines, ok=verdict.holds)


@command("cite")
def cite(
    study: StudyFolder,
    city: CityCode,
    indicator: IndicatorName,
    file: Annotated[str | Path, Argument("The publication.")],
    *,
    locator: Annotated[
        Mapping[str, Any], Option(_LOCATOR, "JSON", typed_as=str, parse=_parse_json)
    ],
    value: Value,
    tier: Annotated[str, TIER],
    year: Year = None,
    producer: Annotated[str, Option("Who published the document.")] = "",
    title: Annotated[str, Option("The document's title.")] = "",
    url: Annotated[str, Option("Where it was published.", "URL")] = "",
    place: Annotated[Names, Option("Another spelling of the place.", "NAME")] = (),
    raw: Annotated[
        str, Option("Which term of the indicator's formula it is, if there are several.", "NAME")
    ] = "",
    statistical_unit: StatisticalUnit = "",
    scale: Scale = None,
    money: Money = None,
    add: Annotated[bool, Option("Sum it with the figures already cited.")] = False,
    attest: Annotated[
        bool, Option("Vouch, with a reason, for what TerriScan cannot read there.")
    ] = False,
    justification: Justification = "",
    reason: Reason = "",
) -> Reply:
    """Fill a cell with a published figure, once TerriScan has found it at its locator too."""
    from terriscan_lib.lots import cited_values
    from terriscan_lib.notebook import citation_lots

    ledger, writer = study._ledger, study._writer()
    target = cited_values.find_target(ledger, city, indicator, raw)
    stated = {
        "tier": tier,
        "statistical_unit": statistical_unit,
        "scale": scale,
        "money": money,
        "add": add,
        "justification": justification,
        "reason": reason,
    }
    ruling = cited_values.Ruling.checked(stated, "The citation")
    described = {"producer": producer, "product": title, "url": url}
    source, data = sources.document(study.path, ledger, file, described)
    figure = citation_lots.TypedFigure(locator, value, year, many(place))
    with writer.turn():
        citation_lots.cite(writer, target, source, data, figure, ruling, attest=attest)
        cited_values.complete(writer, target.city.code)
    cell = study._matrix.cell(target.city.code, target.entry.code)
    # The receipt is that of the figure just cited, which need not be the headline.
    newest = max(cell.every_year, key=lambda one: int(one.lot)) if cell and cell.series else None
    return show(study, city, indicator, year=newest.year if newest else None)


@command("retract")
def retract(
    study: StudyFolder,
    city: CityCode,
    indicator: IndicatorName,
    *,
    reason: Reason,
    year: Annotated[int | None, Option("Only this year. By default, every year.", "YEAR")] = None,
) -> Reply:
    """Withdraw a cited value or an absence. It stays readable in the cell's history."""
    from terriscan_lib.lots import cited_values

    writer = study._writer()
    with writer.turn() as ledger:
        code = ledger.panel.find(city).code
        cited_values.retract(writer, code, ledger.registry.find(indicator).code, reason, year)
        cited_values.complete(writer, code)
    return show(study, city, indicator)


def _places(place: Names) -> list[str]:
    if not (names := many(place)):
        raise BadInput("Name the place, in one spelling at least")
    return names


def _open(name: str | Path, *, indexed: bool) -> "Document":
    """Open a document. `indexed` keeps its text in the user's cache, and reads its scans."""
    from terriscan_lib.read.documents import open_document

    file = Path(name).expanduser()
    try:
        check_limit(file.name, "bytes", file.stat().st_size)
        data = file.read_bytes()
    except OSError as error:
        raise BadInput(f"{file} cannot be read: {error.strerror}.") from None
    return open_document(data, file.name, index=_user_index() if indexed else None, ocr=indexed)


def _user_index() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("terriscan") / "documents"


def _pictures(document: "Document", excerpts: list[Excerpt]) -> list[str]:
    """The lines that name the pictures of those figures which were read by OCR."""
    from terriscan_lib.figures.excerpts import picture_lines

    return picture_lines(document, excerpts, _user_index())


def _describe(excerpt: Excerpt) -> str:
    """A figure as it is printed, over its labels and its locator."""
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
