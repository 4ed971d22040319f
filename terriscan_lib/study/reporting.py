"""The supervisor's report."""

from terriscan_lib.exports.replies import Reply
from terriscan_lib.gates import rereading
from terriscan_lib.study.reading import Reading


class Reporting(Reading):
    def report(self, *, language: str | None = None) -> Reply:
        """Write outputs/report/index.html and its pages, in "en" or "fr".

        With no language, the report keeps the one it was last written in, or else is in English.
        """
        from terriscan_lib.commands import report

        status = self.status()
        # The ledger of that very commit, even if a lot has been accepted since.
        ledger = rereading.open_ledger(self._git, status["commit"])
        done = report.report(self.path, ledger, status, language)
        return Reply(done, f"The report is {done['path']}")
