"""The git remote of a study: what it holds, and sending it commits and tags. Nothing is forced."""

from dataclasses import dataclass, field

from terriscan_lib.model.errors import Stopped
from terriscan_lib.store.git import Git

ANSWER_S = 120
TAGS = "refs/tags/"


def name(git: Git) -> str | None:
    """The remote that a study is pushed to: origin, or else its first, if it has any."""
    names = git.run("remote").split()
    return "origin" if "origin" in names else next(iter(names), None)


@dataclass
class Remote:
    """One remote, and its branch of the same name as this copy's."""

    git: Git
    name: str
    tip: str | None = None
    """Its branch's commit at the last `fetch`, if it has that branch."""
    _tags: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not (branch := self.git.ask("symbolic-ref", "--quiet", "HEAD")):
            raise Stopped("git is on no branch. Go back to one, as with `git switch main`.")
        self._branch = branch
        self._tracking = f"refs/remotes/{self.name}/{branch.removeprefix('refs/heads/')}"

    def _fetch(self, *refs: str) -> None:
        options = ("--quiet", "--no-tags", "--no-auto-gc", "--no-recurse-submodules")
        self.git.run("fetch", *options, "--", self.name, *refs)

    def fetch(self) -> None:
        """Bring its commits into this repository. No branch or file of this copy changes."""
        asked = ("--refs", "--", self.name, self._branch, f"{TAGS}*")
        held = _refs(self.git.run("ls-remote", *asked, timeout=ANSWER_S))
        self._tags = {ref: commit for ref, commit in held.items() if ref.startswith(TAGS)}
        self.tip = None
        if self._branch in held:
            self._fetch(f"+{self._branch}:{self._tracking}")
            self.tip = self.git.run("rev-parse", self._tracking).strip()

    def push(self) -> None:
        """Send this copy's branch. Raises GitFailed if the remote has moved on, or refuses."""
        if self.git.run("rev-parse", "HEAD").strip() != self.tip:
            self.git.run("push", "--quiet", "--", self.name, f"HEAD:{self._branch}")

    def exchange_tags(self) -> tuple[list[str], list[str]]:
        """Give each side the tags that it lacks. Returns those sent, and those that differ."""
        listing = ("for-each-ref", "--format=%(objectname) %(refname)")
        own = _refs(self.git.run(*listing, TAGS))
        if wanted := [ref for ref in self._tags if ref not in own]:
            self._fetch(*(f"{ref}:{ref}" for ref in wanted))
        # A tag on another branch would take that branch's commits with it.
        of_study = _refs(self.git.run(*listing, "--merged=HEAD", TAGS))
        if sent := [ref for ref in of_study if ref not in self._tags]:
            self.git.run("push", "--quiet", "--", self.name, *sent)
        differing = [ref for ref in own if self._tags.get(ref, own[ref]) != own[ref]]
        return [r.removeprefix(TAGS) for r in sent], [r.removeprefix(TAGS) for r in differing]


def _refs(listing: str) -> dict[str, str]:
    return {ref: commit for commit, ref in map(str.split, listing.splitlines())}
