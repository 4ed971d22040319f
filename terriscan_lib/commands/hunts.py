"""`hunt` and `go`: searching documents and the web for figures, and allowing a live search.

A GO is a person's permission to reach the web or a model, within a plan, a budget and an expiry.
"""

from collections.abc import Callable, Mapping
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Annotated, Any

from terriscan_lib.agents.keys import variable_of
from terriscan_lib.commands import sources
from terriscan_lib.commands.options import (
    Argument,
    OnlyCities,
    OnlyIndicators,
    Option,
    command,
    existing_file,
    many,
)
from terriscan_lib.commands.study_folder import StudyFolder
from terriscan_lib.exports.replies import Reply, listed
from terriscan_lib.model.briefs import HuntBrief, HuntResult
from terriscan_lib.model.calls import Budget
from terriscan_lib.model.decisions import Permission
from terriscan_lib.model.errors import BadInput, Stopped
from terriscan_lib.model.fiches import Go, Settings
from terriscan_lib.model.journal import LotRecord
from terriscan_lib.model.orders import Charter, Targets, pairs
from terriscan_lib.model.sources import Source
from terriscan_lib.store import drafts, private
from terriscan_lib.store.matrix import Matrix

ROTATIONS = ("office", "group")
_HIDDEN_ON_WINDOWS = ("thumbs.db", "desktop.ini")


@command("hunt")
def hunt(
    study: StudyFolder,
    folder: Annotated[
        str | Path | None, Argument("Documents to search. By default, the study's own.")
    ] = None,
    *,
    producer: Annotated[str, Option("Who published the folder's documents.")] = "",
    country: Annotated[str | None, Option("The country that they are about.", "ISO2")] = None,
    city: OnlyCities = (),
    indicator: OnlyIndicators = (),
    year: Annotated[int | None, Option("Only figures for this year.", "YEAR")] = None,
    web: Annotated[bool, Option("Search the producers' sites and portals. It needs a GO.")] = False,
    model: Annotated[
        bool, Option("Let the model of data/settings.yaml read too. New requests need a GO.")
    ] = False,
    second_pass: Annotated[bool, Option("Try, on the web, to prove an absence wrong.")] = False,
    daily: Annotated[
        str,
        Option(
            "Search today's share of the web: by statistics office, or by group.", "office|group"
        ),
    ] = "",
) -> Reply:
    """Search documents or the web for figures, and put the candidates in the inbox.

    A GO, which `terriscan go` gives, is your permission to reach the web or a model.
    """
    from terriscan_lib.notebook import hunt_lots

    matrix, web = study._matrix, web or second_pass or bool(daily)
    cities, codes = hunt_lots.selection(matrix, many(city), many(indicator))
    if daily and cities:
        cities, codes = rotation(matrix, daily, datetime.now(UTC).date())
    cells = hunt_lots.targets(matrix, cities, codes)
    # Documents cost nothing to search again, for the years that filled cells lack.
    filled = {} if web else hunt_lots.filled(matrix, cities, codes)
    if not (cells or filled):
        return Reply({"lot": None, "questions": []}, "None of these cells is left to hunt.")

    fields: dict[str, Any] = {"year": year, "model": model and bool(cells), "filled": filled}
    documents: dict[Source, bytes] = {}
    skipped: list[str] = []
    if folder is not None:
        stated = {"producer": producer, "country": country}
        documents, skipped, unopened = _read_folder(study, folder, stated)
        fields["documents"] = list(documents)
        about = {source.country for source in documents} if country else None
        near = [city for city in cells if not about or matrix.cities[city].country in about]
        fields["unopened"] = dict.fromkeys(unopened if second_pass or not web else (), near)
    elif second_pass or not web:
        lacking = hunt_lots.documents(matrix.ledger, study.path)[1]
        skipped = [f"{one.file}: it is kept outside git, and this copy lacks it" for one in lacking]
    go_key, fields["go"] = _covering_go(study, cells, web=web, model=fields["model"], daily=daily)
    brief = hunt_lots.brief(matrix, study.path, cells, **fields)
    if daily == "office":
        offices = [one for one in brief.producers.producers if one.kind == "statistics"]
        brief = brief.replace(producers=brief.producers.replace(producers=offices))
    if not (web or brief.documents):
        raise BadInput(
            "This copy of the study has no document; name a folder of them, or use --web"
        )

    notebook = "absence_pass" if second_pass else "web_hunt" if web else "document_sweep"
    read = [source.file for source in brief.documents]
    if notebook == "web_hunt":
        read = []
        skipped += [f"{source.file}: a web hunt reads no folder" for source in documents]
    files = {source.sha256: data for source, data in documents.items()}
    record, result = hunt_lots.run(study._writer(), notebook, brief, files, go_key)
    return _hunt_reply(study, record, result, read, skipped)


def _hunt_reply(
    study: StudyFolder, record: LotRecord, result: HuntResult, read: list[str], skipped: list[str]
) -> Reply:
    asked = [one.id for one in study._ledger.open_questions if record.lot in one.waiting]
    flags = dict.fromkeys(fiche.text for fiche in result.fiches if fiche.kind == "FLAG")
    data = {
        "lot": record.lot,
        "outcome": record.outcome,
        "questions": asked,
        "read": read,
        "not_searched": [*skipped, *flags],
        "notes": list(result.notes),
    }
    lines = [
        f"Lot {record.lot} {record.outcome}. New questions in `terriscan inbox`: {len(asked)}.",
        *record.reasons,
        *listed("Read (a file enters git only once it is cited or consulted):", read, len(read)),
        *listed("Not searched:", [*skipped, *flags], len(skipped) + 20),
        *listed("Notes:", result.notes),
    ]
    return Reply(data, lines, ok=record.outcome == "accepted")


def rotation(matrix: Matrix, kind: str, day: date) -> tuple[list[str], list[str]]:
    """The cities and indicators of a day's hunt: one country's cities, or one group's indicators.

    It follows from the date alone, so that cron needs no state.
    """
    from terriscan_lib.notebook import hunt_lots

    if kind not in ROTATIONS:
        raise BadInput(f"A daily hunt goes by {' or '.join(ROTATIONS)}, not by {kind}")
    cities, codes = hunt_lots.selection(matrix, (), ())
    if kind == "office":
        keys = {city: matrix.cities[city].country for city in cities}
    else:
        keys = {code: matrix.indicators[code].group for code in codes}
    turns = sorted(set(keys.values()))
    chosen = [name for name, key in keys.items() if key == turns[day.toordinal() % len(turns)]]
    return (chosen, codes) if kind == "office" else (cities, chosen)


def _read_folder(
    study: StudyFolder, folder: str | Path, stated: Mapping[str, Any]
) -> tuple[dict[Source, bytes], list[str], list[str]]:
    """A folder's documents as the study would hold them, and why other files are skipped.

    Last come the names of the files that could not be opened.
    """
    path, ledger = Path(folder).expanduser(), study._ledger
    files, hidden = _visible_files(path) if path.is_dir() else ([existing_file(path)], [])
    documents, skipped, unopened = {}, [], []
    for file in files:
        try:
            source, data = sources.document(study.path, ledger, file, stated)
        except BadInput as error:
            skipped.append(str(error))
            # With no producer, a new file is refused before it is opened.
            unopened += [file] if stated["producer"] else []
        except OSError as error:
            skipped.append(f"{file}: {error.strerror}")
            unopened.append(file)
        else:
            documents[private.as_held(ledger, source)] = data
    if not documents:
        raise BadInput(skipped[0] if skipped else f"{path} holds no document")
    skipped += [f"{entry}: it is hidden or temporary" for entry in hidden]
    return documents, skipped, [file.name.encode(errors="replace").decode() for file in unopened]


def _visible_files(folder: Path) -> tuple[list[Path], list[Path]]:
    """The files under a folder, and the hidden or temporary entries that are passed over."""
    files: list[Path] = []
    hidden: list[Path] = []
    try:
        entries = sorted(folder.iterdir())
    except PermissionError:
        return [folder], []  # it is listed as skipped, like any file that cannot be read
    for entry in entries:
        if entry.name.startswith((".", "~")) or entry.name.lower() in _HIDDEN_ON_WINDOWS:
            hidden.append(entry)
        elif entry.is_dir() and not entry.is_symlink():
            files_below, hidden_below = _visible_files(entry)
            files += files_below
            hidden += hidden_below
        else:
            files.append(entry)
    return files, hidden


def _covering_go(
    study: StudyFolder, cells: Targets, *, web: bool, model: bool, daily: str
) -> tuple[str, Go | None]:
    """The work key that uses up a GO for this hunt, and that GO narrowed to what is asked.

    The web is refused without one. A model can still give its stored replies.
    """
    from terriscan_lib.lots import decisions

    if not (web or model):
        return "", None
    for key, given in decisions.usable_gos(study._ledger, study.path, daily=daily):
        inside = all(c in given.cities and code in given.indicators for c, code in pairs(cells))
        if inside and (given.web or not web) and (given.model or not model):
            return key, given.replace(web=web, model=model)
    if not web:
        study._progress("No GO covers this hunt, so only the model's stored replies are used.")
        return "", None
    flags = "--web" + (" --model" if model else "") + (" --standing" if daily else "")
    raise Stopped(
        "A live hunt needs a GO that covers it, is unused, has not expired, and was given under "
        f"today's settings and producers. Give one with `terriscan go {flags}`."
    )


@command("go")
def go(
    study: StudyFolder,
    *,
    confirm: Annotated[Callable[[str], bool], "Is shown the plan, and returns a person's answer."],
    web: Annotated[bool, Option("Allow the producers' sites, portals and search.")] = False,
    model: Annotated[bool, Option("Allow the models of data/settings.yaml.")] = False,
    city: OnlyCities = (),
    indicator: OnlyIndicators = (),
    pages: Annotated[int, Option("The most pages that a hunt may fetch.")] = 200,
    calls: Annotated[int, Option("The most requests to the models.")] = 200,
    tokens: Annotated[int | None, Option("The most tokens that the models may use.")] = None,
    cost: Annotated[
        float | None, Option("The most that they may cost, at the prices in data/settings.yaml.")
    ] = None,
    hours: Annotated[float, Option("How many hours the GO holds.")] = 24,
    standing: Annotated[bool, Option("Allow every daily hunt, and not only one hunt.")] = False,
    night: Annotated[
        bool, Option("Allow an unattended run by every model, until no authorised work remains.")
    ] = False,
) -> Reply:
    """Give a GO: allow a live hunt or a night's work, within a budget and an expiry.

    The plan is shown first, and a person must agree to it.
    """
    from terriscan_lib.lots import decisions
    from terriscan_lib.notebook import hunt_lots

    matrix = study._matrix
    cities, codes = hunt_lots.selection(matrix, many(city), many(indicator))
    budget = Budget.checked({"calls": calls, "tokens": tokens, "cost": cost}, "The budget")
    if not (web or model or night):
        raise BadInput("Say what the GO allows: --web, --model or --night")
    if night and standing:
        raise BadInput("A standing GO is for the daily hunts; a night takes a GO of its own")
    if not 0 < hours <= 24 * 366:
        raise BadInput("A GO lasts more than 0 hours, and a year at most")
    models = drafts.read(Settings, study.path, drafts.SETTINGS).models
    if model and not models:
        raise BadInput(f"{drafts.SETTINGS} names no model")
    brief = hunt_lots.brief(matrix, study.path, dict.fromkeys(cities, tuple(codes)))
    fields = {
        "web": web,
        "model": model or (night and "hunter" in models),
        "cities": cities,
        "indicators": codes,
        "pages": pages,
        "budget": budget,
        "expires": (datetime.now(UTC) + timedelta(hours=hours)).isoformat(timespec="seconds"),
        "standing": standing,
        "night": night,
        "setup": decisions.go_setup(matrix.ledger, brief.settings),
    }
    terms = Go.checked(fields, "The GO")
    plan = _plan(terms, brief, matrix.ledger.charter)
    if not confirm("\n".join(plan)):
        return Reply({"go": None, "plan": plan}, "No GO was given.", ok=False)
    writer = study._writer()
    with writer.turn():
        summary = "Give a GO for a night's work" if night else "Give a GO for live hunts"
        grants = Permission.night(terms) if night else []
        candidate = decisions.begin(writer, "go", summary, context=plan, go=terms, grants=grants)
        name = decisions.apply(writer, candidate).lot
    return Reply({"go": name, "plan": plan}, f"GO {name} holds until {terms.expires}.")


def _plan(terms: Go, brief: HuntBrief, charter: Charter) -> list[str]:
    """What a GO allows, in the words that its giver is shown."""
    runs = "each daily hunt" if terms.standing else "one hunt"
    lines = [
        f"Allow {runs} for {len(terms.indicators)} indicators in {', '.join(terms.cities)}, "
        f"until {terms.expires}."
    ]
    if terms.web:
        services = (brief.settings.searxng, brief.settings.wayback)
        sites = [*(one.home for one in brief.producers.producers), *filter(None, services)]
        lines.append(f"Up to {terms.pages} pages, starting from: {', '.join(sites)}.")
    models = brief.settings.models if terms.model or terms.night else {}
    if terms.night:
        lines.append("Then run all authorised work for the study, with nobody there.")
    if terms.night and "arbiter" in models:
        delegated = ", ".join(charter.arbiter_decides) or "none"
        lines.append(
            f"The arbiter may draft orders on these cities. Questions it may answer: {delegated}."
        )
    for role, model in models.items():
        if terms.budget.cost is not None and model.input_price is None:
            raise BadInput(f"A limit on cost needs the {role}'s prices in {drafts.SETTINGS}")
        key = f", with the key in {name}" if (name := variable_of(model)) else ""
        lines.append(
            f"The {role}'s text goes to {model.model} at {model.base_url or model.provider}{key}."
        )
    if models:
        limits = (f"{name} {limit:g}" for name, limit in terms.budget if limit is not None)
        lines.append(f"Models may use at most: {', '.join(limits)}.")
    return lines
