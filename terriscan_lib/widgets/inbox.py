"""What waits for a person: each question beside its evidence."""

from functools import partial

import ipywidgets as w
from markupsafe import Markup

from terriscan_lib.commands import adopt
from terriscan_lib.exports import gaps, versions
from terriscan_lib.exports.replies import Reply
from terriscan_lib.model.decisions import Question
from terriscan_lib.store import layout, private
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.study import Study
from terriscan_lib.widgets.desk import Desk
from terriscan_lib.widgets.elements import (
    aside,
    facts,
    field,
    notice,
    reveal,
    row,
    tag,
)
from terriscan_lib.widgets.figure_choice import FigureChoice
from terriscan_lib.widgets.offer_review import OfferReview
from terriscan_lib.widgets.proposals import Proposals
from terriscan_lib.widgets.screen import Screen
from terriscan_lib.widgets.source_forms import SearchForm

_ANSWERS = {"accept": "Accept", "reject": "Reject", "request-changes": "Request changes"}


def _lot_view(ledger: Ledger, lot: str) -> Markup:
    """A lot's premise, warnings, reservations and failed checks, all in view."""
    record = ledger.record(lot)
    doubtful = record.premise in ("contradicted", "unresolved")
    reservations = [text for review in record.reviews for text in review.reservations]
    findings = [line for verdict in record.verdicts for line in verdict.lines]
    reviews = [f"{review.verdict}, by {review.reviewer}" for review in record.reviews]
    return tag(
        "div",
        tag("h4", f"Lot {lot} ({record.outcome}): {versions.lot_title(ledger, lot)}"),
        notice(f"The premise is {record.premise}.", "warning") if doubtful else "",
        *(notice(f"Warning: {text}", "warning") for text in record.warnings),
        *(notice(f"Reservation: {text}", "warning") for text in reservations),
        *(notice(text, "error") for text in findings),
        facts([("Premise", [record.premise]), ("Review", reviews)]),
        aside(f"Its files are in `{layout.lot(lot, '')}`."),
    )


class Inbox(Screen):
    """The open questions beside their evidence, to accept, reject or request changes.

    Only those three buttons, Search and Run change the study.

    Args:
        study: The study whose questions are shown.
    """

    def __init__(self, study: Study) -> None:
        super().__init__(study)
        status = self._status
        self._question = field(w.Dropdown, "Question").add_class("ts-wide")
        self._count, self._notices, self._heading = w.HTML(), w.HTML(), w.HTML()
        self._answers = {
            answer: status.writing_button(
                label,
                "Recording the decision",
                partial(self._answer, answer),
                "primary" if answer == "accept" else "",
            )
            for answer, label in _ANSWERS.items()
        }
        onward = status.button("Next question", "Opening the source", self._refresh)
        self._desk = Desk(status, [*self._answers.values()], onward)
        self._review = OfferReview(self._study, self._desk)
        self._lay_out(
            row(self._count, self._question, status.button("Refresh", "Reading", self._refresh)),
            self._notices,
            self._heading,
            self._desk.view,
            row(
                SearchForm(self._study, status, self._searched).view,
                status.writing_button("Run what is authorised", "Running", self._run),
            ).add_class("ts-foot"),
        )
        self._last: str | None = None
        status.watch([self._question], "Opening the source", self._draw)
        with status.working("Reading the inbox"):
            self._refresh()

    def _list(self) -> None:
        """List the open questions, with none chosen."""
        ledger = self._matrix.ledger
        self._open = {q.id: private.whole(self._study.path, q) for q in ledger.open_questions}
        self._question.options = [
            (f"{name}  {gaps.readable(q.text)}", name) for name, q in self._open.items()
        ]
        self._question.value = None
        self._count.value = tag("span", len(self._open), css="ts-value") + "waiting"
        reveal(self._question, bool(self._open))

    def _refresh(self) -> None:
        self._list()
        self._question.value = (
            self._last if self._last in self._open else next(iter(self._open), None)
        )
        none = "No question waits for you. Name your documents below, and press Search."
        edits = adopt.unadopted(self._study.path, self._matrix.ledger)
        waiting = "\n".join(["Edits that wait for `terriscan adopt`:", *edits])
        self._notices.value = tag(
            "div", "" if self._open else notice(none), notice(waiting, "warning") if edits else ""
        )
        self._draw()

    def _draw(self) -> None:
        self._desk.clear()
        self._review.close()
        self._proposals: Proposals | None = None
        self._figures: FigureChoice | None = None
        self._last, self._heading.value = self._question.value, ""
        if (question := self._open.get(self._question.value)) is None:
            return
        brief = private.briefs(self._study.path, self._matrix.ledger).get(question.id)
        advice = notice(f"The arbiter, a model, advises:\n{brief}") if brief else ""
        self._heading.value = tag("h3", gaps.readable(question.text), css="ts-question") + advice
        for answer, button in self._answers.items():
            reveal(button, answer in question.options)
        if question.kind != "candidates" or question.withheld:
            self._draw_words(question)
        elif question.is_grid:
            self._proposals = Proposals(self._study, question)
            self._review.open(self._proposals)
        else:
            self._figures = FigureChoice(self._study, self._desk, question)

    def _draw_words(self, question: Question) -> None:
        """Show a question that has no figure to look at."""
        words = tag(
            "div",
            *(tag("p", gaps.readable(line), dir="auto") for line in question.context),
            "" if question.withheld else aside(question.recommendation),
            *(_lot_view(self._matrix.ledger, lot) for lot in question.waiting),
        )
        self._desk.propose(w.HTML(words).add_class("ts-pane"), with_source=False)

    def _answer(self, answer: str) -> None:
        question, before, unfilled = self._open[self._question.value], self._matrix, {}
        if self._proposals:
            cells = self._review.ticked(answer)
            if answer == "accept":
                unfilled = self._proposals.accept(cells, self._desk.required_reason())
            else:
                self._proposals.reject(cells, self._desk.required_reason())
        else:
            ruling = self._figures.ruling() if self._figures and answer == "accept" else {}
            reason = self._desk.required_reason()
            reply = self._study.decide(question.id, answer, reason=reason, **ruling)
            cells = [
                (one["city"], one["indicator"]) for one in (*reply["cells"], *reply["rejected"])
            ]
            if not cells:
                self._refresh()
                self._status.report(reply)
                return
        self._review.close()
        self._list()
        self._desk.conclude(f"{_ANSWERS[answer]}ed", before, self._matrix, cells, unfilled)

    def _searched(self, reply: Reply) -> None:
        self._last = next(iter(reply["questions"]), self._last)
        self._refresh()
        self._status.report(reply)

    def _run(self) -> None:
        reply = self._study.run()
        self._refresh()
        self._status.report(reply)
