"""Running git on a study's own repository, and reading the files of one version as a tree."""

import getpass
import hashlib
import os
import re
import subprocess
import threading
import time
import weakref
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import IO, NamedTuple, Protocol

from terriscan_lib.model.errors import Stopped, TerriScanError
from terriscan_lib.store.layout import CELLS

_REDIRECTS = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_COMMON_DIR",
)
_SETTINGS = (
    "core.autocrlf=false",
    "core.quotepath=false",
    "core.fsync=committed",
    "core.fsyncMethod=batch",
    "log.showSignature=false",
    "advice.pushUpdateRejected=false",  # it advises a pull, which cannot join two ledgers
)
NO_BLOB = "0" * 40
AT_ONCE = 90
FOLDERS_KEPT = 2000
FILES_KEPT, SMALL_BYTES = 10_000, 20_000
_ID = re.compile(r"[0-9a-f]{40}:?")
_ENTRY = re.compile(rb"(\d+) ([^\0]+)\0(.{20})", re.DOTALL)
Entries = dict[str, str]


class GitFailed(TerriScanError):
    """The git program refused or could not finish."""


class Stored(NamedTuple):
    """A file as git holds it. One that does not exist has the mode 000000 and the id NO_BLOB."""

    mode: str
    id: str


def blob_id(data: bytes | None) -> str:
    """The id that git would give these bytes, or NO_BLOB for a file that does not exist."""
    if data is None:
        return NO_BLOB
    return hashlib.sha1(b"blob %d\0%s" % (len(data), data), usedforsecurity=False).hexdigest()


def _close(process: "subprocess.Popen[bytes]") -> None:
    if process.returncode is None:
        process.kill()
        process.communicate()


def _reply(replies: IO[bytes], name: str, kind: bytes) -> bytes | None:
    """The next object that `git cat-file --batch` gives, or None unless it is of this kind."""
    if not (header := replies.readline().split()):
        raise GitFailed(f"git could not read {name}; run `git fsck` in the study")
    if header[-1] == b"missing":
        return None
    data = replies.read(int(header[2]) + 1)[:-1]
    return data if header[1] == kind else None


class Git:
    """The repository of the study at `root`. One that encloses the study is never touched."""

    def __init__(self, root: Path) -> None:
        self.root, self.folder = root, root / ".git"
        self._readers: dict[int, tuple[threading.Lock, subprocess.Popen[bytes]]] = {}
        self._folders: dict[str, Entries] = {}

    def _start(self, arguments: tuple[str, ...]) -> "subprocess.Popen[bytes]":
        if arguments[0] != "init" and not self.folder.exists():
            raise Stopped(
                f"{self.root} has no .git folder, where its ledger is kept. "
                "Copy or clone the whole study."
            )
        if (self.folder / "HEAD").is_file() and not (self.folder / "refs").exists():
            (self.folder / "refs").mkdir(exist_ok=True)  # it was empty, and a zip left it out
        environment = {key: value for key, value in os.environ.items() if key not in _REDIRECTS}
        environment.update(GIT_OPTIONAL_LOCKS="0", GIT_TERMINAL_PROMPT="0", LC_ALL="C")
        options = [part for setting in _SETTINGS for part in ("-c", setting)]
        place = ["--git-dir", str(self.folder), "--work-tree", str(self.root)]
        try:
            return subprocess.Popen(
                ["git", *options, *([] if arguments[0] == "init" else place), *arguments],
                cwd=self.root,
                env=environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            )
        except FileNotFoundError:
            raise GitFailed("TerriScan needs the git program, and it is not on the PATH") from None

    def run(self, *arguments: str, feed: bytes = b"", timeout: float | None = None) -> str:
        """Run a git command, and return what it prints. Raises GitFailed if it fails.

        `feed` goes to its standard input, and `timeout` is in seconds.
        """
        process = self._start(arguments)
        try:
            output, errors = process.communicate(feed, timeout)
        except subprocess.TimeoutExpired:
            process.kill()
            raise GitFailed(f"git {arguments[0]} gave no answer in {timeout:g} s") from None
        if process.returncode:
            raise GitFailed(f"git {arguments[0]} failed: {errors.decode(errors='replace').strip()}")
        return output.decode(errors="replace")

    def ask(self, *arguments: str) -> str | None:
        """What a git command prints, stripped, or None if it fails."""
        try:
            return self.run(*arguments).strip()
        except GitFailed:
            return None

    def _reader(self) -> "tuple[threading.Lock, subprocess.Popen[bytes]]":
        """The process that gives objects, with its lock. A fork of this one gets its own."""
        if (own := os.getpid()) not in self._readers:
            process = self._start(("cat-file", "--batch"))
            weakref.finalize(self, _close, process)
            self._readers.setdefault(own, (threading.Lock(), process))
        return self._readers[own]

    def blob(self, name: str) -> bytes | None:
        """A file's bytes, by blob id or as `commit:path`, or None if there is no such file."""
        return self._object(name, b"blob")

    def entries(self, name: str) -> Entries:
        """The id of each entry in a folder, which is named by its tree id or as `commit:`.

        The names of subfolders end in a slash.
        """
        if (entries := self._folders.get(name)) is None:
            if (data := self._object(name, b"tree")) is None:
                raise GitFailed(f"git could not read {name}; run `git fsck` in the study")
            entries = {
                child.decode(errors="replace") + ("/" if mode == b"40000" else ""): digest.hex()
                for mode, child, digest in _ENTRY.findall(data)
            }
            if len(self._folders) > FOLDERS_KEPT:
                self._folders = {}
            if _ID.fullmatch(name):  # never a name, such as HEAD, that can move
                self._folders[name] = entries
        return entries

    def _object(self, name: str, kind: bytes) -> bytes | None:
        return None if "\n" in name else self.objects([name], kind)[0]

    def objects(self, names: Sequence[str], kind: bytes = b"blob") -> list[bytes | None]:
        """Several objects in one exchange with git. At most AT_ONCE, so that no pipe fills."""
        lock, reader = self._reader()
        with lock:
            assert reader.stdin and reader.stdout
            try:
                reader.stdin.write("".join(f"{name}\n" for name in names).encode())
                reader.stdin.flush()
                return [_reply(reader.stdout, name, kind) for name in names]
            except BaseException:
                self.close()  # or, after an interrupt, the next read would get these replies
                raise

    def close(self) -> None:
        """Let go of the repository, as Windows requires before its folder is moved."""
        if reader := self._readers.pop(os.getpid(), None):
            _close(reader[1])

    def blobs(self, commit: str, *paths: str) -> dict[str, str]:
        """The blob id of each file at or under these paths."""
        lines = self.run("ls-tree", "-r", "-z", commit, "--", *paths).split("\0")[:-1]
        return {path: facts.split()[2] for facts, path in (line.split("\t", 1) for line in lines)}

    def changed(self, *commits: str) -> dict[str, tuple[str, str]]:
        """The old and new blob id of each file that one commit changes, or that two differ in."""
        return {path: (old.id, new.id) for path, (old, new) in self.compare(*commits).items()}

    def compare(self, *commits: str) -> dict[str, tuple[Stored, Stored]]:
        """Like `changed`, with each file's mode."""
        options = ("-r", "-z", "--root", "--no-commit-id", "--no-renames")
        parts = self.run("diff-tree", *options, *commits).split("\0")[:-1]
        pairs = zip((facts[1:].split() for facts in parts[::2]), parts[1::2], strict=True)
        return {path: (Stored(f[0], f[2]), Stored(f[1], f[3])) for f, path in pairs}

    def keep(self, data: bytes | None) -> str:
        """Store bytes in the repository, and return their blob id."""
        if data is None:
            return NO_BLOB
        return self.run("hash-object", "-w", "--stdin", feed=data).strip()

    @cached_property
    def person(self) -> str:
        """The user's name in git, or else their login."""
        try:
            return self.ask("config", "user.name") or getpass.getuser()
        except (KeyError, OSError):
            return "unnamed researcher"

    @cached_property
    def _identity(self) -> str:
        name, email = self.person, self.ask("config", "user.email") or ""
        unsafe = str.maketrans("", "", "<>\n")
        return f"{name.translate(unsafe)} <{email.translate(unsafe)}>"

    def stage(
        self,
        parent: str | None,
        files: Mapping[str, bytes | Stored | None],
        message: str,
        *,
        merging: str | None = None,
        joining: str | None = None,
    ) -> str:
        """Write a commit that no ref points to yet, and return its id.

        `files` are the changes to `parent`, where None removes a file. `merging` is a second
        parent, and the changes are then made to its files. `joining` is one that gives no files.
        """

        def data(content: bytes) -> bytes:
            return b"data %d\n%s\n" % (len(content), content)

        stamp = f"committer {self._identity} {int(time.time())} +0000"
        stream = [f"commit refs/terriscan/staged\nmark :1\n{stamp}\n".encode()]
        stream += [data(message.encode()), f"from {parent}\n".encode() if parent else b""]
        if merging:
            tree = self.run("rev-parse", f"{merging}^{{tree}}").strip()
            stream.append(f'merge {merging}\nM 040000 {tree} ""\n'.encode())
        elif joining:
            stream.append(f"merge {joining}\n".encode())
        for path, content in files.items():
            quoted = path.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
            if content is None or (isinstance(content, Stored) and content.id == NO_BLOB):
                stream.append(f'D "{quoted}"\n'.encode())
            elif isinstance(content, Stored):
                stream.append(f'M {content.mode} {content.id} "{quoted}"\n'.encode())
            else:
                stream += [f'M 100644 inline "{quoted}"\n'.encode(), data(content)]
        stream.append(b"\nget-mark :1\nreset refs/terriscan/staged\n\ndone\n")
        commit = self.run("fast-import", "--quiet", "--done", feed=b"".join(stream)).strip()
        parents = (parent, merging or joining)
        return self._signed(commit, parents, message) if self._signs else commit

    @cached_property
    def _signs(self) -> bool:
        return self.ask("config", "--type=bool", "commit.gpgSign") == "true"

    def _signed(self, commit: str, after: tuple[str | None, ...], message: str) -> str:
        """The same tree in a signed commit, since fast-import cannot sign."""
        parents = [part for parent in after if parent for part in ("-p", parent)]
        try:
            made = self.run(
                "commit-tree", "-S", *parents, f"{commit}^{{tree}}", feed=message.encode()
            )
        except GitFailed as error:
            raise GitFailed(
                f"git is set to sign commits and could not, so nothing was changed. {error}"
            ) from None
        return made.strip()


def under(paths: Sequence[str], prefix: str) -> list[str]:
    """Those of these sorted paths that are at or under `prefix`."""
    at = paths[bisect_left(paths, prefix) : bisect_right(paths, prefix)]
    # "0" is the character after "/".
    return [*at, *paths[bisect_left(paths, f"{prefix}/") : bisect_left(paths, f"{prefix}0")]]


class Tree(Protocol):
    """The files of one version of a study."""

    def read(self, path: str) -> bytes | None:
        """A file's bytes, or None if there is no such file."""
        ...

    def list(self, prefix: str) -> list[str]:
        """The files at or under a path, sorted."""
        ...


class EmptyTree:
    """The tree of a study before its first lot."""

    def read(self, path: str) -> bytes | None:
        return None

    def list(self, prefix: str) -> list[str]:
        return []


@dataclass
class CommitTree:
    """The tree of one commit."""

    git: Git
    commit: str
    _folders: dict[str, Entries] = field(default_factory=dict)
    _files: dict[str, bytes] = field(default_factory=dict)

    def _entries(self, folder: str) -> Entries:
        """A folder's entries, read once, so that looking for an open cell costs no call to git."""
        if folder not in self._folders:
            above, _, name = folder.rpartition("/")
            tree = self._entries(above).get(f"{name}/") if folder else f"{self.commit}:"
            self._folders[folder] = self.git.entries(tree) if tree else {}
        return self._folders[folder]

    def id_of(self, path: str) -> str | None:
        """Git's id of a file, or of a folder whose path ends in a slash."""
        folder = path.rstrip("/").rpartition("/")[0]
        return self._entries(folder).get(path.removeprefix(f"{folder}/"))

    def read(self, path: str) -> bytes | None:
        if (blob := self.id_of(path)) is None:
            return None
        if blob in self._files:
            return self._files[blob]
        # Whoever reads one of a city's cells is about to read the others.
        near = self._entries(path.rpartition("/")[0]).values() if path.startswith(CELLS) else ()
        wanted = [blob, *(one for one in near if one != blob and one not in self._files)][:AT_ONCE]
        found = self.git.objects(wanted)
        if len(self._files) > FILES_KEPT:
            self._files = {}
        pairs = zip(wanted, found, strict=True)
        self._files |= {one: data for one, data in pairs if data and len(data) < SMALL_BYTES}
        return found[0]

    def _walk(self, folder: str) -> Iterator[str]:
        for name in self._entries(folder):
            path = f"{folder}/{name}"
            yield from self._walk(path[:-1]) if name.endswith("/") else [path]

    def list(self, prefix: str) -> list[str]:
        return [prefix] if self.id_of(prefix) else sorted(self._walk(prefix))


@dataclass
class Overlay:
    """A tree with some files changed, such as a candidate lot. None in `changes` removes a file."""

    base: Tree
    changes: Mapping[str, bytes | None]

    def __post_init__(self) -> None:
        self._paths = sorted(self.changes)

    def read(self, path: str) -> bytes | None:
        return self.changes[path] if path in self.changes else self.base.read(path)

    def list(self, prefix: str) -> list[str]:
        paths = {*self.base.list(prefix), *under(self._paths, prefix)}
        return sorted(path for path in paths if self.changes.get(path, b"") is not None)
