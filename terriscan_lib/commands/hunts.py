"""The daily share of the hunt, and the GO that a live one needs."""

from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Any

from terriscan_lib.agents.keys import variable_of
from terriscan_lib.lots import decisions
from terriscan_lib.model.calls import Budget
from terriscan_lib.model.decisions import Permission
from terriscan_lib.model.errors import BadInput, Stopped
from terriscan_lib.model.fiches import Go, Settings
from terriscan_lib.model.orders import Targets, pairs
from terriscan_lib.notebook import hunt_lots
from terriscan_lib.store import drafts
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.matrix import Matrix
from terriscan_lib.store.writer import Writer

ROTATIONS = ("office", "group")


def rotation(matrix: Matrix, kind: str, day: date) -> tuple[list[str], list[str]]:
    """The day's share of the hunt. It follows from the date alone, so cron needs no state."""
    if kind not in ROTATIONS:
        raise BadInput(f"A daily hunt goes by {' or '.join(ROTATIONS)}, not by {kind}")
    cities, codes = hunt_lots.selection(matrix, (), ())
    keys = {city: matrix.cities[city].country for city in cities}
    keys = keys if kind == "office" else {code: matrix.indicators[code].group for code in codes}
    turns = sorted(set(keys.values()))
    chosen = [name for name, key in keys.items() if key == turns[day.toordinal() % len(turns)]]
    return (chosen, codes) if kind == "office" else (cities, chosen)


def propose_go(
    matrix: Matrix,
    root: Path,
    cities: list[str],
    codes: list[str],
    budget: Budget,
    hours: float,
    **fields: Any,
) -> tuple[Go, list[str]]:
    """A GO, and the plan in words that its giver must be shown."""
    if not (fields["web"] or fields["model"] or fields["night"]):
        raise BadInput("Say what the GO allows: --web, --model or --night")
    if fields["night"] and fields["standing"]:
        raise BadInput("A standing GO is for the daily hunts; a night takes a GO of its own")
    models = drafts.read(Settings, root, drafts.SETTINGS).models
    fields["model"] |= fields["night"] and "hunter" in models
    if not 0 < hours <= 24 * 366:
        raise BadInput("A GO lasts more than 0 hours, and a year at most")
    if fields["model"] and not models:
        raise BadInput(f"{drafts.SETTINGS} names no model")
    planned = hunt_lots.brief(matrix, root, {city: tuple(codes) for city in cities})
    expires = (datetime.now(UTC) + timedelta(hours=hours)).isoformat(timespec="seconds")
    bound = {
        "cities": cities,
        "indicators": codes,
        "setup": decisions.go_setup(matrix.ledger, planned.settings),
    }
    go = Go.checked({**fields, **bound, "budget": budget, "expires": expires}, "The GO")
    runs = "each daily hunt" if go.standing else "one hunt"
    lines = [f"Allow {runs} for {len(codes)} indicators in {', '.join(cities)}, until {expires}."]
    if go.web:
        services = (planned.settings.searxng, planned.settings.wayback)
        sites = [*(one.home for one in planned.producers.producers), *filter(None, services)]
        lines.append(f"Up to {go.pages} pages, starting from: {', '.join(sites)}.")
    if go.night:
        delegated = ", ".join(matrix.ledger.charter.arbiter_decides) or "none"
        lines.append("Then run all authorised work for the study, with nobody there.")
        lines += [
            f"The arbiter may draft orders on these cities. Questions it may answer: {delegated}."
        ] * ("arbiter" in models)
    for role, model in models.items() if go.model or go.night else ():
        if budget.cost is not None and model.input_price is None:
            raise BadInput(f"A limit on cost needs the {role}'s prices in {drafts.SETTINGS}")
        key = f", with the key in {name}" if (name := variable_of(model)) else ""
        lines.append(
            f"The {role}'s text goes to {model.model} at {model.base_url or model.provider}{key}."
        )
    if models and (go.model or go.night):
        limits = ", ".join(f"{name} {limit:g}" for name, limit in budget if limit is not None)
        lines.append(f"Models may use at most: {limits}.")
    return go, lines


def give_go(writer: Writer, go: Go, shown: list[str]) -> str:
    summary = "Give a GO for a night's work" if go.night else "Give a GO for live hunts"
    grants = Permission.night(go) if go.night else []
    candidate = decisions.begin(writer, "go", summary, context=shown, go=go, grants=grants)
    return decisions.apply(writer, candidate).lot


def covering(
    ledger: Ledger, root: Path, cells: Targets, *, web: bool, model: bool, daily: str = ""
) -> tuple[str, Go]:
    for key, go in decisions.usable_gos(ledger, root, daily=daily):
        inside = all(city in go.cities and code in go.indicators for city, code in pairs(cells))
        if inside and (go.web or not web) and (go.model or not model):
            return key, go.replace(web=web, model=model)
    flags = " ".join(["--web"] * web + ["--model"] * model + ["--standing"] * bool(daily))
    raise Stopped(
        "A live hunt needs a GO that covers it, is unused, has not expired, and was given under "
        f"today's settings and producers. Give one with `terriscan go {flags}`."
    )
