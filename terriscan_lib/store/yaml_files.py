"""Reading and writing the YAML that people edit, with errors that give the line."""

import re
from collections.abc import Hashable, Sequence
from contextlib import suppress
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import yaml
from pydantic import ValidationError

from terriscan_lib.model.errors import BadInput, explain
from terriscan_lib.model.records import Record

R = TypeVar("R", bound=Record)
MAX_BYTES = 30_000_000
MAX_DEPTH = 40
MAX_VALUES = 3_000_000
_TYPOS = {
    rb" *\t": "is indented with a tab, where YAML needs spaces",
    rb"[ -]*(\w+:)?\xc2\xa0": "has a no-break space, where YAML needs a plain one",
    rb"```": "is a Markdown fence, which must be removed",
}


class _Loader(yaml.CSafeLoader):
    """A loader without YAML 1.1's surprises.

    NO stays Norway, 0010 stays an id, 1e6 is a number, and a repeated key is an error.
    """

    yaml_implicit_resolvers: dict[Any, Any] = {}  # noqa: RUF012

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(
                        None, None, f"{key.value} is repeated", key.start_mark
                    )
                seen.add(key.value)
        return super().construct_mapping(node, deep)


for _tag, _first, _pattern in (
    ("null", ["", *"~nN"], r"|~|null|Null|NULL"),
    ("bool", "tTfF", r"true|True|TRUE|false|False|FALSE"),
    ("int", "-+0123456789", r"[-+]?(0|[1-9][0-9_]{0,30})"),
    (
        "float",
        "-+.0123456789",
        r"[-+]?(([0-9]+\.[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?|[0-9]+[eE][-+]?[0-9]+)",
    ),
    ("merge", "<", r"<<"),
):
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"({_pattern})$"), _first)


class _Size(NamedTuple):
    values: int = 1
    characters: int = 0
    depth: int = 0


def _check_size(data: bytes, name: str) -> None:
    """Refuse a file that would be too large or too deep with its aliases written out."""
    values = characters = 0
    anchors: dict[str | None, _Size] = {}
    opened: list[tuple[str | None, int, int]] = []
    deepest = [0]  # within each open collection
    for event in yaml.parse(data, Loader=_Loader):
        if isinstance(event, yaml.ScalarEvent) and not event.anchor:  # most events, kept quick
            values, characters = values + 1, characters + len(event.value)
            continue
        size = _Size()
        if isinstance(event, yaml.ScalarEvent):
            size = anchors[event.anchor] = _Size(1, len(event.value))
        elif isinstance(event, yaml.AliasEvent):
            size = anchors.get(event.anchor, size)
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, values, characters))
            deepest.append(0)
            anchors[event.anchor] = _Size(depth=MAX_DEPTH)  # an alias within itself never ends
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, first, start = opened.pop()
            size = _Size(0, 0, deepest.pop() + 1)
            anchors[anchor] = _Size(values - first, characters - start, size.depth)
        values, characters = values + size.values, characters + size.characters
        deepest[-1] = max(deepest[-1], size.depth)
        if len(opened) + size.depth > MAX_DEPTH:
            raise BadInput(f"{name}: it is nested more than {MAX_DEPTH} levels deep")
        if values > MAX_VALUES:
            raise BadInput(f"{name}: it holds more than {MAX_VALUES:,} values")
        if characters > MAX_BYTES:
            raise BadInput(f"{name}: its aliases unfold to more than {MAX_BYTES // 10**6} MB")


def _typo_hint(data: bytes, last: int) -> str:
    """A clause naming a hard-to-see typo in the three lines up to line `last`, or else ""."""
    for number, line in enumerate(data.splitlines()[:last], 1):
        for pattern, typo in _TYPOS.items():
            if number > last - 3 and re.match(pattern, line):
                return f"; line {number} {typo}"
    return ""


def load(data: bytes, name: str) -> Any:
    """The value of a YAML document. Raises BadInput, naming the file `name` and the line."""
    if len(data) > MAX_BYTES:
        raise BadInput(f"{name}: it is larger than {MAX_BYTES // 10**6} MB")
    try:
        _check_size(data, name)
        return yaml.load(data, Loader=_Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 0
        place = f"{name}, line {line}" if line else name
        raise BadInput(f"{place}: {error.problem}{_typo_hint(data, line)}") from None
    except yaml.YAMLError as error:
        if "control characters" in str(error):
            raise BadInput(f"{name}: it holds a control character; save it as plain text") from None
        raise BadInput(f"{name}: it is not UTF-8 text; save it again as UTF-8") from None
    except (ValueError, LookupError, AttributeError, OverflowError):
        raise BadInput(f"{name}: a value does not fit the !!tag before it") from None


def _line(node: Any, field: Sequence[str | int]) -> int:
    """The line of a field, or else of the nearest thing that holds it."""
    mark = node.start_mark
    for part in field:
        if isinstance(node, yaml.MappingNode):
            matches = [pair for pair in node.value if pair[0].value == str(part)]
        else:
            items = node.value if isinstance(node, yaml.SequenceNode) else ()
            matches = [(item, item) for n, item in enumerate(items) if n == part]
        if not matches:
            break
        mark, node = matches[0][0].start_mark, matches[0][1]
    return int(mark.line) + 1


def _validated(kind: type[R], fields: dict[str, Any]) -> R:
    """Validate fields, taking keywords in any letter case: `Withdraw` is read as `withdraw`."""
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        for fault in error.errors():
            choices = re.findall(r"'([^']+)'", str(fault.get("ctx", {}).get("expected", "")))
            typed = str(fault["input"]).casefold()
            meant = {choice.casefold(): choice for choice in choices}.get(typed)
            with suppress(LookupError, TypeError):  # the error's location is not in the file
                *above, last = fault["loc"] or ("",)
                holder: Any = reduce(getitem, above, fields)  # type: ignore[arg-type]
                if meant and holder[last] == fault["input"]:
                    holder[last] = meant
    return kind.model_validate(fields)


def read(kind: type[R], path: Path, name: str) -> R:
    """Read a YAML file as a record. Raises BadInput with the line of each field that is wrong."""
    with path.open("rb") as stream:
        data = stream.read(MAX_BYTES + 1)
    if not isinstance(fields := load(data, name), dict):
        problem = "is empty" if fields is None else "is not a set of `key: value` lines"
        raise BadInput(f"{name}: it {problem}{_typo_hint(data, 3)}")
    try:
        return _validated(kind, fields)
    except ValidationError as error:
        top = yaml.compose(data, _Loader)

        def where(field: Sequence[str | int]) -> str:
            line = _line(top, field)
            return f" (line {line}{_typo_hint(data, line)})"

        raise BadInput(f"{name}: {explain(error, where)}") from None


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


# Text that looks like a number to the reader above is quoted too.
_Dumper.add_implicit_resolver("tag:yaml.org,2002:float", re.compile(r"[-+.0-9][-+.0-9eE]*$"), None)


def dump(value: Any) -> bytes:
    """A value as YAML that `load` reads back unchanged, with its keys in their own order."""
    options: dict[str, Any] = {"sort_keys": False, "allow_unicode": True, "width": 100}
    text: str = yaml.dump(value, Dumper=_Dumper, default_flow_style=None, **options)
    return text.encode()
