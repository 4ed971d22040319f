"""Hints: the `commands` that a message advises, made to run as they are printed.

A message names a command between backticks, with the real values that it knows, each `quoted`.
It is completed only where it is shown, since a study stores messages and checks their wording.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from contextlib import suppress
from pathlib import Path

from terriscan_lib.commands.options import COMMANDS, Argument, Option, Options, declarations
from terriscan_lib.model.errors import BadInput
from terriscan_lib.store import layout

HINT = re.compile(r"`(terriscan|git|pip) ([^`\n]+)`")
_NEED_A_PRODUCER = ("source add", "cite", "table cite")
"""They take it from a file that they know, so it is not declared as required."""


def quoted(value: object) -> str:
    """A value as one word of this system's shell."""
    return subprocess.list2cmdline([str(value)]) if os.name == "nt" else shlex.quote(str(value))


def script_folders() -> list[str]:
    """Where pip puts `terriscan` for this Python: in its environment, or else for this user."""
    user = sysconfig.get_path("scripts", sysconfig.get_preferred_scheme("user"))
    own = sysconfig.get_path("scripts")
    return [own] if shutil.which("terriscan", path=own) else [own, user]


def _program() -> str:
    """How to call TerriScan from the user's shell, whose environment may not be activated."""
    if shutil.which("terriscan"):
        return "terriscan"
    return quoted(shutil.which("terriscan", path=os.pathsep.join(script_folders())) or "terriscan")


def _command_of(words: str) -> str:
    """The name of the command that these words begin with, or an empty text."""
    return next((name for name in COMMANDS if f"{words} ".startswith(f"{name} ")), "")


def _whole(words: str) -> str:
    """A command's words, with a placeholder in capitals for each required part that they lack."""
    if not (name := _command_of(words)) or "--help" in words:
        return words
    try:
        given = shlex.split(words.removeprefix(name))
    except ValueError:  # not a hint, but the text of some source
        return words
    count = next((at for at, word in enumerate(given) if word.startswith("-")), len(given))
    arguments, options = [], {}
    for parameter, declared in declarations(COMMANDS[name]):
        required = isinstance(declared, Argument) and declared.required
        required |= parameter.default is parameter.empty
        if not required or parameter.kind is parameter.VAR_KEYWORD:
            continue
        flag, capitals = f"--{parameter.name.replace('_', '-')}", parameter.name.upper()
        if isinstance(declared, Argument):
            arguments.append(declared.metavar.rstrip(".") or capitals)
        elif isinstance(declared, Option):
            options[next(iter(declared.flags), flag)] = declared.metavar or capitals
        elif isinstance(declared, Options):
            options[flag] = capitals
    options |= {"--producer": "NAME"} if name in _NEED_A_PRODUCER else {}
    lacking = [word for pair in options.items() if pair[0] not in given for word in pair]
    if arguments[count:]:
        whole = [*given[:count], *arguments[count:], *given[count:]]
        words = " ".join([name, *map(quoted, whole)])
    return " ".join([words, *lacking])


def _root(folder: Path | None) -> Path | None:
    with suppress(BadInput):
        return layout.find_root(folder)
    return None


def completed(text: str) -> str:
    """A message whose hints have all their required parts."""
    return HINT.sub(
        lambda hint: f"`{hint[1]} {_whole(hint[2])}`" if hint[1] == "terriscan" else hint[0], text
    )


def runnable(text: str, folder: Path | None = None) -> str:
    """A message whose hints are complete, and act from here on the study named by `folder`."""

    def placed(hint: re.Match[str]) -> str:
        program, words, root = hint[1], hint[2], _root(folder)
        if program == "pip":
            return f"`{quoted(sys.executable)} -m pip {words}`"
        if program == "git":
            elsewhere = root not in (None, Path.cwd().resolve())
            return f"`git -C {quoted(root)} {words}`" if elsewhere else hint[0]
        function = COMMANDS.get(_command_of(words))
        elsewhere = root not in (None, _root(None))
        if elsewhere and function and "study" in function.__annotations__:
            words = f"-C {quoted(folder)} {words}"
        return f"`{_program()} {words}`"

    return HINT.sub(placed, completed(text))
