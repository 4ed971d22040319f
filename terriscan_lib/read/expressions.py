"""Reading an expression over a table's columns, such as `100 * (C + D) / "Total households"`.

It is rewritten as a formula over plain names, which `model.formulas` checks and works out.
"""

import keyword
import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from terriscan_lib.model import formulas
from terriscan_lib.model.errors import BadInput
from terriscan_lib.read.notation import is_year
from terriscan_lib.read.words import tidy

_NAME = r""""[^"]+"|“[^”]+”|`[^`]+`|'[^']+'|\[[^\]=]+\]|[^-+*/×÷^(),!\[\]"]+"""
_TOKEN = re.compile(
    rf"\s*(?:(?P<sign>\*\*|[-+*/×÷^(),])|(?:(?P<table>{_NAME})!)?(?P<label>{_NAME})"
    r"(?P<where>(?:\s*\[[^\]=]+=[^\]]+\])*))"
)
_SIGNS = {"×": "*", "÷": "/", "^": "**"}
_HOW = "Use columns by letter or name, numbers, brackets and + - * /. Quote a name that has a sign."


class Operand(NamedTuple):
    """One term of an expression, as it was typed."""

    label: str
    """A column's letter or header, or a row's label."""
    table: str = ""
    """For a term of another table: T and its number, or its sheet's name."""
    where: tuple[tuple[str, str], ...] = ()
    """Its own filters, each a column and the label that the row must have."""


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1].strip() if text[:1] + text[-1:] in ('""', "“”", "``", "''", "[]") else text


def _name_for(operand: Operand, taken: dict[Operand, str]) -> str:
    """A name that a formula can have, and that a reader of the receipt will recognise."""
    words = " ".join([operand.table, operand.label, *(text for _, text in operand.where)])
    name = re.sub(r"[\W_]+", "_", unicodedata.normalize("NFKC", words)).strip("_")[:30]
    reserved = keyword.iskeyword(name) or name in (*formulas.FUNCTIONS, *formulas.CONSTANTS)
    name = name if name.isidentifier() and not reserved else f"column_{name}"
    usable = name.isidentifier() and name not in taken.values()
    return name if usable else f"column_{len(taken) + 1}_"


def parse(text: str, labels: Iterable[str] = ()) -> tuple[str, dict[str, Operand]]:
    """An expression as a formula, and the operand that each of its names stands for.

    `labels` are those of the table. One of them, typed alone, needs no quotes whatever it holds.
    Raises BadInput for anything but arithmetic.

    >>> formula, operands = parse('100 * Urban homes / T2!"Total (all)"[Sex=Both]')
    >>> formula, operands["T2_Total_all_Both"]
    ('100 * Urban_homes / T2_Total_all_Both', Operand(label='Total (all)', table='T2', where=(('Sex', 'Both'),)))
    """  # noqa: E501
    if len(text := tidy(text)) > formulas.MAX_LENGTH:
        raise BadInput(f"An expression may have {formulas.MAX_LENGTH} characters at most.")
    known = {tidy(label).casefold() for label in labels}
    if text.casefold() in known:
        name = _name_for(Operand(text), {})
        return name, {name: Operand(text)}
    names: dict[Operand, str] = {}
    parts, at = [], 0
    while at < len(text):
        if not (token := _TOKEN.match(text, at)):
            raise BadInput(f"“{text}” cannot be read from “{text[at:]}” on. {_HOW}")
        at, label = token.end(), (token["label"] or "").strip()
        bare = not (token["table"] or token["where"])
        if token["sign"]:
            parts.append(_SIGNS.get(token["sign"], token["sign"]))
        elif bare and re.fullmatch(r"[0-9]+(?:\.[0-9]+)?", label):
            if is_year(label) and label in known:
                raise BadInput(f'In “{text}”, write "{label}" in quotes to mean that column.')
            parts.append(label)
        elif bare and label in formulas.FUNCTIONS and text[at : at + 1] == "(":
            parts.append(label)
        else:
            filters = re.findall(r"\[([^\]=]+)=([^\]]+)\]", token["where"])
            where = tuple((_unquoted(column), _unquoted(wanted)) for column, wanted in filters)
            operand = Operand(_unquoted(label), _unquoted(token["table"] or ""), where)
            parts.append(names.get(operand) or names.setdefault(operand, _name_for(operand, names)))
    formula = " ".join(parts).replace("( ", "(").replace(" )", ")")
    try:
        read = formulas.names(formula)
    except ValueError:
        raise BadInput(f"“{text}” is not arithmetic. {_HOW}") from None
    if not read:
        raise BadInput(f"“{text}” names no column. {_HOW}")
    return formula, {name: operand for operand, name in names.items()}
