"""Choosing among single figures for one cell, as a search for an absence puts them to a person."""

from functools import partial
from typing import Any

import ipywidgets as w
from markupsafe import Markup

from terriscan_lib.lots import cited_values
from terriscan_lib.model.decisions import Question
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.fiches import Fiche
from terriscan_lib.model.quotes import Quote
from terriscan_lib.study import Study
from terriscan_lib.widgets.desk import Desk
from terriscan_lib.widgets.elements import aside, facts, field, notice, row, tag


def _proposal(fiche: Fiche, quote: Quote) -> Markup:
    """What a candidate figure's labels say, and what is still in doubt."""
    excerpt = quote.excerpt
    year = str(quote.year or "not stated")
    lines = {
        "Row": " › ".join(excerpt.row_labels),
        "Column": " › ".join(excerpt.column_headers),
        "Under": excerpt.caption,
        "Sentence": "" if excerpt.row_labels else excerpt.text,
        "Scale": f"× {excerpt.scale:,}" if excerpt.scale != 1 else "",
        "Place": "from the title only" if quote.place == "attested" else "",
        "Year": f"{year}, from the title only" if quote.period == "attested" else year,
        "Proposed tier": fiche.proposed_tier or "",
        "Remark": fiche.text,
    }
    attests = "If you accept it, you attest this yourself and the cell is qualified."
    return tag(
        "div",
        facts((name, [text]) for name, text in lines.items()),
        *(notice(f"Not established: {text}", "warning") for text in fiche.doubts),
        aside(attests) if fiche.doubts else "",
        *(notice(f"For the tier: {text}") for text in fiche.tier_questions),
    )


class FigureChoice:
    """A question's figures on a desk, each with a box to tick."""

    def __init__(self, study: Study, desk: Desk, question: Question) -> None:
        self._study, self._desk = study, desk
        self._boxes: dict[int, Any] = {}
        advice = "Tick the figure, or several to sum, and say what it really covers."
        lines = [w.HTML(tag("p", *question.context[:1], dir="auto") + aside(advice))]
        fiches = {n: question.fiches[n - 1] for n in study._ledger.pending(question)}
        quoted = [(n, fiche, fiche.quote) for n, fiche in fiches.items() if fiche.quote]
        for number, fiche, quote in quoted:
            look = partial(self._show, quote)
            box = field(w.Checkbox, f"Figure {number}: {quote.excerpt.printed}", indent=False)
            desk.status.watch([box], "Opening the source", look)
            self._boxes[number] = box
            see = desk.status.button(f"See {quote.excerpt.locator}", "Opening the source", look)
            lines += [row(box, see).add_class("ts-choice"), w.HTML(_proposal(fiche, quote))]
        desk.terms.reset(study._matrix, [question.fiches[0].cell], single=True)
        self._show(quoted[0][2])
        desk.propose(w.VBox(lines).add_class("ts-pane"))

    def _show(self, quote: Quote) -> None:
        ledger = self._study._ledger
        self._desk.source.clear()
        source = ledger.sources.by_key[quote.source]
        document = cited_values.open_source(self._study.path, ledger, source)
        self._desk.source.show(document, [quote.excerpt])

    def ruling(self) -> dict[str, Any]:
        """The arguments of `Study.decide` that accept the ticked figures."""
        if not (chosen := [number for number, box in self._boxes.items() if box.value]):
            raise BadInput("Tick the figure that you accept.")
        if "tier" not in (stated := self._desk.terms.stated()):
            raise BadInput("Choose the tier that the figure really covers.")
        return stated | {"choose": chosen}
