"""What waits for a person: questions beside their evidence, and the GO for a live run."""

import re
from functools import partial
from typing import Any, get_args

import ipywidgets as w
from markupsafe import Markup

from terriscan_lib.commands import adopt
from terriscan_lib.exports import receipts
from terriscan_lib.exports.replies import Reply
from terriscan_lib.figures import excerpts
from terriscan_lib.gates import covered_area
from terriscan_lib.lots import cited_values
from terriscan_lib.model.cells import State
from terriscan_lib.model.decisions import Question
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.fiches import Fiche
from terriscan_lib.model.indicators import HUNT
from terriscan_lib.model.quotes import Excerpt, Quote
from terriscan_lib.model.records import Tier
from terriscan_lib.read.documents import Document, render_page
from terriscan_lib.store import layout, private
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.study import Study
from terriscan_lib.widgets.screen import (
    Screen,
    aside,
    columns,
    facts,
    field,
    notice,
    png_address,
    reveal,
    row,
    tag,
)

_ANSWERS = {"accept": "Accept", "reject": "Reject", "request-changes": "Request changes"}


def _page(document: Document, excerpt: Excerpt) -> Markup:
    data = render_page(document, excerpt.locator)
    words = f"Page {excerpt.locator.page}, with {excerpt.printed} boxed"
    return Markup('<img class="ts-page" src="{}" alt="{}">').format(png_address(data), words)


def source_view(document: Document, excerpt: Excerpt) -> Markup:
    """A figure marked in its document: on its page, among its sheet's cells or in its sentence."""
    if document.paged:
        return _page(document, excerpt)
    if cells := excerpts.in_its_table(document, excerpt.locator):
        return cells
    before, printed, after = excerpt.text.partition(excerpt.printed)
    return tag("blockquote", before, tag("mark", printed), after, dir="auto")


def _lot_view(ledger: Ledger, lot: str) -> Markup:
    """A lot's premise, warnings, reservations and failed checks, all in view."""
    record = ledger.record(lot)
    doubtful = record.premise in ("contradicted", "unresolved")
    reservations = [text for review in record.reviews for text in review.reservations]
    findings = [line for verdict in record.verdicts for line in verdict.lines]
    reviews = [f"{review.verdict}, by {review.reviewer}" for review in record.reviews]
    return tag(
        "div",
        tag("h4", f"Lot {lot} ({record.outcome}): {record.summary}"),
        notice(f"The premise is {record.premise}.", "warning") if doubtful else "",
        *(notice(f"Warning: {text}", "warning") for text in record.warnings),
        *(notice(f"Reservation: {text}", "warning") for text in reservations),
        *(notice(text, "error") for text in findings),
        facts([("Premise", [record.premise]), ("Review", reviews)]),
        aside(f"Its files are in `{layout.lot(lot, '')}`."),
    )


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


class Inbox(Screen):
    """The open questions beside their evidence, to accept, reject or request changes.

    Only those three buttons and Run change the study.

    Args:
        study: The study whose questions are shown.
    """

    def __init__(self, study: Study) -> None:
        super().__init__(study)
        self._documents: dict[str, Document] = {}
        self._rows: list[Any] = []
        self._question = field(w.Dropdown, "Question", "95%")
        self._summary, self._heading, self._source, self._lots = (w.HTML() for _ in range(4))
        self._choices = w.VBox()
        self._ruling = w.VBox()
        self._reason = field(w.Text, "Reason", "95%", placeholder="required; it is recorded")
        self._answers = {
            answer: self._button(
                label,
                "Recording the decision",
                partial(self._answer, answer),
                "primary" if answer == "accept" else "",
            )
            for answer, label in _ANSWERS.items()
        }
        self._form = w.VBox([self._ruling, self._reason, row(*self._answers.values())])
        self._body = w.VBox(
            [self._heading, columns(w.VBox([self._choices, self._lots]), self._source), self._form]
        )
        refresh = self._button("Refresh", "Reading the inbox", self._list)
        run = self._button("Run what is authorised", "Running", self._run)
        self._lay_out(self._summary, self._question, self._body, self._status, row(refresh, run))
        self._listing = False
        self._question.observe(self._chosen, "value")
        with self._working("Reading the inbox"):
            self._list()

    def _chosen(self, _: object) -> None:
        if not self._listing:
            with self._working("Opening the source"):
                self._draw()

    def _list(self) -> None:
        ledger = self._matrix.ledger
        self._open = {q.id: private.whole(self._study.path, q) for q in ledger.open_questions}
        self._listing, before = True, self._question.value
        self._question.options = [(f"{name}  {q.text}", name) for name, q in self._open.items()]
        self._question.value = before if before in self._open else next(iter(self._open), None)
        self._listing = False
        count = tag("p", tag("span", len(self._open), css="ts-value"), "waiting for your answer")
        none = "No question waits for you. `terriscan hunt FOLDER` searches your documents."
        self._summary.value = count if self._open else notice(none)
        reveal(self._question, bool(self._open))
        self._draw()
        if edits := adopt.unadopted(self._study.path, ledger):
            text = "\n".join(["Edits that wait for `terriscan adopt`:", *edits])
            self._summary.value += str(notice(text, "warning"))

    def _draw(self) -> None:
        # Nothing typed for one question may be carried into the answer to another.
        reveal(self._body, False)
        self._rows, self._reason.value, self._source.value = [], "", ""
        self._choices.children = self._ruling.children = ()
        if (question := self._open.get(self._question.value)) is None:
            return
        table = question.kind == "candidates" and not question.withheld
        # A candidate table's context goes on to list its figures, which are set out below.
        context = question.context[:1] if table else question.context
        advice = "Tick the figure, or several to sum, and say what it really covers."
        brief = private.briefs(self._study.path, self._matrix.ledger).get(question.id)
        self._heading.value = tag(
            "div",
            tag("h3", question.text),
            *(tag("p", line, dir="auto") for line in context),
            aside(advice if table else question.recommendation),
            notice(f"The arbiter, a model, advises:\n{brief}") if brief else "",
        )
        lots = (_lot_view(self._matrix.ledger, lot) for lot in question.waiting)
        self._lots.value = Markup().join(lots)
        for answer, button in self._answers.items():
            reveal(button, answer in question.options)
        reveal(self._source, table)
        if table:
            self._draw_candidates(question)
        reveal(self._body, True)

    def _draw_candidates(self, question: Question) -> None:
        choices, quoted = [], [(f, f.quote) for f in question.fiches if f.quote]
        for number, (fiche, quote) in enumerate(quoted, 1):
            look = partial(self._show_source, number, quote)
            box = field(w.Checkbox, f"Figure {number}: {quote.excerpt.printed}", indent=False)
            box.observe(self._handler("Opening the source", look), "value")
            self._rows.append(box)
            see = self._button(f"See {quote.excerpt.locator}", "Opening the source", look)
            choices += [row(box, see).add_class("ts-choice"), w.HTML(_proposal(fiche, quote))]
        self._choices.children = choices
        self._draw_ruling(question.fiches[0])
        self._show_source(1, quoted[0][1])

    def _draw_ruling(self, fiche: Fiche) -> None:
        [(city, codes)] = fiche.cells.items()
        entry = self._matrix.ledger.registry.find(codes[0])
        tiers = [(t if t in entry.tiers else f"{t} (a proxy only)", t) for t in get_args(Tier)]
        self._tier = field(w.Dropdown, "Tier", options=[("choose…", ""), *tiers])
        units = [unit.name for unit in self._matrix.ledger.panel.find(city).units]
        self._unit = field(
            w.Combobox,
            "Statistical unit",
            options=[*units, covered_area.WHOLE],
            placeholder="as the document names it",
        )
        self._scale = field(w.Text, "Scale", "150px", placeholder="as printed")
        self._justification = field(
            w.Text,
            "Justification",
            "95%",
            placeholder="only for a value outside the plausible band",
        )
        statuses = [
            ("choose…", ""),
            *((status, status) for status in ("ceiling", "budget", "actual")),
        ]
        self._money = {
            "currency": field(w.Text, "Currency", "150px", placeholder="such as MAD"),
            "price_year": field(w.Text, "Price year", "150px"),
            "status": field(w.Dropdown, "Status", options=statuses),
        }
        self._money = self._money if "LCU" in entry.raw[fiche.raw].unit else {}
        self._ruling.children = [
            w.HTML(tag("h4", "Your decision")),
            row(self._tier, self._unit, self._scale, *self._money.values()),
            self._justification,
        ]

    def _show_source(self, number: int, quote: Quote) -> None:
        ledger, self._source.value = self._matrix.ledger, ""
        source = ledger.sources.by_key[quote.source]
        if source.key not in self._documents:
            self._documents = {
                source.key: cited_values.open_source(self._study.path, ledger, source)
            }
        self._source.value = tag(
            "div",
            tag("h4", f"Figure {number} in {source.file}, {quote.excerpt.locator}"),
            tag("p", f"{source.title}; sha256 {source.sha256[:12]}…", css="ts-aside"),
            source_view(self._documents[source.key], quote.excerpt),
        )

    def _ruled(self) -> dict[str, Any]:
        """The arguments of `Study.decide` for the ticked figures."""
        chosen = [number for number, box in enumerate(self._rows, 1) if box.value]
        if not chosen:
            raise BadInput("Tick the figure that you accept.")
        if not self._tier.value:
            raise BadInput("Choose the tier that the figure really covers.")
        money = {name: box.value.strip() for name, box in self._money.items()}
        return {
            "choose": chosen,
            "tier": self._tier.value,
            "statistical_unit": self._unit.value.strip(),
            "scale": self._scale.value.strip() or None,
            "money": money | {"currency": money["currency"].upper()} if money else None,
            "justification": self._justification.value.strip(),
        }

    def _answer(self, answer: str) -> None:
        ruling = self._ruled() if self._rows and answer == "accept" else {}
        if not (reason := self._reason.value.strip()):
            raise BadInput("Give a reason. It is kept with the decision.")
        reply = self._study.decide(self._question.value, answer, reason=reason, **ruling)
        self._report(_acceptance(reply) if ruling else reply)
        self._list()

    def _run(self) -> None:
        self._report(self._study.run())
        self._list()


def _acceptance(receipt: Reply) -> Reply:
    """A reply that says what became of the cell whose figure was accepted."""
    value = (
        ""
        if receipt["value"] is None
        else f"{receipts.number(receipt['value'])} {receipt['unit']}, "
    )
    state = State(receipt["state"]).shown
    lines = [
        f"Accepted. {receipt['label']} in {receipt['city_name']}: {value}{state}.",
        *(limit["text"] for limit in receipt.get("limitations", [])),
    ]
    if receipt["value"] is None and receipt["state"] == State.NFE:
        lines.append(receipt["tries"][-1]["reason"])
    elif receipt["waiting_for"]:
        lines.append(f"It waits for {receipt['waiting_for']}.")
    return Reply(receipt, lines)


def _undated(plan: str) -> str:
    """A plan without its expiry, which runs from the moment of the GO and so always differs."""
    return re.sub(r"until \d{4}-\S+", "", plan, count=1)


class GoForm(Screen):
    """A form that shows the plan of a live hunt or a night's work, and then gives its GO.

    The GO is the recorded permission to use the web or a model. The form starts no run.

    Args:
        study: The study to authorise.
    """

    def __init__(self, study: Study) -> None:
        super().__init__(study)
        matrix, self._shown = self._matrix, ""
        cities = [(city.name, code) for code, city in matrix.cities.items()]
        hunted = [(e.label, code) for code, e in matrix.indicators.items() if e.method == HUNT]
        self._terms = {
            "city": field(w.SelectMultiple, "Cities", "320px", options=cities),
            "indicator": field(w.SelectMultiple, "Indicators", "460px", options=hunted),
            "web": field(w.Checkbox, "Search the web", indent=False),
            "model": field(w.Checkbox, "Call a model", indent=False),
            "night": field(w.Checkbox, "A night's work by the agents", indent=False),
            "standing": field(w.Checkbox, "Also for each daily hunt", indent=False),
            "pages": field(w.IntText, "Pages", "130px", value=200),
            "calls": field(w.IntText, "Model calls", "160px", value=200),
            "cost": field(w.Text, "Cost", "150px", placeholder="no limit"),
            "hours": field(w.FloatText, "Hours", "130px", value=24),
        }
        self._plan = w.HTML()
        self._give = self._button("Give the GO", "Recording the GO", self._go, "primary")
        controls = list(self._terms.values())
        self._lay_out(
            row(*controls[:2]),
            w.HTML(aside("With nothing selected, the GO covers every city or indicator.")),
            row(*controls[2:6]),
            row(*controls[6:], self._button("Show the plan", "Planning", self._show)),
            self._plan,
            row(self._give),
            self._status,
        )
        self._watch(controls, "Clearing the plan", self._forget)

    def _asked(self) -> dict[str, Any]:
        asked = {name: control.value for name, control in self._terms.items()}
        if not (asked["web"] or asked["model"] or asked["night"]):
            raise BadInput("Tick what the GO allows: the web, a model or a night's work.")
        return asked | {"cost": asked["cost"].strip() or None}

    def _forget(self) -> None:
        self._shown = self._plan.value = ""
        reveal(self._give, False)

    def _show(self) -> None:
        self._forget()
        self._shown = "\n".join(self._study.go(confirm=lambda _: False, **self._asked())["plan"])
        self._plan.value = notice(self._shown) + aside("Its hours run from when you give it.")
        reveal(self._give, True)

    def _go(self) -> None:
        shown = _undated(self._shown)
        self._forget()
        reply = self._study.go(confirm=lambda plan: _undated(plan) == shown, **self._asked())
        if not reply.ok:
            raise BadInput("No GO was given: this is not the plan that you saw. Show it again.")
        self._message.value = notice(f"{reply} `terriscan run --live` uses it.", "done")
