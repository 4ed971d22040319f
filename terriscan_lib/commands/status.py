"""`status`, `show`, `log` and `cost`, and the matrix as a table: reading a study."""

from html import escape
from typing import TYPE_CHECKING, Annotated, Any

from terriscan_lib.commands import upgrade
from terriscan_lib.commands.options import (
    Argument,
    CityCode,
    IndicatorName,
    Option,
    command,
    documented,
)
from terriscan_lib.commands.study_folder import StudyFolder
from terriscan_lib.exports import costs, receipts, tables
from terriscan_lib.exports.replies import Reply, listed, percent
from terriscan_lib.model.cells import State
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.journal import LotRecord
from terriscan_lib.store import history
from terriscan_lib.store.writer import edited_message, frozen_message

if TYPE_CHECKING:
    import geopandas as gpd
    import pandas as pd
    import xarray as xr


@command("status")
def status(study: StudyFolder) -> Reply:
    """Count the cells in each state, and say if anything stops work."""
    from terriscan_lib.lots import outlook

    commit, matrix = study._current()
    gauge, ledger = outlook.gauge(matrix), matrix.ledger
    broken, edited = (None, []) if study._at else history.trouble(study._git)
    stopped = frozen_message(ledger) if ledger.frozen else broken
    stopped = stopped or (edited_message(edited) if edited else None)
    data = gauge.plain() | {
        "cities": len(matrix.cities),
        "indicators": len(matrix.indicators),
        "frozen": ledger.frozen or bool(broken),
        "stopped": stopped,
        "questions": len(ledger.open_questions),
        "commit": commit,
        "upgrade_due": not study._at and upgrade.is_due(study.path, ledger),
    }
    lines = [
        f"{gauge.cells:,} cells",
        *(f"  {gauge.states[state]:>7,}  {state:<17} {state.shown}" for state in State),
        f"  {gauge.stale.total():>7,}  of these are stale" if gauge.stale else "",
        _rates(data),
        stopped,
        f"Questions in `terriscan inbox`: {data['questions']}" if data["questions"] else "",
        upgrade.DUE if data["upgrade_due"] else "",
    ]
    return Reply(data, filter(None, lines))


def _rates(data: dict[str, Any]) -> str:
    return (
        f"Provenance-complete {percent(data['provenance_complete'])}, terminal closure "
        f"{percent(data['terminal_closure'])} (charter {data['charter']})"
    )


def as_html(study: StudyFolder) -> str:
    """The status as a coloured bar, which is how a notebook displays a study."""
    from terriscan_lib.figures.states import COLOURS

    data = status(study)
    counts = [(state, data["states"][state]) for state in COLOURS if data["states"].get(state)]
    bar = "".join(f'<div style="flex:{n};background:{COLOURS[s]}"></div>' for s, n in counts)
    legend = " &emsp;".join(
        f'<span style="color:{COLOURS[state]}">■</span> {n:,} {State(state).shown}'
        for state, n in counts
    )
    lines = [
        f"{data['cities']:,} cities × {data['indicators']:,} indicators. {_rates(data)}.",
        f"Stale cells, which leave both rates: {data['stale']:,}." if data["stale"] else "",
        f"Questions in the inbox: {data['questions']:,}." if data["questions"] else "",
        data["stopped"],
    ]
    title = f"{study.path.name}, as of {study._at}" if study._at else study.path.name
    return (
        '<div class="mathjax_ignore tex2jax_ignore" style="max-width:760px">'
        f'<h3 style="margin-top:0">Study “{escape(title)}”</h3>'
        + "".join(f"<div>{escape(line)}</div>" for line in lines if line)
        + f'<div style="display:flex;height:16px;margin:8px 0">{bar}</div>{legend}</div>'
    )


@command("show")
def show(
    study: StudyFolder,
    city: CityCode,
    indicator: IndicatorName,
    *,
    year: Annotated[int | None, Option("That year's value, and not the headline.", "YEAR")] = None,
) -> Reply:
    """Show one cell's receipt: its value, formula, raw values, sources, perimeter and lot."""
    matrix = study._matrix
    place, entry = matrix.ledger.panel.find(city), matrix.ledger.registry.find(indicator)
    receipt = receipts.receipt(matrix, place.code, entry.code, year)
    receipt["barriers"] = receipts.barriers(matrix, place.code, entry.code)
    lines = [
        f"{heading if not number else '':<12} {line}"
        for heading, texts in receipts.sections(receipt)
        for number, line in enumerate(texts)
    ]
    title = "{label} in {city_name} ({city} {indicator})".format(**receipt)
    return Reply(receipt, [title, "", *lines])


@command("log")
def log(
    study: StudyFolder,
    lot: Annotated[str | None, Argument("A lot's number. By default, list them all.")] = None,
) -> Reply:
    """List the lots, which are the recorded steps of the study, or show one in full."""
    from terriscan_lib.exports import versions

    ledger = study._ledger
    if lot is None:
        lines = [
            f"{entry.lot}  {entry.at[:16].replace('T', ' ')}  {entry.outcome:<9} "
            + (versions.lot_title(ledger, entry.lot) if entry.action == "hunt" else entry.summary)
            + (f" (undone by {ledger.undone[entry.lot]})" if entry.lot in ledger.undone else "")
            for entry in ledger.journal
        ]
        entries = [entry.model_dump(mode="json") for entry in ledger.journal]
        return Reply({"entries": entries, "undone": ledger.undone}, lines)
    if not any(entry.lot == lot.zfill(4) for entry in ledger.journal):
        raise BadInput(f"There is no lot {lot}; `terriscan log` lists them")
    record = ledger.record(lot.zfill(4))
    title = versions.lot_title(ledger, record.lot)
    return Reply(record.model_dump(mode="json"), _lot_lines(record, title))


def _lot_lines(record: LotRecord, title: str) -> list[str]:
    lines = [
        f"Lot {record.lot} {record.outcome}: {title}",
        *(
            [f"First made as lot {one.lot}, commit {one.commit[:12]}, and played again by a sync."]
            if (one := record.replayed)
            else []
        ),
        f"Premise: {record.premise}",
        *listed("Models:", map(str, record.agents)),
        *listed("Reasons:", record.reasons),
        *listed("Warnings:", record.warnings),
    ]
    for review in record.reviews:
        reservations = (f"Reservation: {text}" for text in review.reservations)
        lines += listed(f"{review.verdict}, by {review.reviewer}:", [*review.lines, *reservations])
    verdicts = (f"{v.validator} {v.result} ({v.examined})" for v in record.verdicts)
    return [
        *lines,
        *listed("Validators:", verdicts),
        *listed("Cells:", (f"{key}: {m.before} to {m.after}" for key, m in record.moves.items())),
        *listed("Files:", (f"{name}  sha256 {digest}" for name, digest in record.files.items())),
    ]


@command("cost")
def cost(
    study: StudyFolder, by: Annotated[str, Option("Total by lot, role or cell.")] = "role"
) -> Reply:
    """Show the requests, tokens and money that language models have used."""

    def shown(value: float | None, digits: int) -> str:
        return "unknown" if value is None else f"{value:,.{digits}f}"

    by = by.strip().lower()
    rows = costs.rows(study._ledger, by)
    lines = [f"{by:<24}{'requests':>10}{'tokens':>12}{'cost':>12}"] + [
        f"{row[by]:<24}{row['requests']:>10.4g}"
        f"{shown(row['tokens'], 0):>12}{shown(row['cost'], 4):>12}"
        for row in rows
    ]
    return Reply({"by": by, "rows": rows}, lines if rows else "No model has been called.")


@documented
def table(study: StudyFolder) -> "pd.DataFrame":
    """The matrix as a long table, with a row for every cell."""
    import pandas as pd

    frame = pd.DataFrame(tables.rows(study._matrix), columns=list(tables.COLUMNS))
    return frame.astype({"value": float, "stale": bool})


@documented
def geodataframe(study: StudyFolder) -> "gpd.GeoDataFrame":
    """The matrix as a long table, with each cell's envelope as its geometry."""
    from terriscan_lib.exports import formats

    return formats.geodataframe(study._matrix)


@documented
def dataset(
    study: StudyFolder,
    *,
    years: Annotated[bool, "Give every year's values, along a third dimension, `year`."] = False,
) -> "xr.Dataset":
    """The matrix as an xarray Dataset over the dimensions city and indicator."""
    from terriscan_lib.exports import formats

    return (formats.dataset_by_year if years else formats.dataset)(study._matrix)
