"""A typed citation as a lot: its notebook checks the figure, and the cell is built from that."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from terriscan_lib.figures.excerpts import picture_lines
from terriscan_lib.lots import cited_values, decisions
from terriscan_lib.lots.cited_values import Ruling, Target
from terriscan_lib.model.briefs import HuntResult
from terriscan_lib.model.errors import BadInput, Interrupted, TerriScanError
from terriscan_lib.model.fiches import Fiche
from terriscan_lib.model.quotes import Excerpt, Locator, Quote
from terriscan_lib.model.records import sha256
from terriscan_lib.model.sources import Source
from terriscan_lib.notebook import execution, hunt_lots, sealing
from terriscan_lib.notebook.execution import Run
from terriscan_lib.read.documents import open_document
from terriscan_lib.store import layout
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.store.writer import Writer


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


def _checked(run: Run, source: Source, claims: Sequence[Fiche]) -> HuntResult:
    """Return the notebook's result, which holds one fiche. Raises if the citation does not hold."""
    way = "Delete the study's copy, and this release's is used."
    if run.error == BadInput.__name__:
        raise BadInput(run.text)  # the document proved unreadable at the figure's own page
    if run.status == "raised":
        raise TerriScanError(f"{run.failure}. Was it edited? {way}")
    if not run.finished:
        raise Interrupted(run.failure)
    result = hunt_lots.read_result(run)
    if result.notes and not result.fiches:
        raise BadInput(f"{source.file}: the citation does not hold. {' '.join(result.notes)}")
    if len(result.fiches) != 1 or not any(_answers(result.fiches[0], one) for one in claims):
        raise BadInput(f"{run.job.path} did not find the same figure; was it edited? {way}")
    return result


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
    matrix = Matrix(writer.ledger)
    brief = hunt_lots.brief(matrix, root, target.cells, documents=[source], claims=claims)
    # The id is not reserved yet, so that a refused figure leaves no gap among the lots.
    lot = writer.next_serial(reserve=False)
    job = hunt_lots.job(root, "citation", brief, {source.sha256: data}, lot, decisions.TIMEOUT_S)
    with execution.executed(job) as run:
        result = _checked(run, source, claims)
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
        subject = {"source": sha256(job.source)}
        candidate = cited_values.begin(
            writer, mapped, {source: data}, files=[layout.SOURCES], subject=subject
        )
        sealing.keep_evidence(candidate, run)
    candidate.evidence[layout.HUNT_RESULT] = result.to_bytes()
    decisions.apply(writer, candidate)
