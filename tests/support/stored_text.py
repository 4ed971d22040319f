"""Where the product writes English that is stored, and shown later in the reader's language.

These places are listed here and not marked in the source, because a mark in a shipped notebook
would change its hash, and so make its cells stale. Elsewhere `N_` serves as well.
"""

import ast
import re
from collections.abc import Iterator
from typing import get_args

from support.sentences import Scope, last_name

from terriscan_lib.languages.recognition import FIELD
from terriscan_lib.model.calls import Role
from terriscan_lib.model.cells import Try
from terriscan_lib.model.cities import Envelope
from terriscan_lib.model.decisions import Answer
from terriscan_lib.model.journal import Outcome, Review
from terriscan_lib.model.orders import PremiseResult
from terriscan_lib.model.quotes import Money
from terriscan_lib.model.records import Tier
from terriscan_lib.model.source_kinds import KINDS, WORLDCOVER, Holds

# In any file: what these variables are set to, and the text given to these calls.
VARIABLES = {"summary", "origin"}
CALLS = {
    "Blocked",
    "Defect",
    "Limitation",
    "NotMeasurable",
    "begin",
    "qualify",
    "finish",
    "not_found",
    "warn",
}

# All the sentences of these functions and constants; "*" is all the functions of the file.
# What a function raises is left out, unless its name ends in "!".
PLACES = {
    "audit/evaluation": "_standing finish",
    "commands/absences": "_engrave",
    "commands/adopt": "summary edits _compared",
    "commands/arbitration": "_WITHHELD _table answer",
    "commands/campaign": "FINISHED interruption _goes_on _close",
    "commands/envelopes": "origin_of",
    "commands/fetching": "_record_barriers",
    "commands/importing": "_record_leads",
    "exports/outside": "comparisons _doubt",
    "exports/receipts": "obstacle _raw",
    "exports/tables": "_UNIT ROLES _perimeter_kinds",
    "fetch/barriers": "check_status as_barriers",
    "fetch/search": "*",
    "fetch/wayback": "*",
    "fetch/web": "_attempt _follow _check_robots",
    "gates/absence": "__str__ _claim _breadth _unsearchable _each_consultation _search _judgement "
    "absence_is_proven",
    "gates/cell_rules": "*",
    "gates/citing": "*",
    "gates/engraving": "*",
    "gates/file_rules": "*",
    "gates/lot_rules": "*",
    "gates/model_rules": "*",
    "gates/recalculation": "*",
    "gates/rereading": "questions",
    "gates/sense": "sense_check premise",
    "gates/sweep": "unsearched",
    "gates/validators": "TITLES _contained _dated run_one",
    "lots/acceptance": "REVIEWER _objections review _kept_apart settle",
    "lots/candidate": "*",
    "lots/cited_values": "summary_of engrave_cell retract",
    "lots/decisions": "begin",
    "lots/model_roles": "*",
    "lots/offered_values": "note_rejection",
    "lots/planner": "_batches",
    "lots/preflight": "*",
    "lots/verification": "whole_scope",
    "lots/withholding": "*",
    "measure/access": "*",
    "measure/ages": "*",
    "measure/amenities": "*",
    "measure/borders": "*",
    "measure/built": "*",
    "measure/cover": "*",
    "measure/epochs": "*",
    "measure/exposure": "*",
    "measure/features": "unplaced _why_unreached window",
    "measure/gazetteer": "position",
    "measure/grids": "_mismatch add _settle_overlap declare_gaps _limitations declare_change",
    "measure/gtfs": "_undefined _stops",
    "measure/land": "*",
    "measure/lights": "*",
    "measure/national": "_window",
    "measure/osm": "declare_gaps",
    "measure/outlines": "_merge",
    "store/writer": "frozen_message edited_message",
    "measure/population": "*",
    "measure/primitives": "source_limitations tabulate",
    "measure/streets": "*",
    "measure/terrain": "*",
    "measure/walkways": "*",
    "model/audits": "failure",
    "model/layer_methods": "_SPREAD METHODS _DIVISORS _OTHER_POPULATION "
    "_STREETLESS _SPARSE_STREETS _in_words published",
    "model/quotes": "covers",
    "model/revisions": "_GRIDS _MAPS REVISED explain",
    "notebook/cutting": "cut",
    "notebook/execution": "message",
    "notebook/geodata": "osm_frame towns_frame layer_frame",
    "notebook/hunt": "readable _joins ask_model keep not_found",
    "notebook/hunt_lots": "_ask _ask_about_grid _ask_to_map _ask_to_follow _record_tries",
    "read/attribution": "*",
    "read/citations": "_judge _verdict_without_figure _check_one_view _left_to_a_person",
    "read/documents": "_UNREAD_PARTS _summarise_page _summarise "
    "_summarise_pictures _read_scans _recognise! _parse!",
    "read/page_signs": "BARRIERS",
    "read/pdf": "_SCAN load!",
    "read/screening": "_unrecognised _without_signs _screen_outline _screen_json",
    "read/sheets": "damage",
    "read/un_habitat": "_GREEN MEASURES",
    "store/matrix": "_INPUTS stale _changed",
}

WITHOUT_SUBJECTS = {"gates/cell_rules", "gates/lot_rules", "notebook/geodata"}

# Strings of those places that no page shows, or shows only as COMPOSED has them.
NOT_SHOWN = {
    "(only a publication or a search result is a source)",
    *("km², ha or %", "people or %", "'clinics' or 'clinics per km²'", "%, km² or 'm² per person'"),
    "'per 100,000 people' or 'clinics per 1000 people'",
    "km, 'km per km²' or 'm per 1000 people'",
    *("everyone / population", "far / everyone", "roads / built", "characters of running text"),
    *("{and1} of", "the {text1} {text2}", "where {and1}", "{text1} {text2} envelope", "and others"),
    *("A stop counts if it is served on the feed's busiest weekday", "Switched off: ."),
    "{text1}, on average every {n2} minutes or less from 07:00 to 19:00.",
    *("convenient access to open public space", "convenient access to public transport"),
    *("share of green area", "green area per capita", "terjadi kesalahan", "tier annex"),
    *("The document prints", "OCR reads", "Page {n1} {text2}.", "sense check", "no-op check"),
    *("{text1} {own2} is added", "{text1} {own2} is removed", "{text1} {own2} changes its {list3}"),
}

# The keys of the starter's data whose values the report shows.
KEYS = {"about", "definition", "kind", "note", "reason", "rule", "text", "typology", "unit"}

# Of these, each part between commas or semicolons.
TITLE_KEYS = {"licence", "producer", "product", "variants"}

# What code puts together from parts that the search above cannot see.
COMPOSED = (
    *("{text1}?", "{n1} {text2}", "({n1}, {n2})", "({n1}, None)", "(None, {n1})"),
    *("{own1}: {text2}", "{own1}: {text2} ({own3})", "V{n1} {own2}: {text3}"),
    *("≥ {n1}", "≤ {n1}", "SDG {own1}", "SDG {own1} ({text2})", "statistical unit: {own1}"),
    *("sheet {own1}, cell {own2}", "row {n1}, column {own2}", "table row {n1}, column {own2}"),
    *("page {n1} {text2}", "sheet {own1} {text2}", "table {n1} {text2}", "the document {text1}"),
    "Page {n1} was read by OCR, which may have misread it.",
    "OCR reads {own1} ({text2}), not {text3}.",
    *("Import {own1}: {text2}", "Switched off: {list1}."),
    *(
        f"{what} {{own1}} {change}"
        for what in ("city", "indicator")
        for change in ("is added", "is removed", "changes its {own2}")
    ),
    *("the charter changes its {own1}", "the register changes its {own1}"),
    *("the grid {own1}", "{text1} where {and2}"),
    *(f"the {shapes} of {{own1}}" for shapes in get_args(Holds)),
    "A stop counts if it is served on the feed's busiest weekday.",
    "A stop counts if it is served on the feed's busiest weekday, on average every {n1} minutes or "
    "less from 07:00 to 19:00.",
    "{text1}, {n2} ({n3} to {n4}) over {n5} questions",
    "TerriScan has corrected {own1} ({text2})",
    "TerriScan has corrected {own1} ({text2}) and {own3} ({text4})",
    "{n1} of {n2} sources were consulted (only a publication or a search result is a source)",
    *("Confirmatory.", "Exploratory ({text1})."),
    *("about {n1} would resolve it", "unresolved, with no question in common"),
    *(
        f"{status} {kind} envelope"
        for status in get_args(Envelope.model_fields["status"].annotation)
        for kind in get_args(Envelope.model_fields["kind"].annotation)
    ),
)
# Single words that are stored.
TERMS = (
    *(word for kind in (Tier, Outcome, Answer, Role, PremiseResult) for word in get_args(kind)),
    *(word.replace("_", " ") for word in get_args(Try.model_fields["outcome"].annotation)),
    *get_args(Review.model_fields["verdict"].annotation),
    *get_args(Money.model_fields["status"].annotation),
    *KINDS,
    *WORLDCOVER.values(),
    *("Notes", "Justified", "Years", "Perimeter", "Outline", "Earlier", "Waiting for"),
    *("passed", "drift", "unfinished", "confirmatory", "exploratory", "country", "hunt"),
    *("periods", "products", "tiers", "perimeters"),
    *("product", "definition", "perimeter", "break in the series"),
    *("inside", "water", "land", "built surface", "area", "nothing", "stops", "features"),
    *("better", "worse", "equivalent", "more lenient", "stricter", "caught", "crashed", "silent"),
    *("resolved", "changed", "access-controlled", "indeterminate", "gone", "not checked"),
)

_PROSE = re.compile(r"[A-Za-z]{2}[.,:;)]? | \(?[A-Za-z]{2}")
_PATTERN = re.compile(r"\||\\|\(\?")


def _is_refusal(node):
    """Whether this raises an error that is printed, and never stored."""
    return isinstance(node, ast.Raise) and last_name(node.exc) not in CALLS


def _name(statement):
    target = getattr(statement, "target", None) or getattr(statement, "targets", [None])[0]
    return getattr(statement, "name", None) or getattr(target, "id", "")


def _statements(body):
    """A module's functions, methods and other statements."""
    for statement in body:
        yield from statement.body if isinstance(statement, ast.ClassDef) else [statement]


def _given_to_sinks(statement):
    for node in ast.walk(statement):
        if (isinstance(node, ast.Assign | ast.AugAssign) and _name(node) in VARIABLES) or (
            isinstance(node, ast.keyword) and node.arg in VARIABLES
        ):
            yield node.value
        elif isinstance(node, ast.Call) and last_name(node) in CALLS:
            yield from node.args
            yield from (word.value for word in node.keywords if word.arg in ("text", "reason"))


def missing_places(place: str, tree: ast.Module) -> set[str]:
    """The names that PLACES gives for a file, and that it does not have."""
    listed = {name.rstrip("!") for name in PLACES.get(place, "").split()} - {"*"}
    return listed - set(map(_name, _statements(tree.body)))


def in_code(place: str, tree: ast.Module, *, whole: bool = False) -> Iterator[str]:
    """The templates of what a module stores. A notebook is read `whole`, as one function."""
    listed = PLACES.get(place, "").split()
    for statement in [tree] if whole else _statements(tree.body):
        name, scope = _name(statement), Scope(statement)
        if f"{name}!" in listed:
            nodes = list(scope.texts(statement))
        elif name in listed or ("*" in listed and isinstance(statement, ast.FunctionDef)):
            nodes = list(scope.texts(statement, _is_refusal))
        else:
            nodes = [text for node in _given_to_sinks(statement) for text in scope.reached(node)]
        for template in scope.templates(nodes, subjects=place in WITHOUT_SUBJECTS):
            words = re.sub(r"`[^`]*`|^--.*", "", FIELD.sub("0", template))
            if _PROSE.search(words) and not _PATTERN.search(words) and template not in NOT_SHOWN:
                yield template


def in_data(data, key="") -> Iterator[str]:
    """The text that the report shows from one of the starter's YAML files."""
    if key == "labels":
        yield data["en"]
    elif key == "parameters":
        # A reason names the kind of place that is not mapped.
        for places in (data.get("kinds", ()), data.get("services", ())):
            yield from (name.replace("_", " ") for name in places)
    elif isinstance(data, dict) and key not in ("terms", "tables"):
        for name, value in data.items():
            yield from in_data(value, key if key == "variants" else name)
    elif isinstance(data, list):
        for value in data:
            yield from in_data(value, key)
    elif isinstance(data, str) and key in TITLE_KEYS:
        yield from (
            part for part in re.split("[,;] ", data) if re.search(r"(^|[ -])[a-z]{4}", part)
        )
    elif isinstance(data, str) and key == "standard":
        for part in data.split("; "):
            yield from re.findall(r"\((.{2,})\)", part) if part.startswith("SDG") else [part]
    elif isinstance(data, str) and key in KEYS:
        yield data
