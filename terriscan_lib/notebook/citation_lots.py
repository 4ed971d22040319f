"""A typed citation or join as a lot: its notebook checks the figures, and the cells follow."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from terriscan_lib.figures.excerpts import picture_lines
from terriscan_lib.lots import cited_values, decisions
from terriscan_lib.lots.cited_values import MappedValue, Ruling, Target
from terriscan_lib.model.briefs import HuntResult
from terriscan_lib.model.errors import BadInput, Interrupted, TerriScanError
from terriscan_lib.model.fiches import Fiche
from terriscan_lib.model.offers import Offer
from terriscan_lib.model.quotes import Excerpt, Locator, Quote
from terriscan_lib.model.records import sha256
from terriscan_lib.model.sources import Source
from terriscan_lib.notebook import execution, hunt_lots, sealing
from terriscan_lib.notebook.execution import Job, Run
from terriscan_lib.read.documents import open_document
from terriscan_lib.store import layout
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.store.writer import Writer

_IF_EDITED = "Delete the study's copy, and this release's is used."


@dataclass(frozen=True)
class TypedFigure:
    """A figure as the researcher points to it, before anything is checked."""

    locator: Any
    """The fields of a `Locator`."""
    value: float
    """As printed, before any scale."""
    year: int | None = None
    """With None, the year is read beside the figure."""
    places: Sequence[str] = ()
    """The document's own names for the place, where they are not the city's."""


def _claims(target: Target, source: Source, typed: TypedFigure, tier: str) -> list[Fiche]:
    """Return the figure under the city's own names and then, if any were typed, under those too."""
    locator = Locator.checked(typed.locator, "--locator")
    printed = {"locator": locator, "printed": f"{typed.value:.15g}", "value": typed.value}
    units = (unit.name for unit in target.city.units if unit.tier == tier)
    fields = {
        "source": source.key,
        "excerpt": Excerpt.checked(printed, "--value"),
        "names": tuple(dict.fromkeys([*target.city.spellings, *units])),
        "year": typed.year,
        "title": source.product,
    }
    quote = Quote.checked(fields, "The citation")
    claim = Fiche(kind="VALUE", cells=target.cells, by="cite", raw=target.raw, quote=quote)
    if not typed.places:
        return [claim]
    renamed = Quote.checked(fields | {"names": (*typed.places, *quote.names)}, "--place")
    doubt = f"{', '.join(typed.places)} is not a name of the city in the panel."
    return [claim, claim.replace(quote=renamed, doubts=[doubt] if tier == target.city.tier else [])]


def _answers(fiche: Fiche, claim: Fiche) -> bool:
    """Whether a fiche is the claim, with only what reading the document adds to it."""
    if not (fiche.quote and claim.quote):
        return False
    read, typed = fiche.quote, claim.quote
    year = read.year if typed.year is None else typed.year
    quote = typed.replace(excerpt=read.excerpt, place=read.place, period=read.period, year=year)
    doubts = dict.fromkeys([*claim.doubts, *fiche.doubts])
    return (
        fiche == claim.replace(quote=quote, doubts=[*doubts], tier_questions=fiche.tier_questions)
        and math.isclose(read.excerpt.value, typed.excerpt.value, rel_tol=1e-14)
        and (year is not None or len(read.excerpt.years) != 1)
    )


def _result(run: Run, source: Source) -> HuntResult:
    """Return the notebook's result. Raises if it has none, or has only reasons to refuse."""
    if run.error == BadInput.__name__:
        raise BadInput(run.text)  # the document proved unreadable at the figure's own page
    if run.status == "raised":
        raise TerriScanError(f"{run.failure}. Was it edited? {_IF_EDITED}")
    if not run.finished:
        raise Interrupted(run.failure)
    result = hunt_lots.read_result(run)
    if result.notes and not result.fiches:
        raise BadInput(f"{source.file}: the citation does not hold. {' '.join(result.notes)}")
    return result


def _not_the_same(run: Run) -> BadInput:
    return BadInput(f"{run.job.path} did not find the same figure; was it edited? {_IF_EDITED}")


def _job(writer: Writer, name: str, source: Source, data: bytes, claims: Sequence[Fiche]) -> Job:
    """Return the job of the notebook that checks these claims in a document."""
    cells = cited_values.targets_of(claim.cell for claim in claims)
    matrix = Matrix(writer.ledger)
    brief = hunt_lots.brief(matrix, writer.root, cells, documents=[source], claims=claims)
    # The id is not reserved yet, so that a refused figure leaves no gap among the lots.
    lot = writer.next_serial(reserve=False)
    return hunt_lots.job(writer.root, name, brief, {source.sha256: data}, lot, decisions.TIMEOUT_S)


def _engrave(
    writer: Writer,
    run: Run,
    result: HuntResult,
    mapped: Sequence[MappedValue],
    document: Mapping[Source, bytes],
) -> str:
    """Engrave these values, with the run that checked them as evidence, and return the lot's id."""
    subject = {"source": sha256(run.job.source)}
    candidate = cited_values.begin(
        writer, mapped, document, files=[layout.SOURCES], subject=subject
    )
    sealing.keep_evidence(candidate, run)
    candidate.evidence[layout.HUNT_RESULT] = result.to_bytes()
    return decisions.apply(writer, candidate).lot


def cite_table(
    writer: Writer,
    source: Source,
    data: bytes,
    offers: Sequence[Offer],
    mapped: Sequence[MappedValue],
) -> str:
    """Have a notebook check and show a join's offers, engrave them as `mapped`, and return the lot.

    The caller holds the writer's turn.
    """
    claims = tuple(Fiche.offering(offer, "table cite") for offer in offers)
    with execution.executed(_job(writer, "table", source, data, claims)) as run:
        if (result := _result(run, source)).fiches != claims:
            raise _not_the_same(run)
        return _engrave(writer, run, result, mapped, {source: data})


def cite(
    writer: Writer,
    target: Target,
    source: Source,
    data: bytes,
    typed: TypedFigure,
    ruling: Ruling,
    *,
    attest: bool,
) -> None:
    """Check a figure in the document `data`, and engrave it. The caller holds the writer's turn.

    With `attest`, the researcher vouches for what code can neither establish nor refute. A figure
    that does not hold raises BadInput, and leaves no lot and nothing of its document in git.
    """
    root = writer.root
    index, content_type = root / layout.INDEX, source.content_type
    document = open_document(data, source.file, index=index, content_type=content_type)
    claims = _claims(target, source, typed, ruling.tier)
    with execution.executed(_job(writer, "citation", source, data, claims)) as run:
        result = _result(run, source)
        if len(result.fiches) != 1 or not any(_answers(result.fiches[0], one) for one in claims):
            raise _not_the_same(run)
        [fiche] = result.fiches
        if fiche.doubts and not attest:
            refusal = (
                f"{source.file}: code cannot establish the citation. {' '.join(fiche.doubts)} If "
                "you have read it there yourself, add --attest and a --reason; the cell will be "
                "QUALIFIE."
            )
            read = [fiche.quote.excerpt] if fiche.quote else []
            raise BadInput("\n".join([refusal, *picture_lines(document, read, index)]))
        mapped = cited_values.map_figures(writer, target, [(fiche, document)], ruling)
        _engrave(writer, run, result, [mapped], {source: data})
