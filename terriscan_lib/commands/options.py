'''Declaring a command: one function gives the command line, the `Study` method and the manual.

    @command("source withdraw")
    def source_withdraw(
        study: StudyFolder, source: Annotated[str, Argument("Its key.")], *, reason: Reason
    ) -> Reply:
        """Stop using a source."""

The docstring is the command's help. Each parameter has its name, type and default in the signature,
and its help in one of these:

- `Argument` or `Option`, for a positional argument or a `--flag` of the command line;
- `Options`, for a value that the command line builds from several flags;
- a plain string, for a parameter that only Python can give.

Bind a new command in `terriscan_lib.study.Study`, then refresh the table in docs/api.md with
`PYTHONPATH=tests python -m support.surface`.
'''

import inspect
import textwrap
from collections.abc import Callable, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args, get_origin

from terriscan_lib.model.errors import BadInput

Function = TypeVar("Function", bound=Callable[..., Any])
COMMANDS: dict[str, Callable[..., Any]] = {}
"""Each declared command, by the words that follow `terriscan`."""


@dataclass(frozen=True, eq=False)
class Argument:
    """A positional argument of the command line."""

    help: str
    metavar: str = ""
    """What stands for it in the usage line. By default, its name in capitals."""
    _: KW_ONLY
    typed_as: Any = None
    """The type that the command line reads, where it does not follow from the Python type."""
    must_exist: bool = False
    """Whether anything but an existing file is bad usage."""
    required: bool = False
    """Whether the command line needs it, although Python has a default."""
    hidden: bool = False


@dataclass(frozen=True, eq=False)
class Option:
    """A `--flag` of the command line. One that takes several values can be repeated."""

    help: str
    metavar: str = ""
    """What stands for its value in the help. By default, a word for its type."""
    _: KW_ONLY
    flags: tuple[str, ...] = ()
    """Its spellings, where they are not the parameter's name."""
    typed_as: Any = None
    """The type that the command line reads, where it does not follow from the Python type."""
    parse: Callable[[Any], Any] | None = None
    """Turns what was typed into the Python value. A ValueError is bad usage."""
    min: int | None = None
    max: int | None = None


@dataclass(frozen=True, eq=False)
class Options:
    """One Python parameter that `combine` builds from the options declared in its own signature."""

    help: str
    combine: Callable[..., Any]


Declaration = Argument | Option | Options | str


def declarations(function: Callable[..., Any]) -> Iterator[tuple[inspect.Parameter, Declaration]]:
    """Each declared parameter of a function, with its plain type, and its declaration."""
    for name, parameter in inspect.signature(function).parameters.items():
        if get_origin(annotation := function.__annotations__.get(name)) is Annotated:
            kind, declaration = get_args(annotation)
            yield parameter.replace(annotation=kind), declaration


def documented(function: Function) -> Function:
    """Move each parameter's help from the signature to the docstring, where `help()` shows it."""
    signature, entries = inspect.signature(function), []
    plain = dict(signature.parameters)
    for parameter, declaration in declarations(function):
        plain[parameter.name] = parameter
        text = declaration if isinstance(declaration, str) else declaration.help
        stars = "**" if parameter.kind is parameter.VAR_KEYWORD else ""
        entries.append(textwrap.indent(f"{stars}{parameter.name}: {text}", "    "))
    if "study" in plain:
        plain["study"] = plain["study"].replace(name="self", annotation=signature.empty)
    if entries:
        function.__doc__ = "\n".join([inspect.getdoc(function) or "", "", "Args:", *entries])
    function.__signature__ = signature.replace(parameters=list(plain.values()))  # type: ignore[attr-defined]
    return function


def command(name: str) -> Callable[[Function], Function]:
    """Declare a function as the command `terriscan <name>`."""

    def declare(function: Function) -> Function:
        COMMANDS[name] = documented(function)
        return function

    return declare


Names = str | Iterable[str]
"""One name or several."""
CityCode = Annotated[str, Argument("A city's code, such as BOUA.")]
IndicatorName = Annotated[str, Argument("An indicator's code or short name, such as population.")]
OnlyCities = Annotated[Names, Option("Only this city. By default, all.", "CODE")]
OnlyIndicators = Annotated[Names, Option("Only this indicator. By default, all.", "NAME")]
Reason = Annotated[str, Option("Why you do this. It is kept with the decision.")]
DryRun = Annotated[bool, Option("Only show what would change.")]


def many(value: Names) -> list[str]:
    """One name or several, as a list."""
    return [value] if isinstance(value, str) else list(value)


def existing_file(file: str | Path) -> Path:
    """The path of a file that the user named. A folder or a missing or empty file is refused."""
    path = Path(file).expanduser()
    if not path.is_file():
        raise BadInput(f"{path}: {'it is a folder' if path.is_dir() else 'there is no such file'}")
    if not path.stat().st_size:
        raise BadInput(f"{path}: the file is empty")
    return path
