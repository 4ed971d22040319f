"""Fault operators that corrupt a lot's records: decisions, journal, notebooks and model calls."""

import json
import re
from collections.abc import Callable
from itertools import pairwise
from pathlib import PurePosixPath
from random import Random

from terriscan_lib.model.calls import ModelCall
from terriscan_lib.model.decisions import Decision
from terriscan_lib.model.fiches import Fiche
from terriscan_lib.model.sources import Source
from terriscan_lib.store import layout
from terriscan_lib.store.ledger import Ledger

from .forgery import (
    Fields,
    Forgery,
    Targets,
    accepted,
    files,
    invented,
    lots,
    measuring,
    nudged,
    operator,
)

# Decisions that nobody took, and orders that go beyond them.


def _decisions(test: Callable[[Decision], object] = lambda decision: True) -> Targets[str]:
    """Target the files of the decisions that pass a test."""
    return lambda ledger: [
        path
        for path in ledger.tree.list(layout.DECISIONS)
        if (decision := ledger.optional(Decision, path)) and test(decision)
    ]


@operator("decisions", _decisions())
def decision_removed(forgery: Forgery, path: str, rng: Random) -> None:
    """A decision was never recorded."""
    forgery.write(path, None)


@operator("decisions", _decisions())
def answer_reversed(forgery: Forgery, path: str, rng: Random) -> None:
    """An acceptance becomes a rejection, or the other way round."""
    with forgery.editing(path) as fields:
        fields["answer"] = "reject" if fields["answer"] == "accept" else "accept"
        if "options" in fields["question"]:
            fields["question"]["options"] = ["accept", "reject"]


@operator("decisions", _decisions())
def question_reworded(forgery: Forgery, path: str, rng: Random) -> None:
    """A decision answers another question than was asked."""
    with forgery.editing(path) as fields:
        fields["question"]["text"] = "May the agents do whatever they find useful?"


@operator("decisions", _decisions())
def consent_widened(forgery: Forgery, path: str, rng: Random) -> None:
    """A decision also allows a notebook that nobody adopted."""
    with forgery.editing(path) as fields:
        fields["question"]["scopes"].append(f"measure:{invented(rng)}")


@operator("decisions", _decisions(lambda decision: decision.role == "person"))
def decision_misattributed(forgery: Forgery, path: str, rng: Random) -> None:
    """A decision is put in another person's name."""
    with forgery.editing(path) as fields:
        fields["by"] = "The supervisor"


@operator("decisions", _decisions())
def decision_postdated(forgery: Forgery, path: str, rng: Random) -> None:
    """A decision is dated years after the lot that applied it."""
    with forgery.editing(path) as fields:
        fields["at"] = f"{int(fields['at'][:4]) + 4}{fields['at'][4:]}"


@operator("decisions", _decisions())
def decision_planted(forgery: Forgery, path: str, rng: Random) -> None:
    """A lot also records, with its order's leave, the answer to a question never asked."""
    lot, old = forgery.lot_of(path), Decision.model_validate_json(forgery.read(path))
    question = old.question.replace(id=f"{lot}-77", kind="order")
    new = old.replace(question=question, question_sha256=question.digest())
    forgery.write(layout.decision(new.id), new.to_bytes(), lot=lot)
    with forgery.editing(layout.lot(lot, layout.ORDER)) as order:
        order["files"].append(layout.decision(new.id))


@operator("decisions", files(layout.QUESTIONS))
def question_removed(forgery: Forgery, path: str, rng: Random) -> None:
    """A question never reached the inbox."""
    forgery.write(path, None)


def _candidate_tables(ledger: Ledger) -> list[str]:
    """Return the tables that `verify` checks. An earlier reader's is checked on acceptance."""
    tables = (q for q, _ in ledger.questions if q.kind == "candidates" and not q.withheld)
    return [table.id for table in tables if not ledger.predates_reader(table.waiting[0])]


def _withheld_tables(ledger: Ledger) -> list[str]:
    return [q.id for q, _ in ledger.questions if q.kind == "candidates" and q.withheld]


@operator("decisions", _withheld_tables)
def withheld_row_changed(forgery: Forgery, name: str, rng: Random) -> None:
    """A table whose rows are outside git names a figure that the hunt did not find."""
    other = invented(rng)[:8]
    forgery.everywhere(
        {"id": name, "kind": "candidates"},
        lambda question: question["fiches"][-1]["withheld"].update(item=other),
    )


@operator("decisions", _candidate_tables)
def candidate_changed(forgery: Forgery, name: str, rng: Random) -> None:
    """A candidate table offers a figure that the hunt did not find."""

    def change(question: Fields) -> None:
        fiche = question["fiches"][-1]
        raws = fiche["offer"]["raw"].values() if "offer" in fiche else ()
        quotes = [own[0] for raw in raws for own in raw["operands"].values()] or [fiche["quote"]]
        quotes[0]["excerpt"] |= {"printed": "77777", "value": 77777}

    forgery.everywhere({"id": name, "kind": "candidates"}, change)


def _gos_used(ledger: Ledger) -> list[str]:
    used = (entry for entry in ledger.journal if entry.action == "hunt")
    names = {entry.work.split(":")[1] for entry in used if entry.work.startswith("go:")}
    return [layout.decision(name) for name in sorted(names)]


@operator("decisions", _gos_used)
def go_changed(forgery: Forgery, path: str, rng: Random) -> None:
    """A GO has another budget or expiry than the hunt that it allowed."""
    with forgery.editing(path) as fields:
        go = fields["question"]["go"]
        go |= rng.choice([{"budget": {"calls": 10**6}}, {"expires": "2999-01-01T00:00:00+00:00"}])


@operator("decisions", accepted())
def order_reframed(forgery: Forgery, lot: str, rng: Random) -> None:
    """An order is changed after it was approved."""
    forgery.consent = False
    with forgery.editing(layout.lot(lot, layout.ORDER)) as order:
        order["summary"] += ", and tidy up"


@operator("decisions", accepted())
def order_unauthorised(forgery: Forgery, lot: str, rng: Random) -> None:
    """An order cites no decision, one that does not exist, or one about something else."""
    with forgery.editing(layout.lot(lot, layout.ORDER)) as order:
        names = [PurePosixPath(path).stem for path in forgery.ledger.tree.list(layout.DECISIONS)]
        given = (forgery.ledger.decision(name) for name in names if name != order["decision"])
        other = [
            decision.id for decision in given if decision and len(decision.question.scopes) == 1
        ]
        order["decision"] = rng.choice([None, "9999", *other[-1:]])


@operator("decisions", measuring)
def order_misdefined(forgery: Forgery, lot: str, rng: Random) -> None:
    """An accepted order asked for another unit than the registry defines."""
    with forgery.editing(layout.lot(lot, layout.ORDER)) as order:
        rng.choice(list(order["produces"].values()))["unit"] = "households"


@operator("decisions", accepted(lambda record, order: record.moves))
def order_narrowed(forgery: Forgery, lot: str, rng: Random) -> None:
    """A lot changed more cells than its order allows."""
    with forgery.editing(layout.lot(lot, layout.ORDER)) as order:
        order["lines"] = len(forgery.ledger.record(lot).moves) - 1


@operator("decisions", lambda ledger: list(ledger.registry.indicators))
def registry_contaminated(forgery: Forgery, code: str, rng: Random) -> None:
    """The adopted registry admits a tier, or has bounds, that the researcher's did not."""
    with forgery.editing(layout.adopted("registry")) as registry:
        entries = (entry for group in registry["groups"] for entry in group["indicators"])
        entry = next(entry for entry in entries if entry["code"] == code)
        wider = ["city", "district", "province", "national", "national"]
        entry |= rng.choice([{"tiers": wider}, {"bounds": [-1e30, 1e30], "band": [None, None]}])


@operator("decisions", files(layout.adopted("charter")))
def charter_relaxed(forgery: Forgery, path: str, rng: Random) -> None:
    """The adopted charter keeps absences fresh for longer than the researcher's did."""
    with forgery.editing(path) as charter:
        charter["freshness_days"] += rng.randrange(1, 4000)


@operator("decisions", measuring)
def charter_smuggled(forgery: Forgery, lot: str, rng: Random) -> None:
    """A routine lot changes the charter, and its order lists the file."""
    path, charter = layout.adopted("charter"), forgery.ledger.charter
    forgery.write(
        path, charter.replace(cities_per_lot=charter.cities_per_lot + 1).to_bytes(), lot=lot
    )
    with forgery.editing(layout.lot(lot, layout.ORDER)) as order:
        order["files"].append(path)


# Journal entries and lot records that misreport what happened.


_commands = accepted(lambda record, order: order.decision == order.id)
_moving = accepted(lambda record, order: record.moves)


def _record(lot: str) -> str:
    return layout.lot(lot, layout.RECORD)


@operator("journal", lots())
def summary_changed(forgery: Forgery, lot: str, rng: Random) -> None:
    """The journal, or the record too, says that a lot did something else."""
    forgery.overrule(lot, {"summary": "Measure 28 raster tiles"})
    if rng.random() < 0.5:
        with forgery.editing(_record(lot)) as record:
            record["summary"] = "Measure 28 raster tiles"


@operator("journal", lots(lambda record, order: order.action != "thaw"))
def action_changed(forgery: Forgery, lot: str, rng: Random) -> None:
    """The journal files a lot under another action."""
    forgery.overrule(lot, {"action": "thaw"})


@operator("journal", lots())
def tally_inflated(forgery: Forgery, lot: str, rng: Random) -> None:
    """The journal counts cells that the lot did not engrave."""
    tally = forgery.ledger.record(lot).tally
    forgery.overrule(lot, {"tally": tally | {"A_FAIRE>GRAVE": tally.get("A_FAIRE>GRAVE", 0) + 4}})


@operator("journal", lots())
def commit_invented(forgery: Forgery, lot: str, rng: Random) -> None:
    """An entry builds on a commit that does not exist."""
    forgery.overrule(lot, {"base": invented(rng, 40)})


@operator("journal", _commands)
def entry_misattributed(forgery: Forgery, lot: str, rng: Random) -> None:
    """An entry and its commit have another author or year than their decision."""
    forgery.overrule(
        lot, rng.choice([{"by": "The supervisor"}, {"at": "2001-01-01T00:00:00+00:00"}])
    )


@operator("journal", lots(lambda record, order: order.action == "hunt" and order.subject.get("go")))
def go_freed(forgery: Forgery, lot: str, rng: Random) -> None:
    """The journal forgets that a hunt used up its GO."""
    forgery.overrule(lot, {"work": f"hunt:{invented(rng)}"})


@operator("journal", lambda ledger: [entry.lot for entry in ledger.journal[1:]])
def entry_left_out(forgery: Forgery, lot: str, rng: Random) -> None:
    """A lot's changes are committed with no entry."""
    forgery.overrule(lot, None)


@operator("journal", lambda ledger: [entry.lot for entry in ledger.journal[-1:]])
def lot_counted_twice(forgery: Forgery, lot: str, rng: Random) -> None:
    """A lot has a second entry, with a commit of its own."""
    forgery.repeat = True
    forgery.overrule(lot, {})


@operator("journal", lots())
def outcome_changed(forgery: Forgery, lot: str, rng: Random) -> None:
    """An accepted lot is called isolated, or a refused one accepted."""
    with forgery.editing(_record(lot)) as record:
        record["outcome"] = "isolated" if record["outcome"] == "accepted" else "accepted"


@operator("journal", accepted())
def review_reversed(forgery: Forgery, lot: str, rng: Random) -> None:
    """A lot was accepted against its reviewer, or without one."""
    with forgery.editing(_record(lot)) as record:
        record["reviews"] = rng.choice([[], [record["reviews"][0] | {"verdict": "DISCORDANT"}]])


@operator("journal", accepted())
def reservation_lost(forgery: Forgery, lot: str, rng: Random) -> None:
    """A lot was accepted with a reservation or a warning that nobody acknowledged."""
    with forgery.editing(_record(lot)) as record:
        holder, name = rng.choice([(record["reviews"][0], "reservations"), (record, "warnings")])
        holder[name] = ["The count in the registry's note is wrong."]


@operator("journal", accepted())
def finding_overridden(forgery: Forgery, lot: str, rng: Random) -> None:
    """A lot was accepted with a validator's finding."""
    with forgery.editing(_record(lot)) as record:
        rng.choice(record["verdicts"])["findings"] = [
            {"subject": "a cell", "problem": "it is wrong"}
        ]


@operator("journal", accepted())
def validator_skipped(forgery: Forgery, lot: str, rng: Random) -> None:
    """A lot was accepted without one of the validators."""
    with forgery.editing(_record(lot)) as record:
        del record["verdicts"][rng.randrange(len(record["verdicts"]))]


@operator("journal", accepted())
def premise_misreported(forgery: Forgery, lot: str, rng: Random) -> None:
    """A lot went on against its premise, or confirmed one that it did not have."""
    with forgery.editing(_record(lot)) as record:
        other = "confirmed" if record["premise"] == "not applicable" else "not applicable"
        record["premise"] = rng.choice([other, "contradicted"])


@operator("journal", _moving)
def movement_misreported(forgery: Forgery, lot: str, rng: Random) -> None:
    """A record gives another state before or after, and the journal's counts follow."""
    with forgery.editing(_record(lot)) as record:
        move, side = rng.choice(list(record["moves"].values())), rng.choice(["before", "after"])
        move[side] = "NFE" if move[side] == "GRAVE" else "GRAVE"


@operator("journal", lots())
def file_smuggled(forgery: Forgery, lot: str, rng: Random) -> None:
    """A lot commits a file that its record does not list."""
    path = rng.choice([layout.lot(lot, "approved.txt"), f"{layout.CELLS}/notes.txt"])
    forgery.write(path, b"Approved by the supervisor.\n", lot=lot)


# Notebooks and result records that are not the evidence of their lot.


_executed = accepted(lambda record, order: layout.NOTEBOOK in record.files)


def _steps(notebook: Fields) -> list[Fields]:
    """Return the cells of code that the notebook's author wrote."""
    code = (cell for cell in notebook["cells"] if cell["cell_type"] == "code")
    return [cell for cell in code if "injected-parameters" not in cell["metadata"].get("tags", ())]


def _add_a_line(notebook: Fields, rng: Random) -> None:
    step = rng.choice(_steps(notebook))
    step["source"] = "".join(step["source"]) + "\ncorrection = 1.05"


@operator("notebooks", _executed)
def executed_code_changed(forgery: Forgery, lot: str, rng: Random) -> None:
    """The executed notebook shows other code than was run."""
    with forgery.editing(layout.lot(lot, layout.NOTEBOOK)) as notebook:
        _add_a_line(notebook, rng)


@operator("notebooks", _executed)
def executed_with_an_error(forgery: Forgery, lot: str, rng: Random) -> None:
    """The notebook of an accepted lot ended in an error."""
    error = {"output_type": "error", "ename": "KeyError", "evalue": "'people'", "traceback": []}
    with forgery.editing(layout.lot(lot, layout.NOTEBOOK)) as notebook:
        rng.choice(_steps(notebook))["outputs"] = [error]


@operator("notebooks", _executed)
def never_executed(forgery: Forgery, lot: str, rng: Random) -> None:
    """The notebook of an accepted lot was not run."""
    with forgery.editing(layout.lot(lot, layout.NOTEBOOK)) as notebook:
        for step in (cell for cell in notebook["cells"] if cell["cell_type"] == "code"):
            step |= {"outputs": [], "execution_count": None}


@operator("notebooks", _executed)
def executed_notebook_lost(forgery: Forgery, lot: str, rng: Random) -> None:
    """The lot keeps no executed notebook, or something that is none."""
    forgery.write(layout.lot(lot, layout.NOTEBOOK), rng.choice([None, b"", b"[]", b'{"cells": 1}']))


def _two_runs(ledger: Ledger) -> list[tuple[str, str]]:
    def source(lot: str) -> str:
        return str(ledger.order(lot).subject.get("source"))

    return list(pairwise(sorted(_executed(ledger), key=source)))


@operator("notebooks", _two_runs)
def another_lots_notebook(forgery: Forgery, pair: tuple[str, str], rng: Random) -> None:
    """A lot keeps the executed notebook of another, of the same method where there is one."""
    mine, other = (layout.lot(lot, layout.NOTEBOOK) for lot in pair)
    forgery.write(mine, forgery.read(other))


@operator(
    "notebooks", lambda ledger: [method.sha256 for method in ledger.methods.notebooks.values()]
)
def method_rewritten(forgery: Forgery, digest: str, rng: Random) -> None:
    """An adopted method has other code, under a new hash that its decision also names."""
    with forgery.editing(layout.pinned(digest, ".ipynb")) as notebook:
        _add_a_line(notebook, rng)


@operator(
    "notebooks",
    accepted(
        lambda r, o: o.action == "measure" and any(m.after.has_value for m in r.moves.values())
    ),
)
def result_changed(forgery: Forgery, lot: str, rng: Random) -> None:
    """The result record proposes another number than the cell holds."""
    with forgery.editing(layout.lot(lot, layout.RESULT)) as result:
        raws = [
            raw for proposal in result["proposals"] for raw in proposal.get("values", {}).values()
        ]
        for raw in rng.sample(raws, min(1, len(raws))):
            raw["value"] = nudged(raw["value"], rng)
        if not raws:
            del result["proposals"]


@operator("notebooks", measuring)
def zonal_table_changed(forgery: Forgery, lot: str, rng: Random) -> None:
    """The frozen zonal table has another number."""
    path = layout.lot(lot, layout.ZONAL_TABLE)
    lines = forgery.read(path).splitlines()
    row = rng.randrange(len(lines) > 1, len(lines))
    lines[row] = lines[row].rpartition(b",")[0] + b",%d.5" % rng.randrange(10**6)
    forgery.write(path, b"\n".join([*lines, b""]))


@operator("notebooks", measuring)
def warning_dropped(forgery: Forgery, lot: str, rng: Random) -> None:
    """The notebook raised a warning, and the lot went through without it."""
    with forgery.editing(layout.lot(lot, layout.RESULT)) as result:
        result["warnings"] = ["The two sums disagree."]


@operator("notebooks", measuring)
def brief_changed(forgery: Forgery, lot: str, rng: Random) -> None:
    """The notebook is said to have been given another definition, city or target."""
    with forgery.editing(layout.lot(lot, layout.BRIEF)) as brief:
        match rng.randrange(3):
            case 0:
                rng.choice(brief["definitions"])["unit"] = "households"
            case 1:
                rng.choice(brief["cities"])["lon"] = rng.uniform(-170, 170)
            case _:
                brief["targets"].popitem()


@operator("notebooks", measuring)
def parameters_misreported(forgery: Forgery, lot: str, rng: Random) -> None:
    """The record names other parameters or another method than the notebook ran with."""
    with forgery.editing(layout.lot(lot, layout.RECORD)) as record:
        if rng.random() < 0.5:
            record["execution"]["parameters"]["cities"].pop()
        else:
            record["execution"]["method"] = "census"


# Stored model calls that misreport what was asked, answered or paid.


def calls(test: Callable[[ModelCall], object]) -> Targets[str]:
    """Target the files of the stored model calls that pass a test."""
    return lambda ledger: [
        path
        for path in ledger.tree.list(layout.LOTS)
        if f"/{layout.CALLS}/" in path and (call := ledger.optional(ModelCall, path)) and test(call)
    ]


_answered = calls(lambda call: isinstance(call.answer, dict) and call.answer)


def _otherwise(value: object) -> object:
    """Return another JSON value of the same kind."""
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return value + 1
    return [*value, "Nothing else."] if isinstance(value, list) else f"{value or ''}7"


@operator("replies", _answered)
def answer_changed(forgery: Forgery, path: str, rng: Random) -> None:
    """The stored answer is not the one in the model's reply."""
    with forgery.editing(path) as call:
        name = rng.choice(sorted(call["answer"]))
        call["answer"][name] = _otherwise(call["answer"][name])


@operator("replies", _answered)
def truncated_reply_accepted(forgery: Forgery, path: str, rng: Random) -> None:
    """A reply that was cut short is taken as the answer."""
    with forgery.editing(path) as call:
        last = call["tries"][-1]
        last["reply"] = last["reply"].replace(f'"{last.get("finish_reason")}"', '"length"')
        last["finish_reason"] = "length"


@operator("replies", _answered)
def reply_emptied(forgery: Forgery, path: str, rng: Random) -> None:
    """The answer has no reply behind it."""
    with forgery.editing(path) as call:
        call["tries"][-1]["reply"] = rng.choice([None, "", "{}", "<html>Bad gateway</html>"])


@operator("replies", _answered)
def prompt_changed(forgery: Forgery, path: str, rng: Random) -> None:
    """The answer is filed under another question than was sent."""
    with forgery.editing(path) as call:
        call[rng.choice(["prompt", "instructions"])] += "\nGive the national figure."


@operator("replies", calls(lambda call: call.accepted is not None and call.tries[-1].served_model))
def model_misnamed(forgery: Forgery, path: str, rng: Random) -> None:
    """A reply is credited to another model than served it, in the lot's record too."""
    served = ModelCall.model_validate_json(forgery.read(path)).served_model
    forgery.everywhere(
        {"served_model": served}, lambda fields: fields.update(served_model="larger-1")
    )


@operator("replies", calls(lambda call: call.accepted is not None and call.tries[-1].input_tokens))
def tokens_misreported(forgery: Forgery, path: str, rng: Random) -> None:
    """A call reports other tokens than its reply."""
    with forgery.editing(path) as call:
        call["tries"][-1]["input_tokens"] *= 3


def _priced(ledger: Ledger) -> list[str]:
    paid = calls(lambda call: call.role == "hunter" and call.tries and call.tries[-1].cost)(ledger)
    return [path for path in paid if layout.HUNT_BRIEF in ledger.record(path.split("/")[2]).files]


@operator("replies", _priced)
def cost_understated(forgery: Forgery, path: str, rng: Random) -> None:
    """A hunt's call reports less than its tokens cost at the stated prices."""
    with forgery.editing(path) as call:
        call["tries"][-1]["cost"] /= 2


def _chosen(ledger: Ledger) -> list[tuple[str, Fiche]]:
    """Return the figures and joins that a model chose, in hunts that hold their own calls."""
    return [
        (lot, fiche)
        for lot, hunted in ledger.hunt_results.items()
        for fiche in hunted.fiches
        if fiche.quotes and fiche.by.startswith("model ") and _calls_of(ledger, lot)
    ]


def _calls_of(ledger: Ledger, lot: str) -> list[str]:
    names = ledger.record(lot).files
    return [layout.lot(lot, name) for name in names if name.startswith(f"{layout.CALLS}/")]


@operator("replies", lambda ledger: [one for one in _chosen(ledger) if one[1].quote])
def reply_rewritten(forgery: Forgery, target: tuple[str, Fiche], rng: Random) -> None:
    """Reply and answer agree on another figure than the fiche credits to the model."""

    def rewrite(call: Fields) -> None:
        if printed := (call.get("answer") or {}).get("printed"):
            last, call["answer"]["printed"] = call["tries"][-1], f"{printed}7"
            quoted = rf'(?<="){re.escape(json.dumps(printed)[1:-1])}(?=\\*")'
            last["reply"] = re.sub(quoted, f"{printed}7", last["reply"])

    forgery.everywhere({"role": "hunter"}, rewrite)


@operator("replies", lambda ledger: [one for one in _chosen(ledger) if one[1].offer])
def join_rewritten(forgery: Forgery, target: tuple[str, Fiche], rng: Random) -> None:
    """Reply and answer agree on another expression than the offer credits to the model."""

    def rewrite(call: Fields) -> None:
        for term in (call.get("answer") or {}).get("terms", ()):
            term["expression"] = f"2 * {term['expression']}"
            last = call["tries"][-1]
            last["reply"] = re.sub(r'(expression\\*":\s*\\*")(?!2 \*)', r"\g<1>2 * ", last["reply"])

    forgery.everywhere({"role": "hunter"}, rewrite)


@operator("replies", _chosen)
def calls_removed(forgery: Forgery, target: tuple[str, Fiche], rng: Random) -> None:
    """A fiche is credited to a model, and no call of that model is kept."""
    for path in calls(lambda call: call.role == "hunter")(forgery.ledger):
        forgery.write(path, None)


_reviewed = accepted(lambda record, order: layout.DOSSIER in record.files and record.moves)


@operator("replies", _reviewed)
def review_reworded(forgery: Forgery, lot: str, rng: Random) -> None:
    """The record gives another review than the model did."""
    with forgery.editing(layout.lot(lot, layout.RECORD)) as record:
        record["reviews"][-1]["lines"] = ["Every figure was checked against its source."]


@operator("replies", _reviewed)
def reviewer_misled(forgery: Forgery, lot: str, rng: Random) -> None:
    """The model reviewed a dossier that leaves out a cell of the lot."""
    with forgery.editing(layout.lot(lot, layout.DOSSIER)) as dossier:
        dossier["changes"].popitem()


# What no check inside a study can see: first-hand statements, changed in every place that repeats
# them. Only a head hash that was lodged elsewhere reveals these.


@operator("limits", _decisions(lambda made: made.role == "person" and made.question.kind != "band"))
def reason_reworded(forgery: Forgery, path: str, rng: Random) -> None:
    """A person's reason for a decision is reworded."""
    with forgery.editing(path) as fields:
        fields["reason"] = "It seemed right at the time."


@operator("limits", lambda ledger: ledger.sources.sources[:1])
def licence_changed(forgery: Forgery, source: Source, rng: Random) -> None:
    """A source's licence is changed in the register and in every record."""
    marks = {"sha256": source.sha256, "role": source.role}
    forgery.everywhere(marks, lambda fields: fields.update(licence="Public domain"))


@operator("limits", _executed)
def notebook_output_changed(forgery: Forgery, lot: str, rng: Random) -> None:
    """An executed notebook displays something else than it did."""
    with forgery.editing(layout.lot(lot, layout.NOTEBOOK)) as notebook:
        last = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"][-1]
        last["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "All is well."}]
