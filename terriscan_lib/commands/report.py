"""`report`: the study as pages for a browser."""

from pathlib import Path
from typing import Annotated

from terriscan_lib.commands.options import Option, command
from terriscan_lib.commands.status import status
from terriscan_lib.commands.study_folder import StudyFolder
from terriscan_lib.exports import versions
from terriscan_lib.exports.replies import Reply
from terriscan_lib.gates import rereading
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.records import Record, Text
from terriscan_lib.store import drafts, history, layout, yaml_files

FRONT_PAGE = "data/report.yaml"


class FrontPage(Record):
    """data/report.yaml, which a study need not have: how its report opens."""

    title: Text | None = None
    author: Text | None = None
    indicators: tuple[Text, ...] = ()


def _front_page(root: Path, typed: dict[str, str]) -> FrontPage:
    """The study's front page, with whatever was typed in place of what it had."""
    kept = drafts.read(FrontPage, root, FRONT_PAGE) if (root / FRONT_PAGE).exists() else FrontPage()
    return FrontPage.checked(kept.plain() | typed, FRONT_PAGE)


@command("report")
def report(
    study: StudyFolder,
    *,
    language: Annotated[
        str | None, Option("By default, the one last used, or else English.", "en|fr|es|pt")
    ] = None,
    title: Annotated[str, Option("The study's title, which is kept from then on.")] = "",
    author: Annotated[str, Option("Its author, kept in the same way.")] = "",
    since: Annotated[str, Option("Also show what changed since this tag or lot.", "TAG")] = "",
    at: Annotated[str, Option("Show the study as it was at this tag or lot.", "TAG")] = "",
) -> Reply:
    """Write the report, outputs/report/index.html, which opens with no network."""
    from terriscan_lib.exports.site.pages import Edition
    from terriscan_lib.notebook import reports

    git = study._git
    shown = StudyFolder(study.path, at=versions.resolve(git, at)) if at else study
    earlier = since and versions.Version(rereading.open_ledger(git, versions.resolve(git, since)))
    typed = {key: text for key, text in {"title": title, "author": author}.items() if text.strip()}
    front, latest = _front_page(study.path, typed), history.open_ledger(git)
    stopped = status(shown)["stopped"]
    commit, matrix = shown._current()
    journal = matrix.ledger.journal
    try:
        leading = [latest.registry.find(name, off_too=True).code for name in front.indicators]
    except BadInput as error:
        raise BadInput(f"{FRONT_PAGE}: {error}") from None
    edition = Edition(
        title=front.title or study.path.name,
        author=front.author or journal[0].by,
        commit=commit,
        tags=tuple(name for name, tagged in versions.tags(git).items() if tagged == commit),
        later=max(len(latest.journal) - len(journal), 0),
        stopped=stopped,
        leading=tuple(dict.fromkeys(leading)),
    )
    compared = (since, earlier) if earlier else None
    written = reports.write(study.path, matrix.ledger, edition, language, compared)
    if typed:
        layout.write_atomically(study.path / FRONT_PAGE, yaml_files.dump(front.plain()))
    lines = [f"The report is {written['path']}"]
    if edition.later:
        lines.append("It shows an earlier version, until `terriscan report` is run again.")
    if not front.title:
        lines.append(f"It is titled “{edition.title}”. --title and --author change its heading.")
    return Reply(written, lines)
