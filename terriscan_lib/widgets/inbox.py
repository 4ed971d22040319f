"""The questions that wait for a person, each beside its evidence."""

from functools import partial
from typing import Any, get_args

import ipywidgets as w
from markupsafe import Markup

from terriscan_lib.exports import receipts
from terriscan_lib.exports.replies import Reply
from terriscan_lib.gates import areas
from terriscan_lib.lots import adoption, hunts
from terriscan_lib.model.cells import State
from terriscan_lib.model.decisions import Question
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.fiches import Fiche
from terriscan_lib.model.quotes import Quote
from terriscan_lib.model.records import Tier
from terriscan_lib.read.documents import Document
from terriscan_lib.store import private
from terriscan_lib.study import Study
from terriscan_lib.widgets import evidence
from terriscan_lib.widgets.markup import aside, facts, notice, tag
from terriscan_lib.widgets.screen import Screen, columns, field, reveal, row

_ANSWERS = {"accept": "Accept", "reject": "Reject", "request-changes": "Request changes"}


def _proposal(fiche: Fiche, quote: Quote) -> Markup:
    excerpt = quote.excerpt
    year = f"{quote.year or 'not stated'}{', from the title only' * (quote.period == 'attested')}"
    lines = {
        "Row": " › ".join(excerpt.row_labels),
        "Column": " › ".join(excerpt.column_headers),
        "Under": excerpt.caption,
        "Sentence": "" if excerpt.row_labels else excerpt.text,
        "Scale": f"× {excerpt.scale:,}" * (excerpt.scale != 1),
        "Place": "from the title only" * (quote.place == "attested"),
        "Year": year,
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
    """Accept, reject or request changes. Only those buttons and Run change the ledger."""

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
        self._open = {one.id: private.whole(self._study.path, one) for one in ledger.open_questions}
        self._listing, before = True, self._question.value
        self._question.options = [(f"{name}  {q.text}", name) for name, q in self._open.items()]
        self._question.value = before if before in self._open else next(iter(self._open), None)
        self._listing = False
        count = tag("p", tag("span", len(self._open), css="ts-value"), "waiting for your answer")
        none = "No question waits for you. `terriscan hunt FOLDER` searches your documents."
        self._summary.value = count if self._open else notice(none)
        reveal(self._question, bool(self._open))
        self._draw()
        if edits := adoption.unadopted(self._study.path, ledger):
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
        lots = (evidence.lot_view(self._matrix.ledger, lot) for lot in question.waiting)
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
            options=[*units, areas.WHOLE],
            placeholder="as the document names it",
        )
        self._scale = field(w.Text, "Scale", "150px", placeholder="as printed")
        self._justification = field(
            w.Text,
            "Justification",
            "95%",
            placeholder="only for a value outside the plausible band",
        )
        statuses = [("choose…", ""), *((one, one) for one in ("ceiling", "budget", "actual"))]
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
            self._documents = {source.key: hunts.document(self._study.path, ledger, source)}
        self._source.value = tag(
            "div",
            tag("h4", f"Figure {number} in {source.file}, {quote.excerpt.locator}"),
            tag("p", f"{source.title}; sha256 {source.sha256[:12]}…", css="ts-aside"),
            evidence.source_view(self._documents[source.key], quote.excerpt),
        )

    def _ruled(self) -> dict[str, Any]:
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
        self._report(_engraved(reply) if ruling else reply)
        self._list()

    def _run(self) -> None:
        self._report(self._study.run())
        self._list()


def _engraved(found: Reply) -> Reply:
    value = "" if found["value"] is None else f"{receipts.number(found['value'])} {found['unit']}, "
    state = State(found["state"]).shown
    lines = [
        f"Accepted. {found['label']} in {found['city_name']}: {value}{state}.",
        *(limit["text"] for limit in found.get("limitations", [])),
    ]
    if found["value"] is None and found["state"] == State.NFE:
        lines.append(found["tries"][-1]["reason"])
    elif found["waiting_for"]:
        lines.append(f"It waits for {found['waiting_for']}.")
    return Reply(found, lines)
