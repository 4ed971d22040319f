"""`report`: the study as pages for a browser."""

from typing import Annotated

from terriscan_lib.commands.options import Option, command
from terriscan_lib.commands.status import status
from terriscan_lib.commands.study_folder import StudyFolder
from terriscan_lib.exports.replies import Reply
from terriscan_lib.gates import rereading


@command("report")
def report(
    study: StudyFolder,
    *,
    language: Annotated[
        str | None, Option("By default, the one last used, or else English.", "en|fr|es|pt")
    ] = None,
) -> Reply:
    """Write the report, outputs/report/index.html, which opens with no network."""
    from terriscan_lib.notebook import reports

    counts = status(study)
    # The ledger of that very commit, even if a lot has been accepted since.
    ledger = rereading.open_ledger(study._git, counts["commit"])
    written = reports.write(study.path, ledger, counts, language)
    return Reply(written, f"The report is {written['path']}")
