"""`import`: adopting a spreadsheet's cities or indicators, and keeping its values as leads.

A lead is a hint of where a figure may be. It is never a value, since it has no pinned source. The
whole file is read and checked, by `import_sheets`, before anything is written.
"""

from collections.abc import Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from terriscan_lib.commands import adopt
from terriscan_lib.commands.options import (
    Argument,
    DryRun,
    Names,
    Option,
    Reason,
    command,
    existing_file,
    many,
)
from terriscan_lib.commands.study_folder import StudyFolder
from terriscan_lib.exports.replies import Reply, listed
from terriscan_lib.model import formulas
from terriscan_lib.model.cells import State
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.writer import Writer

if TYPE_CHECKING:
    from terriscan_lib.commands.import_leads import Lead

Leads = Mapping[tuple[str, str], list["Lead"]]
"""The leads of each cell, by its city and indicator."""


@command("import")
def import_(
    study: StudyFolder,
    file: Annotated[str | Path, Argument("An XLSX, ODS or CSV file.")],
    *,
    sheet: Annotated[Names, Option("Only this sheet.", "NAME")] = (),
    replace: Annotated[
        bool, Option("Remove the cities or indicators that the file leaves out.")
    ] = False,
    dry_run: DryRun = False,
    reason: Reason = "",
) -> Reply:
    """Import your cities or indicators from a spreadsheet, or keep a matrix of values as leads.

    Rows add to the study or update it. For a file to begin from, run `terriscan export design.xlsx
    --table registry --table panel`.
    """
    from terriscan_lib.commands import import_contents

    path, lots = existing_file(file), []
    writer = None if dry_run else study._writer()
    with writer.turn() if writer else nullcontext(study._ledger) as ledger:
        contents = import_contents.contents(study.path, ledger, path, many(sheet), whole=replace)
        adopt.rewrites(study.path, ledger, contents.draft)  # so that a dry run is refused too
        change = adopt.effect(ledger, contents.draft)
        new, held, against_absence = _sort_leads(ledger, contents.leads)
        if writer and change.edits:
            draft, summary = contents.draft, f"Import {path.name}: {change.summary}"
            lots.append(
                adopt.write_and_adopt(writer, draft, change, "import_design", summary, reason)
            )
        if writer and new:
            lots.append(_record_leads(writer, new, path.name, reason))
    leads = [
        {"city": city, "indicator": code, **lead._asdict()}
        for (city, code), some in new.items()
        for lead in some
    ]
    as_text = (lead for some in new.values() for lead in some if lead.value is None)
    unclear = [lead.text for lead in as_text if any(map(str.isdigit, lead.printed))]
    kept = f"{'Would keep' if dry_run else 'Kept'} as leads, never as values or absences"
    shown = ("{city} {indicator}: {printed}".format(**lead) for lead in leads)
    lines = [
        *listed("Would adopt:" if dry_run else "Adopted:", change.edits),
        *listed(f"Stale cells: {len(change.stale)}", change.stale),
        *listed(f"{kept}: {len(leads):,}", shown, 10),
        *listed("Kept as text, since they are not one clear number:", unclear, 10),
        f"Entries that the study already holds: {held:,}" if held else "",
        *listed("Not kept, until `terriscan retract` reopens these absences:", against_absence),
        *listed("Not read:", contents.unread),
        "" if lots else "The study is unchanged.",
    ]
    data = {
        "edits": change.edits,
        "stale": change.stale,
        "leads": leads,
        "held": held,
        "against_absence": against_absence,
        "not_read": contents.unread,
        "lots": lots,
    }
    return Reply(data, filter(None, lines))


# Values


def _sort_leads(ledger: Ledger, read: Leads) -> tuple[Leads, int, list[str]]:
    """The new leads, the number that the study already holds, and those that deny an absence."""
    new, held, against_absence = {}, 0, []
    for key, leads in read.items():
        cell = ledger.cell(*key)
        known = {text for attempt in cell.tries for text in attempt.leads} if cell else set()
        fresh = [
            lead
            for lead in leads
            if lead.text not in known
            and not (cell and lead.printed == cell.state)
            and not (cell and _same(lead.value, cell.value))
        ]
        held += len(leads) - len(fresh)
        if cell and cell.state is State.PUBLIC_NOT_FOUND:
            # An absence cannot stand beside an open lead, and only a person retracts one.
            against_absence += [f"{cell.key}: {lead.text}" for lead in fresh]
        elif fresh:
            new[key] = fresh
    return new, held, against_absence


def _same(first: float | None, second: float | None) -> bool:
    return first is not None and second is not None and formulas.agree(first, second)


def _record_leads(writer: Writer, new: Leads, file: str, reason: str) -> str:
    """Write the leads on their cells as one lot, and return its id."""
    from terriscan_lib.lots import decisions
    from terriscan_lib.model import numbers

    cells: dict[str, tuple[str, ...]] = {}
    for city, code in new:
        cells[city] = (*cells.get(city, ()), code)
    summary = f"Import leads for {len(new):,} {'cell' if len(new) == 1 else 'cells'} from {file}"
    candidate = decisions.begin(writer, "import_leads", summary, cells=cells, reason=reason)
    for (city, code), leads in new.items():
        figures = any(numbers.is_number(lead.printed) for lead in leads)
        why = "a figure with no pinned source" if figures else "a label, which proves no absence"
        candidate.fail(
            city,
            code,
            outcome="lead",
            reason=f"{file} gives {why}",
            value=leads[0].value if len(leads) == 1 else None,
            leads=tuple(lead.text for lead in leads),
        )
    return decisions.apply(writer, candidate).lot
