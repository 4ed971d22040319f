"""Trying a command line on the real parser, without running it."""

import re
import shlex
from pathlib import Path

import typer
from support import surface

PARSER = typer.main.get_command(surface.app)


def fault(line, whole):
    """Why the command line would refuse these words, or None. No command is run."""
    words = shlex.split(line, comments=True)
    for word in words:
        if re.fullmatch(r"\w+\.\w+|FILE", word):
            Path(word).touch()
    command, context = PARSER, None
    try:
        while hasattr(command, "commands"):
            if context is None and words[0] == "-C":
                words = words[2:]
            if not words or words[0].startswith("-"):
                command.make_context("terriscan", words, parent=context)
                return "no command"
            if words[0] not in command.commands:
                return f"no command {words[0]}"
            context = typer.Context(command, parent=context)
            command, words = command.commands[words[0]], words[1:]
        command.make_context(command.name, list(words), parent=context)
    except typer.Exit:  # --help and --version
        return None
    except Exception as error:
        only_mentioned = not whole and type(error).__name__ == "MissingParameter"
        return None if only_mentioned else error.format_message()
    return audit_fault(words) if command.name == "audit" else None


def audit_fault(words):
    """An audit's name and parameters are known to its notebook, not to the parser."""
    if words[0] in ("all", "NAME"):
        return None
    known = surface.parameters().get(f"audits/{words[0]}", [])
    if "run_folder" not in known:
        return f"{words[0]} is not an audit"
    unknown = {words[at + 1] for at, word in enumerate(words) if word == "-p"} - set(known)
    return f"no parameter {min(unknown)}" if unknown else None
