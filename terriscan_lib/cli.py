"""The `terriscan` command line, built with typer from the declarations in `commands`.

Results go to standard output, and progress and problems to standard error.
"""

import gc
import inspect
import io
import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime
from functools import partial
from importlib import metadata
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

import typer
from typer.core import TyperCommand, TyperGroup

from terriscan_lib.commands import doctor, hints, publishing
from terriscan_lib.commands.options import COMMANDS, Argument, Option, Options, declarations
from terriscan_lib.exports.replies import Reply
from terriscan_lib.model.errors import BadInput, Stopped, TerriScanError
from terriscan_lib.store import layout
from terriscan_lib.study import Study

Command = Callable[..., Reply]
SECTIONS = {
    "Begin": ("start", "status", "report", "lab"),
    "Bring in cities, sources and indicators": (
        "cities",
        "envelopes",
        "open_outlines",
        "sources",
        "fetching",
        "indicators",
        "importing",
        "adopt",
    ),
    "Fill the cells": ("run", "decide", "cite", "tables", "hunts", "absences"),
    "Publish": ("figure", "publishing"),
    "Mend a mistake": ("undo", "redesign"),
    "Check and maintain": ("sync", "verify", "doctor", "upgrade", "audits"),
}
"""The headings of `terriscan --help`, each with its modules of `commands`."""
GROUPS = {
    "city": "Add cities by name or from a file of boundaries, and rename or remove them.",
    "envelope": "Set a city's envelope: the outline within which it is measured.",
    "source": "Add, list or withdraw the files that values are measured from.",
    "table": "List a publication's tables, or fill an indicator for every city from one.",
    "indicator": "Define indicators of your own, and rename, remove or switch off any.",
    "absence": "Prove that a figure is not published.",
}
"""The help of each word that several commands begin with."""
_METAVARS = {bool: None, str: "TEXT", int: "INTEGER", float: "NUMBER", Path: "PATH"}
_Folder = Annotated[
    Path | None,
    typer.Option("-C", metavar="DIR", help="The study's folder. By default, the one you are in."),
]
_Check = Annotated[
    bool, typer.Option("--check", help="Recalculate the bundle in DIR, with no study.")
]
_Json = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]


def main() -> None:
    """Run the command line. A refusal is one message and exit status 1, never a traceback."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a console may lack Arabic
    gc.set_threshold(50_000)  # or a large study's records are searched for cycles again and again
    try:
        application(sys.argv[1:])(prog_name="terriscan")
    except (TerriScanError, OSError) as error:
        _tell(f"terriscan: {error}")
        if "--json" in sys.argv:
            _print_json({"error": str(error)})
        sys.exit(1)


def application(words: Iterable[str] | None = None) -> typer.Typer:
    """The typer application.

    Given the `words` that were typed, only the commands that they name get their options, since
    building them all would slow every start.
    """
    typed = None if words is None else set(words)
    app = typer.Typer(
        cls=_Group, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
    )
    app.callback(help=_help(_terriscan))(_terriscan)
    groups: dict[str, typer.Typer] = {}
    for section, name, function in _by_section():
        group, _, last = name.rpartition(" ")
        if group and group not in groups:
            groups[group] = typer.Typer(cls=_Group, no_args_is_help=True, help=GROUPS[group])
            app.add_typer(groups[group], name=group, rich_help_panel=section)
        groups.get(group, app).command(
            last,
            cls=_Command,
            help=_help(function),
            rich_help_panel=None if group else section,
        )(_callback(name, function) if typed is None or last in typed else lambda: None)
    return app


def _by_section() -> Iterator[tuple[str, str, Command]]:
    """Each command's heading, name and function, in the order of the help."""
    for section, families in SECTIONS.items():
        for family in families:
            for name, function in COMMANDS.items():
                if function.__module__.rpartition(".")[2] == family:
                    yield section, name, function


def _help(function: Callable[..., Any]) -> str:
    """A function's docstring without its parameters, with each paragraph on one line."""
    description = (inspect.getdoc(function) or "").partition("\n\nArgs:")[0]
    return "\n\n".join(" ".join(paragraph.split()) for paragraph in description.split("\n\n"))


def _print_version(asked: bool) -> None:
    if asked:
        print(f"terriscan {metadata.version('terriscan')} (study format {layout.FORMAT})")
        raise typer.Exit


def _terriscan(
    context: typer.Context,
    folder: _Folder = None,
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the release."
        ),
    ] = False,
) -> None:
    """Urban indicators that a stranger can recalculate. Begin with `terriscan start DIR`.

    A study is a matrix with one cell for each city and indicator. Every change to it is a lot:
    one numbered, checked and recorded step.

    Exit status: 0 success, 1 a check failed or the request was refused, 2 bad usage.
    """
    context.obj = folder


# Printing


def _printable(text: str) -> str:
    """The text with no control characters, so that a source cannot steer the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\N{REPLACEMENT CHARACTER}", text)


def _tell(text: str) -> None:
    print(_printable(text), file=sys.stderr, flush=True)


def _print_json(value: Any) -> None:
    print(json.dumps(value, indent=1, allow_nan=False))


# From a declaration to typer's parameters, and from their values back to Python's


def _without_type_names(parameters: list[Any]) -> list[Any]:
    """Keep typer from printing <bool> beside a flag, or <str> beside an argument, in the help."""
    for parameter in parameters:
        if parameter.param_type_name == "argument" or parameter.is_flag:
            parameter.display_type_rich = lambda ctx: ""
    return parameters


class _Command(TyperCommand):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        for parameter in self.params:
            if parameter.metavar == "KEY VALUE":  # typer has no annotation for repeated pairs
                parameter.nargs = 2

    def get_params(self, ctx: Any) -> list[Any]:
        return _without_type_names(super().get_params(ctx))


class _Group(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _without_type_names(super().get_params(ctx))

    def list_commands(self, ctx: Any) -> list[str]:
        """The commands in the order of SECTIONS, where typer would put the groups last."""
        if self.name in GROUPS:
            return list(self.commands)
        return list(dict.fromkeys(name.split()[0] for _, name, _ in _by_section()))


def _typed_as(annotation: Any) -> Any:
    """The type that the command line reads for a Python type, such as Path for `str | Path`."""
    union = get_origin(annotation) in (Union, UnionType)
    choices = get_args(annotation) if union else (annotation,)
    if several := [get_args(one)[0] for one in choices if get_origin(one) is Iterable]:
        return list[several[0]]  # type: ignore[valid-type]
    return Path if Path in choices else datetime if date in choices else choices[0]


def _keyword(name: str, annotation: Any, default: Any) -> inspect.Parameter:
    kind = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(name, kind, annotation=annotation, default=default)


def _parameter(parameter: inspect.Parameter, declared: Argument | Option) -> inspect.Parameter:
    """One parameter as typer wants it."""
    kind = declared.typed_as or _typed_as(parameter.annotation)
    repeats, pairs = get_origin(kind) is list, parameter.kind is parameter.VAR_KEYWORD
    default = None if pairs or parameter.default == () else parameter.default
    if isinstance(declared, Argument):
        default = parameter.empty if declared.required else default
        info = typer.Argument(
            help=declared.help,
            metavar=declared.metavar or parameter.name.upper(),
            exists=declared.must_exist,
            dir_okay=not declared.must_exist,
            hidden=declared.hidden,
            show_default=False,
        )
    else:
        flag = f"--{parameter.name.replace('_', '-')}"
        info = typer.Option(
            *declared.flags or [f"{flag}/--no-{flag[2:]}" if default is True else flag],
            help=f"{declared.help} It may be repeated." if repeats else declared.help,
            metavar=declared.metavar or _METAVARS[get_args(kind)[0] if repeats else kind],
            min=declared.min,
            max=declared.max,
            formats=["%Y-%m-%d"],
            parser=tuple if pairs else None,
            show_default=bool(default),
        )
    return _keyword(parameter.name, Annotated[kind | None, info], default)


def _parameters(function: Callable[..., Any]) -> Iterator[inspect.Parameter]:
    """The arguments and options that a function declares, as typer wants them."""
    for parameter, declared in declarations(function):
        if isinstance(declared, Options):
            yield from _parameters(declared.combine)
        elif not isinstance(declared, str):
            yield _parameter(parameter, declared)


def _values(function: Callable[..., Any], typed: dict[str, Any]) -> dict[str, Any]:
    """The function's arguments, from what was typed. What was left out keeps its default."""
    values = {}
    for parameter, declared in declarations(function):
        value = typed.get(parameter.name)
        if isinstance(declared, Options):
            value = declared.combine(**_values(declared.combine, typed))
        elif isinstance(declared, Option) and declared.parse and value is not None:
            try:
                value = declared.parse(value)
            except ValueError as error:
                raise typer.BadParameter(str(error), param_hint=f"--{parameter.name}") from None
        if value not in (None, [], ()):
            values[parameter.name] = value
    return values


def _callback(name: str, function: Command) -> Callable[..., None]:
    """The function that typer calls for a command. It adds -C, --json and the exit status."""

    def callback(context: typer.Context, as_json: bool, **typed: Any) -> None:
        folder = typed.get("study") or context.find_root().obj
        request = _Request(function, typed, _values(function, typed), folder, as_json)
        try:
            reply = _AT_THE_TERMINAL.get(name, _Request.call)(request)
        except TerriScanError as error:
            raise TerriScanError(request.worded(error)) from None
        if as_json:
            _print_json(reply)
        else:
            print(_printable(request.worded(reply)))
        raise typer.Exit(0 if reply.ok else 1)

    parameters = list(_parameters(function))
    if name == "bundle":
        parameters += [_keyword("check", _Check, False), *_parameters(publishing.check_bundle)]
    if "study" in function.__annotations__:
        parameters.append(_keyword("study", _Folder, None))
    parameters.append(_keyword("as_json", _Json, False))
    parameters.append(_keyword("context", typer.Context, inspect.Parameter.empty))
    callback.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    callback.__annotations__ = {one.name: one.annotation for one in parameters}
    return callback


@dataclass
class _Request:
    """One command as it was typed, and the Python arguments that follow from it."""

    function: Command
    typed: dict[str, Any]
    values: dict[str, Any]
    folder: Path | None
    as_json: bool

    def worded(self, message: object) -> str:
        """A message, with hints that run from where the user stands."""
        return hints.runnable(str(message), self.folder)

    def tell(self, text: str) -> None:
        _tell(self.worded(text))

    def open(self) -> Study:
        study = Study(self.folder, progress=self.tell)
        study._check_format()
        return study

    def call(self, **more: Any) -> Reply:
        study = [self.open()] if "study" in self.typed else []
        return self.function(*study, **self.values | more)


# The few commands to which the terminal adds something


def _create(request: _Request) -> Reply:
    """`start` and `init` make their folder under -C."""
    request.folder = (request.folder or Path()) / request.values["path"]
    return request.call(path=request.folder, progress=request.tell)


def _doctor(request: _Request) -> Reply:
    """`doctor` also serves outside any study, and in a study of an unknown format."""
    try:
        root = layout.find_root(request.folder)
    except BadInput:
        if request.folder or os.environ.get("TERRISCAN_STUDY"):
            raise
        root = None
    return doctor.diagnose(root)


def _go(request: _Request) -> Reply:
    """`go` asks a person, and is refused where there is no terminal."""

    def confirm(plan: str) -> bool:
        _tell(plan)
        if not sys.stdin.isatty():
            raise Stopped("A GO is given by a person at a terminal, or by the workbench's button.")
        return typer.confirm("Give this GO?", err=True)

    return request.call(confirm=confirm)


def _trust(request: _Request) -> Reply:
    """`trust` asks first, if someone is at the terminal."""

    def confirm(listing: str) -> bool:
        _tell(listing)
        return typer.confirm("Have you read them, and may they run?", err=True)

    return request.call(confirm=confirm if sys.stdin.isatty() else None)


def _bundle(request: _Request) -> Reply:
    """`bundle` asks first, if someone is watching. With --check it is `Study.check_bundle`."""
    run_notebooks = request.typed["run_notebooks"]
    if request.typed["check"]:
        return Study.check_bundle(request.values["target"], run_notebooks=run_notebooks)
    if run_notebooks:
        raise typer.BadParameter("--run-notebooks goes with --check")
    watched = sys.stdin.isatty() and sys.stderr.isatty() and not request.as_json
    confirm = partial(typer.confirm, "Publish these?", err=True)
    return request.call(confirm=confirm if watched else None)


def _undo(request: _Request) -> Reply:
    """`undo` shows what would change and asks first, if someone is watching."""

    def confirm(effect: str) -> bool:
        _tell(effect)
        return typer.confirm("Undo it?", err=True)

    watched = sys.stdin.isatty() and sys.stderr.isatty() and not request.as_json
    return request.call(confirm=confirm if watched else None)


def _audit(request: _Request) -> Reply:
    """`audit` turns each `-p KEY VALUE` into a keyword argument."""
    study, values = request.open(), dict(request.values)
    name, parameters = values.pop("name"), dict(values.pop("parameters", ()))
    if taken := values.keys() & parameters.keys():
        raise typer.BadParameter(f"use --{min(taken)}", param_hint=f"-p {min(taken)}")
    return study.audit(name, **values, **parameters)


def _figure(request: _Request) -> Reply:
    """`figure` prints what it drew, where Python is given the figure itself."""
    return request.open().figure(**request.values).reply


_AT_THE_TERMINAL: dict[str, Callable[[_Request], Reply]] = {
    "start": _create,
    "init": _create,
    "doctor": _doctor,
    "go": _go,
    "trust": _trust,
    "undo": _undo,
    "bundle": _bundle,
    "figure": _figure,
    "audit": _audit,
}
