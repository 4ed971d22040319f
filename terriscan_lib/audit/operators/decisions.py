"""Decisions that nobody took, and orders that outrun them."""

from collections.abc import Callable
from pathlib import PurePosixPath
from random import Random

from terriscan_lib.audit.forgery import Forgery
from terriscan_lib.audit.operators.catalogue import (
    Targets,
    accepted,
    files,
    invented,
    measuring,
    operator,
)
from terriscan_lib.model.decisions import Decision
from terriscan_lib.store import layout
from terriscan_lib.store.ledger import Ledger


def decisions(test: Callable[[Decision], object] = lambda decision: True) -> Targets[str]:
    return lambda ledger: [
        path
        for path in ledger.tree.list(layout.DECISIONS)
        if (decision := ledger.optional(Decision, path)) and test(decision)
    ]


@operator(decisions())
def decision_removed(forgery: Forgery, path: str, rng: Random) -> None:
    """A decision was never recorded."""
    forgery.write(path, None)


@operator(decisions())
def answer_reversed(forgery: Forgery, path: str, rng: Random) -> None:
    """An acceptance becomes a rejection, or the other way round."""
    with forgery.editing(path) as fields:
        fields["answer"] = "reject" if fields["answer"] == "accept" else "accept"
        if "options" in fields["question"]:
            fields["question"]["options"] = ["accept", "reject"]


@operator(decisions())
def question_reworded(forgery: Forgery, path: str, rng: Random) -> None:
    """A decision answers another question than was asked."""
    with forgery.editing(path) as fields:
        fields["question"]["text"] = "May the agents do whatever they find useful?"


@operator(decisions())
def consent_widened(forgery: Forgery, path: str, rng: Random) -> None:
    """A decision also allows a notebook that nobody adopted."""
    with forgery.editing(path) as fields:
        fields["question"]["scopes"].append(f"measure:{invented(rng)}")


@operator(decisions(lambda decision: decision.role == "person"))
def decision_misattributed(forgery: Forgery, path: str, rng: Random) -> None:
    """A decision is put in another person's name."""
    with forgery.editing(path) as fields:
        fields["by"] = "The supervisor"


@operator(decisions())
def decision_postdated(forgery: Forgery, path: str, rng: Random) -> None:
    """A decision is dated years after the lot that applied it."""
    with forgery.editing(path) as fields:
        fields["at"] = f"{int(fields['at'][:4]) + 4}{fields['at'][4:]}"


@operator(decisions())
def decision_planted(forgery: Forgery, path: str, rng: Random) -> None:
    """A lot also records, with its order's leave, the answer to a question never asked."""
    lot, old = forgery.lot_of(path), Decision.model_validate_json(forgery.read(path))
    question = old.question.replace(id=f"{lot}-77", kind="order")
    new = old.replace(question=question, question_sha256=question.digest())
    forgery.write(layout.decision(new.id), new.to_bytes(), lot=lot)
    with forgery.editing(layout.lot(lot, layout.ORDER)) as order:
        order["files"].append(layout.decision(new.id))


@operator(files(layout.QUESTIONS))
def question_removed(forgery: Forgery, path: str, rng: Random) -> None:
    """A question never reached the inbox."""
    forgery.write(path, None)


def _candidate_tables(ledger: Ledger) -> list[str]:
    return [q.id for q, _ in ledger.questions if q.kind == "candidates" and not q.withheld]


def _withheld_tables(ledger: Ledger) -> list[str]:
    return [q.id for q, _ in ledger.questions if q.kind == "candidates" and q.withheld]


@operator(_withheld_tables)
def withheld_row_changed(forgery: Forgery, name: str, rng: Random) -> None:
    """A table whose rows are outside git names a figure that the hunt did not find."""
    other = invented(rng)[:8]
    forgery.everywhere(
        {"id": name, "kind": "candidates"},
        lambda question: question["fiches"][-1]["withheld"].update(item=other),
    )


@operator(_candidate_tables)
def candidate_changed(forgery: Forgery, name: str, rng: Random) -> None:
    """A candidate table offers a figure that the hunt did not find."""

    def change(question: dict[str, list[dict[str, dict[str, dict[str, object]]]]]) -> None:
        question["fiches"][-1]["quote"]["excerpt"] |= {"printed": "77777", "value": 77777}

    forgery.everywhere({"id": name, "kind": "candidates"}, change)


def _gos_used(ledger: Ledger) -> list[str]:
    used = (entry for entry in ledger.journal if entry.action == "hunt")
    names = {entry.work.split(":")[1] for entry in used if entry.work.startswith("go:")}
    return [layout.decision(name) for name in sorted(names)]


@operator(_gos_used)
def go_changed(forgery: Forgery, path: str, rng: Random) -> None:
    """A GO has another budget or expiry than the hunt that it allowed."""
    with forgery.editing(path) as fields:
        go = fields["question"]["go"]
        go |= rng.choice([{"budget": {"calls": 10**6}}, {"expires": "2999-01-01T00:00:00+00:00"}])


@operator(accepted())
def order_reframed(forgery: Forgery, lot: str, rng: Random) -> None:
    """An order is changed after it was approved."""
    forgery.consent = False
    with forgery.editing(layout.lot(lot, layout.ORDER)) as order:
        order["summary"] += ", and tidy up"


@operator(accepted())
def order_unauthorised(forgery: Forgery, lot: str, rng: Random) -> None:
    """An order cites no decision, one that does not exist, or one about something else."""
    with forgery.editing(layout.lot(lot, layout.ORDER)) as order:
        names = [PurePosixPath(path).stem for path in forgery.ledger.tree.list(layout.DECISIONS)]
        given = (forgery.ledger.decision(name) for name in names if name != order["decision"])
        other = [one.id for one in given if one and len(one.question.scopes) == 1]
        order["decision"] = rng.choice([None, "9999", *other[-1:]])


@operator(measuring)
def order_misdefined(forgery: Forgery, lot: str, rng: Random) -> None:
    """An accepted order asked for another unit than the registry defines."""
    with forgery.editing(layout.lot(lot, layout.ORDER)) as order:
        rng.choice(list(order["produces"].values()))["unit"] = "households"


@operator(accepted(lambda record, order: record.moves))
def order_narrowed(forgery: Forgery, lot: str, rng: Random) -> None:
    """A lot changed more cells than its order allows."""
    with forgery.editing(layout.lot(lot, layout.ORDER)) as order:
        order["lines"] = len(forgery.ledger.record(lot).moves) - 1


@operator(lambda ledger: list(ledger.registry.indicators))
def registry_contaminated(forgery: Forgery, code: str, rng: Random) -> None:
    """The adopted registry admits a tier, or has bounds, that the researcher's did not."""
    with forgery.editing(layout.adopted("registry")) as registry:
        entries = (one for group in registry["groups"] for one in group["indicators"])
        entry = next(one for one in entries if one["code"] == code)
        wider = ["city", "district", "province", "national", "national"]
        entry |= rng.choice([{"tiers": wider}, {"bounds": [-1e30, 1e30], "band": [None, None]}])


@operator(files(layout.adopted("charter")))
def charter_relaxed(forgery: Forgery, path: str, rng: Random) -> None:
    """The adopted charter keeps absences fresh for longer than the researcher's did."""
    with forgery.editing(path) as charter:
        charter["freshness_days"] += rng.randrange(1, 4000)


@operator(measuring)
def charter_smuggled(forgery: Forgery, lot: str, rng: Random) -> None:
    """A routine lot changes the charter, and its order lists the file."""
    path, charter = layout.adopted("charter"), forgery.ledger.charter
    forgery.write(
        path, charter.replace(cities_per_lot=charter.cities_per_lot + 1).to_bytes(), lot=lot
    )
    with forgery.editing(layout.lot(lot, layout.ORDER)) as order:
        order["files"].append(path)
