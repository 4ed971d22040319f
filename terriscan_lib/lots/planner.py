"""Planning: the routine orders for cells that can be measured now, and hand-written ones."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Literal

from pydantic import ConfigDict, Field

from terriscan_lib.exports.receipts import obstacle
from terriscan_lib.lots import outlook
from terriscan_lib.lots.candidate import Candidate
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.indicators import Indicator
from terriscan_lib.model.journal import Entry
from terriscan_lib.model.orders import Class, Order, Premise, Product, Targets, pairs
from terriscan_lib.model.records import Record, Text, canonical, sha256
from terriscan_lib.store import drafts, layout
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.store.writer import Writer


@dataclass(frozen=True)
class Work:
    """An order that has no id yet."""

    fields: Mapping[str, Any]
    key: str
    """Names the work and its inputs in the journal, so that refused work is not ordered again."""

    def begin(self, writer: Writer, campaign: str = "", wave: int = 1) -> Candidate:
        """Reserve a lot's id, and return an empty candidate. By default it opens a campaign."""
        serial = writer.next_serial()
        place = {"id": serial, "campaign": campaign or serial, "wave": wave}
        order = Order.model_validate({**self.fields, **place})
        return Candidate(writer.ledger, order, self.key, controls=writer.controls)


def order_fields(matrix: Matrix, action: str, summary: str, cells: Targets) -> dict[str, Any]:
    """Return the fields of a class-A order that follow from the cells it is about."""
    codes = sorted({code for _, code in pairs(cells) if code in matrix.indicators})
    columns = [path for city in cells for path in (layout.cell(city, "*"), layout.table(city))]
    return {
        "class": "A",
        "action": action,
        "summary": summary,
        "cells": cells,
        "produces": {code: Product.of(matrix.indicators[code]) for code in codes},
        "files": (*columns, layout.SENTINELS) if cells else (),
        "lines": len(pairs(cells)),
        "commits": 1,
        "timeout_s": matrix.ledger.charter.lot_timeout_s,
    }


def measuring(matrix: Matrix, method: str, cells: Targets) -> Work:
    """Return the order that runs a method on these cells, citing the decision that adopted it."""
    adopted, count = matrix.ledger.methods.notebooks[method], len(pairs(cells))
    where = ", ".join(cells) if len(cells) <= 3 else f"{len(cells)} cities"
    summary = f"Measure {count} {'cell' if count == 1 else 'cells'} by {method} for {where}"
    fields = order_fields(matrix, "measure", summary, cells) | {
        "decision": adopted.decision,
        "subject": {"method": method, "source": adopted.sha256},
    }
    inputs = [(city, code, matrix.inputs(city, code)) for city, code in pairs(cells)]
    return Work(fields, f"measure:{sha256(canonical(inputs))}")


def affected(matrix: Matrix, city: str, method: str) -> list[str]:
    """Return the codes of the city's due indicators that this method measures."""
    own = (entry for entry in matrix.indicators.values() if entry.method == method)
    ready = (entry.code for entry in own if not obstacle(matrix, city, entry))
    return [code for code in ready if outlook.is_due(matrix, city, code)]


def _upstream(matrix: Matrix, entry: Indicator) -> Iterator[Indicator]:
    """Yield every indicator whose cell this one reads, directly or not."""
    for name in entry.reads_cells:
        yield (other := matrix.ledger.registry.find(name, off_too=True))
        yield from _upstream(matrix, other)


def _next_for(matrix: Matrix, city: str, wanted: list[Indicator]) -> list[Indicator]:
    """Return those of the wanted indicators that can be measured in the next wave.

    They wait on no other method, and bring along the cells of their own method that rest on them.
    """
    codes = {entry.code for entry in wanted}

    def waits(entry: Indicator) -> bool:
        return any(
            up.code in codes and up.method != entry.method for up in _upstream(matrix, entry)
        )

    # A method runs once for a city: all of it waits if a part must, unless that stalls the city.
    free = [entry for entry in wanted if not waits(entry)]
    delayed = {entry.method for entry in wanted if waits(entry)}
    chosen = {entry.code for entry in [e for e in free if e.method not in delayed] or free}
    return [
        entry
        for entry in (outlook.ready(matrix, city) if chosen else ())
        if entry.code in chosen
        or (
            not waits(entry)
            and any(
                up.code in chosen and up.method == entry.method for up in _upstream(matrix, entry)
            )
        )
    ]


def _batches(matrix: Matrix, wanted: Mapping[str, list[Indicator]]) -> Iterator[Work]:
    """Yield one order for each method and batch of cities."""
    by_method: dict[str, dict[str, tuple[str, ...]]] = {}
    for city, entries in wanted.items():
        for entry in _next_for(matrix, city, entries):
            cells = by_method.setdefault(entry.method, {})
            cells[city] = (*cells.get(city, ()), entry.code)
    for method, cells in by_method.items():
        # By country, so that a national file is read for as few lots as can be.
        ordered = sorted(cells.items(), key=lambda item: matrix.cities[item[0]].country)
        # Lots of one size, so that no worker is left alone with a full one at the end.
        lots = math.ceil(len(cells) / matrix.ledger.charter.cities_per_lot)
        rest, size = iter(ordered), math.ceil(len(cells) / lots)
        while batch := dict(islice(rest, size)):
            work = measuring(matrix, method, batch)
            states = sorted({matrix.standing(city, code) for city, code in pairs(batch)})
            premise = Premise.model_validate({"text": "These cells are due.", "states": states})
            yield Work({**work.fields, "premise": premise}, work.key)


def blocker(ledger: Ledger, key: str, *, retry: bool = False) -> Entry | None:
    """Return the entry of the lot that refused this very work, or still holds it for a person."""
    entry = next((entry for entry in reversed(ledger.journal) if entry.work == key), None)
    if entry is None or entry.outcome in ("accepted", "failed"):
        return None
    if entry.outcome in ("isolated", "empty"):
        return None if retry else entry
    answers = [decision for question, decision in ledger.questions if entry.lot in question.waiting]
    return None if all(given and given.answer == "accept" for given in answers) else entry


def next_wave(
    matrix: Matrix, done: set[tuple[str, str]], *, retry: bool = False
) -> tuple[list[Work], list[Entry]]:
    """Return the orders that can run side by side now, and the earlier lots that block others.

    `done` holds the cells that this run has already dealt with, and gains those found blocked.
    """
    wanted = outlook.all_due(matrix, retry=retry)
    blocking: list[Entry] = []
    while True:
        wanted = {
            c: [e for e in entries if (c, e.code) not in done] for c, entries in wanted.items()
        }
        works, before = list(_batches(matrix, wanted)), len(blocking)
        for work in works:
            if entry := blocker(matrix.ledger, work.key, retry=retry):
                blocking.append(entry)
                done.update(pairs(work.fields["cells"]))
        if len(blocking) == before:
            return works, blocking


class Request(Record):
    """The parts of an order that its author states. The planner fills in the rest."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    action: Literal["measure", "withdraw", "requalify"]
    summary: Text
    cells: dict[str, tuple[Text, ...]] = Field(min_length=1)
    class_: Class = Field(alias="class", default="C")
    decision: str | None = None
    produces: dict[str, Product] = Field(default_factory=dict)
    premise: Premise | None = None

    @property
    def key(self) -> str:
        """The key under which the journal records this work."""
        return f"request:{self.digest()}"


def from_request(matrix: Matrix, request: Request, origin: str) -> Work:
    """Return the whole order for a request. `origin` names its file or author in messages."""
    registry, panel = matrix.ledger.registry, matrix.ledger.panel
    try:
        cells = {
            panel.find(city).code: tuple(dict.fromkeys(registry.find(name).code for name in names))
            for city, names in request.cells.items()
        }
        stated = {registry.find(name).code: product for name, product in request.produces.items()}
    except BadInput as error:
        raise BadInput(f"{origin}: {error}") from None
    fields = order_fields(matrix, request.action, request.summary, cells)
    if request.action == "measure":
        methods = {matrix.indicators[code].method for _, code in pairs(cells)}
        if len(methods) != 1 or not methods <= matrix.ledger.methods.notebooks.keys():
            raise BadInput(f"{origin}: the cells to measure must share one adopted method notebook")
        fields = {
            **measuring(matrix, methods.pop(), cells).fields,
            "summary": request.summary,
        }
    fields |= {
        "class": request.class_,
        "decision": request.decision or (fields.get("decision") if request.class_ == "A" else None),
        "produces": fields["produces"] | stated,
        "premise": request.premise,
    }
    return Work(fields, request.key)


def drafted(ledger: Ledger) -> dict[str, Request]:
    """Return the orders that the arbiter has drafted, by work key."""
    lots = (e.lot for e in ledger.journal if (e.action, e.outcome) == ("draft", "accepted"))
    requests = (ledger.optional(Request, layout.lot(lot, layout.REQUEST)) for lot in lots)
    return {request.key: request for request in requests if request}


def pending(matrix: Matrix, root: Path) -> tuple[list[Work], list[str]]:
    """Return the written orders not yet carried out, and a message for each unreadable one."""
    works, problems = [], []
    done = {entry.work for entry in matrix.ledger.journal if entry.outcome == "accepted"}
    for path in drafts.yaml_paths(root, drafts.ORDERS):
        try:
            request = drafts.read(Request, root, path)
            if request.key not in done:
                works.append(from_request(matrix, request, path))
        except BadInput as error:
            problems.append(str(error))
    for key, request in drafted(matrix.ledger).items():
        with suppress(BadInput):  # its city or indicator has left the study since
            works += [from_request(matrix, request, key)] if key not in done else []
    return works, problems
