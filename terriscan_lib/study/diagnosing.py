"""What state a study and its environment are in."""

from terriscan_lib.exports.replies import Reply
from terriscan_lib.study.reading import Reading


class Diagnosing(Reading):
    def doctor(self) -> Reply:
        """Explain the study and its environment, with a way back from each problem."""
        from terriscan_lib.commands.doctor import diagnose

        return diagnose(self.path)
