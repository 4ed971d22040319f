"""Scripted roles: one model server that answers as whichever role is asking."""

import json

from support.model_server import Reply
from support.publications import settle_settings

YES = {"confirm": lambda plan: True}
APPROVE = {"verdict": "CONCORDANT", "reasons": ["It follows the order."], "reservations": []}
NO_ORDER = dict.fromkeys(("indicator", "unit", "formula", "summary", "decision"), "")
NO_ORDER |= {"action": "none", "cities": [], "kind": "count"}
ADVICE = {
    "context": "The value would leave the matrix.",
    "options": "Accepting reopens the cell.",
    "recommendation": "reject",
    "reason": "Nothing shows that it is wrong.",
}
TASKS = {
    "review": "You review one lot",
    "grave": "You carry out one order",
    "table": "Rule on a table",
    "order": "Rule on an order",
    "draft": "Draft the next order",
    "brief": "Write a brief",
    "hunt": "You look for one statistic",
    "join": "You say which indicators one table",
}


def prompt(body):
    return next(one["content"] for one in body["messages"] if one["role"] == "user")


def task(body):
    return next(name for name, words in TASKS.items() if words in body["messages"][0]["content"])


def terms(year=None, **expressions):
    """A hunter's answer on a table: an expression for each of these indicators."""
    rows = expressions.items()
    return {
        "terms": [{"indicator": k, "input": "", "expression": v, "year": year} for k, v in rows]
    }


def answering(**answers):
    """Each answer is a step, a list of steps to use up, or a function of the request's body."""
    usual = {
        "review": APPROVE,
        "draft": NO_ORDER,
        "brief": ADVICE,
        "order": {"answer": "accept", "reason": "It agrees with the definition."},
        "table": {"answer": "accept", "reason": "The row names the city.", "row": 1}
        | {"tier": "city", "statistical_unit": ""},
        "hunt": {"kind": "not_found", "passage": 0, "printed": None, "tier": "city", "note": ""},
        "join": terms(),
    }

    def answer(body):
        step = answers.get(task(body), [])
        if isinstance(step, list):
            step = step.pop(0) if step else usual[task(body)]
        return step(body) if callable(step) else step

    return answer


def order(study, action, indicator, *cities, **changes):
    """An arbiter's draft that states the registry's own definition."""
    entry = study._ledger.registry.find(indicator)
    stated = {"kind": entry.kind, "unit": entry.unit, "formula": entry.formula}
    told = {"action": action, "indicator": indicator, "cities": list(cities)}
    return NO_ORDER | stated | told | {"summary": f"{action} {indicator} of {cities[0]}"} | changes


def account(outcome="done", cells=1, **changes):
    told = {"outcome": outcome, "cells_edited": cells, "commits": [], "approvals": []}
    return told | {"note": "As ordered."} | changes


def qualifying(cell, text="The grid predates the new districts.", **changes):
    """A graver that edits one cell with its tool, and then gives its account."""

    def step(body):
        if body["messages"][-1]["role"] == "tool":
            return account(**changes)
        shown = next(line for line in prompt(body).split("\n") if line.startswith(cell))
        lot = json.loads(shown.partition(": ")[2])["lot"]
        edit = {"action": "qualify", "cell": cell, "text": text, "evidence": lot}
        return Reply(tool="edit_cell", arguments=edit)

    return step


def hire(study, server, *roles, **changes):
    prices = {"input_price": 1, "output_price": 2}
    models = {role: server.settings(**prices | changes).plain() for role in roles}
    settle_settings(study, models=models)
