"""Engraving a published figure that a person has mapped, completing it, and withdrawing it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from terriscan_lib.commands import hunts
from terriscan_lib.gates import candidates, citing
from terriscan_lib.lots import decisions
from terriscan_lib.lots.candidate import Candidate, engrave
from terriscan_lib.model.cells import Citation
from terriscan_lib.model.cities import City
from terriscan_lib.model.decisions import Permission, Question
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.fiches import Fiche
from terriscan_lib.model.indicators import Indicator
from terriscan_lib.model.orders import Targets
from terriscan_lib.model.quotes import Attestation, Excerpt, Locator, Money, Quote
from terriscan_lib.model.records import Record, Tier, sha256
from terriscan_lib.model.sources import Source
from terriscan_lib.notebook import hunt_lots
from terriscan_lib.read.documents import Document, open_document, render_page
from terriscan_lib.store import layout, private
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.store.writer import Writer


class Ruling(Record):
    """What a person says of a figure, beyond where it is printed."""

    tier: Tier
    statistical_unit: str = ""
    scale: float | None = None
    money: Money | None = None
    add: bool = False
    justification: str = ""
    reason: str = ""


@dataclass(frozen=True)
class Spot:
    """The raw value of one cell that a figure is to fill."""

    city: City
    entry: Indicator
    raw: str


def spot(matrix: Matrix, city: str, indicator: str, raw: str = "") -> Spot:
    entry = matrix.ledger.registry.find(indicator)
    hunts.selection(matrix, (), [entry.code])
    choices = candidates.cited_raws(entry)
    if raw not in choices and (raw or len(choices) != 1):
        listed = "; ".join(f"{name} ({entry.raw[name].about})" for name in choices)
        raise BadInput(f"Say which figure of {entry.name} this is, with --raw: {listed}")
    return Spot(matrix.ledger.panel.find(city), entry, raw or choices[0])


def _finished(
    writer: Writer, where: Spot, fiche: Fiche, ruling: Ruling, document: Document
) -> tuple[Quote, bytes | None]:
    """The quote with the person's word on it, and the page that they attest, if they must."""
    assert fiche.quote
    quote, attestation, image = fiche.quote, None, None
    if fiche.doubts:
        image = render_page(document, quote.excerpt.locator) if document.paged else None
        told = {"by": writer.git.person, "reason": ruling.reason, "doubts": fiche.doubts}
        attestation = Attestation.checked(told | {"image": image and sha256(image)}, "--reason")
    area = citing.covered(where.city, ruling.tier, quote, ruling.statistical_unit, document.words)
    changes = area | {"scale": ruling.scale, "attestation": attestation}
    return Quote.checked(dict(quote) | changes, "The citation"), image


@dataclass(frozen=True)
class Mapped:
    """Figures as one raw value of one cell, before any decision or lot."""

    where: Spot
    ruling: Ruling
    raw: Citation
    kept: dict[str, Citation]
    """The cell's other cited raw values."""
    images: list[bytes]
    documents: dict[Source, bytes]
    """Those that were hunted, and enter git with these figures."""

    @property
    def summary(self) -> str:
        printed = " + ".join(quote.excerpt.printed for quote in self.raw.quotes)
        cell = f"{self.where.entry.name} of {self.where.city.code}"
        return f"Cite {printed} as {cell}, {self.ruling.tier} tier"

    @property
    def grants(self) -> list[Permission]:
        city, code = self.where.city.code, self.where.entry.code
        return [
            Permission.citation(city, code, self.where.raw, self.raw),
            Permission.completion(city, code),
        ]


def map_figures(
    writer: Writer, where: Spot, found: Sequence[tuple[Fiche, Document]], ruling: Ruling
) -> Mapped:
    city, code, matrix = where.city.code, where.entry.code, Matrix(writer.ledger)
    if ("LCU" in where.entry.raw[where.raw].unit) != (ruling.money is not None):
        raise BadInput(
            "An amount of money, and nothing else, takes --currency, --price-year and --status"
        )
    old = matrix.cell(city, code)
    current = old and old.basis.differences(matrix.basis(city, code)) in ([], ["cells"])
    kept = (
        {n: raw for n, raw in old.raw.items() if isinstance(raw, Citation)}
        if old and current
        else {}
    )
    earlier = kept.pop(where.raw, None)
    if ruling.add and not (
        earlier and (earlier.tier, earlier.money) == (ruling.tier, ruling.money)
    ):
        raise BadInput("--add needs a figure already cited, of the same tier and kind of money")
    if earlier and not (ruling.add or ruling.reason):
        raise BadInput(
            f"{city} already has this figure. Replace it with --reason, or sum with --add"
        )
    finished = [_finished(writer, where, fiche, ruling, document) for fiche, document in found]
    quotes = [
        *(earlier.quotes if earlier and ruling.add else ()),
        *(quote for quote, _ in finished),
    ]
    raw = citing.citation(
        quotes, ruling.tier, where.city.place("unit"), ruling.money, decision="", found_in="0000"
    )
    hunted = private.outside_git(writer.root, writer.ledger, {quote.source for quote in quotes})
    return Mapped(where, ruling, raw, kept, [image for _, image in finished if image], hunted)


def engrave_figures(candidate: Candidate, mapped: Mapped, *, decision: str, found_in: str) -> None:
    """Raises BadInput if the figures give no cell."""
    where, ruling = mapped.where, mapped.ruling
    city, code = where.city.code, where.entry.code
    candidate.register(mapped.documents)
    for image in mapped.images:
        candidate.pin(image, ".png")
    raw = mapped.raw.replace(decision=decision, found_in=found_in)
    cited = {where.raw: raw, **(mapped.kept if ruling.tier in where.entry.tiers else {})}
    register = candidate.view().sources.by_key
    used = [register[quote.source] for one in cited.values() for quote in one.quotes]
    why = f"another figure was chosen: {ruling.reason}" if ruling.reason else ""
    engrave(candidate, city, code, cited, used, ruling.justification, reason=why)
    made = candidate.matrix.cell(city, code)
    last = made.tries[-1] if made and made.tries else None
    if last and last.lot == candidate.order.id and last.outcome != "proxy":
        way = " If it is right, say why with --justification." * (last.outcome == "out_of_band")
        raise BadInput(f"Nothing was engraved: {last.reason}.{way}")


def _begin(
    writer: Writer,
    mapped: Mapped,
    sources: Mapping[Source, bytes],
    *,
    found_in: str = "",
    **fields: Any,
) -> Candidate:
    """A candidate that engraves these figures on a person's word."""
    candidate = decisions.begin(
        writer,
        "cite",
        mapped.summary,
        cells={mapped.where.city.code: (mapped.where.entry.code,)},
        reason=mapped.ruling.reason,
        grants=mapped.grants,
        **fields,
    )
    candidate.register(sources)
    lot = candidate.order.id
    engrave_figures(candidate, mapped, decision=lot, found_in=found_in or lot)
    return candidate


def cite(
    writer: Writer,
    where: Spot,
    source: Source,
    data: bytes,
    claim: Mapping[str, Any],
    ruling: Ruling,
    *,
    attest: bool,
) -> None:
    """Check a figure at its locator and engrave it, with a notebook that shows its row."""
    index = writer.root / layout.INDEX
    document = open_document(data, source.file, index=index, content_type=source.content_type)
    locator = Locator.checked(claim["locator"], "--locator")
    typed = {"locator": locator, "printed": f"{claim['value']:.15g}", "value": claim["value"]}
    units = (unit.name for unit in where.city.units if unit.tier == ruling.tier)
    names = tuple(dict.fromkeys([*where.city.spellings, *units]))
    told = {"source": source.key, "excerpt": Excerpt.checked(typed, "--value"), "names": names}
    quote = Quote.checked(told | {"year": claim["year"], "title": source.product}, "The citation")
    doubts = []
    if claim["names"] and not citing.check(document, quote).holds:
        quote = quote.replace(names=(*claim["names"], *names))
        if ruling.tier == "city":
            doubts.append(f"{', '.join(claim['names'])} is not a name of the city in the panel.")
    if quote.year is None and (read := citing.check(document, quote).excerpt):
        quote = quote.replace(year=read.years[0] if len(read.years) == 1 else None)
    cells: Targets = {where.city.code: (where.entry.code,)}
    claimed = Fiche(
        kind="VALUE", cells=cells, by="cite", raw=where.raw, quote=quote, doubts=tuple(doubts)
    )
    fiche = citing.judged(document, claimed)
    if fiche is None:
        reasons = " ".join(citing.check(document, quote).reasons)
        raise BadInput(f"{source.file}: the citation does not hold. {reasons}")
    if fiche.doubts and not attest:
        raise BadInput(
            f"{source.file}: code cannot establish the citation. {' '.join(fiche.doubts)} If you "
            "have read it there yourself, add --attest and a --reason; the cell will be QUALIFIE."
        )
    subject = {"source": sha256(hunt_lots.notebook(writer.root, "citation"))}
    mapped = map_figures(writer, where, [(fiche, document)], ruling)
    candidate = _begin(writer, mapped, {source: data}, files=[layout.SOURCES], subject=subject)
    brief = hunts.brief(candidate.matrix, writer.root, cells, documents=[source], claims=[fiche])
    with hunt_lots.executed(
        writer.root, candidate, "citation", brief, {source.sha256: data}
    ) as folder:
        haul = hunt_lots.read_haul(folder, candidate.order.id)
    if haul.fiches != (fiche,):
        raise BadInput(
            "notebooks/hunts/citation.ipynb did not find the same figure; was it edited?"
        )
    candidate.evidence[layout.HUNT_RESULT] = haul.to_bytes()
    decisions.apply(writer, candidate)


def _read_again(fiche: Fiche, document: Document) -> Fiche:
    """A candidate as the corrected reader has it, if that is still the figure that was shown."""
    again = citing.judged(document, fiche)
    assert fiche.quote
    if (
        again
        and again.quote
        and (again.quote.value, again.doubts) == (fiche.quote.value, fiche.doubts)
    ):
        return again
    raise BadInput(
        f"The corrected reader does not bear out “{fiche.quote.excerpt.printed}”. Reject this "
        "question, and look at the figure with `terriscan find`."
    )


def rows_of(
    writer: Writer, question: Question, numbers: Sequence[int]
) -> tuple[Spot, list[tuple[Fiche, Document]]]:
    """What a candidate table is about, and these of its rows with their documents."""
    ledger, question = writer.ledger, private.required(writer.root, question)
    fiches = [question.fiches[number - 1] for number in numbers]
    [(city, codes)] = fiches[0].cells.items()
    sources = [ledger.sources.by_key[fiche.quote.source] for fiche in fiches if fiche.quote]
    documents = [hunt_lots.document(writer.root, ledger, one) for one in sources]
    found = list(zip(fiches, documents, strict=True))
    if ledger.predates_reader(question.waiting[0]):
        found = [(_read_again(*one), one[1]) for one in found]
    return spot(Matrix(ledger), city, codes[0], fiches[0].raw), found


def choose(writer: Writer, question: Question, numbers: Sequence[int], ruling: Ruling) -> Spot:
    """Accept rows of a candidate table, as one figure or a sum."""
    count = len(question.fiches)
    numbers = numbers or ([1] if count == 1 else [])
    if not numbers or not all(1 <= number <= count for number in numbers):
        raise BadInput(f"Say which figure you accept, with --choose 1 to {count}")
    where, found = rows_of(writer, question, numbers)
    decision = decisions.decision_on(writer, question, "accept", ruling.reason)
    candidate = _begin(
        writer,
        map_figures(writer, where, found, ruling),
        {},
        found_in=question.waiting[0],
        files=[layout.decision(question.id), layout.SOURCES],
        subject={"decision": decision.digest(), "chosen": list(numbers)},
    )
    candidate.decide(decision)
    decisions.apply(writer, candidate)
    return where


def retract(writer: Writer, city: str, code: str, reason: str) -> None:
    old = writer.ledger.cell(city, code)
    if old is None or not (old.citations or old.absence):
        raise BadInput(f"{city}/{code} holds no citation or absence to retract")
    summary = f"Retract {city}/{code}"
    candidate = decisions.begin(writer, "retract", summary, cells={city: (code,)}, reason=reason)
    if not reason.strip():
        raise BadInput("A retraction needs a --reason")
    gone = candidate.not_found(city, code, outcome="withdrawn", reason=f"retracted: {reason}")
    candidate.put(gone, f"it was retracted: {reason}")
    decisions.apply(writer, candidate)
