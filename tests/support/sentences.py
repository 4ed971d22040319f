"""The English sentences that a piece of Python can make, as templates for the catalogues.

`languages.recognition` describes the templates' fields. A field's kind follows from the
expression that fills it.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import product

JOINS = {", ": "list", "; ": "list", " and ": "and", " or ": "or"}
COUNTING = {"len", "sum", "number", "count", "more", "page"}
# Expressions that end in one of these give a name, a code or a quotation.
OWN = set(
    """by caption city code column expression file formula header host id indicator key label lot
    method name path place printed url validator""".split()  # noqa: SIM905
)
# These hold what a person or a model said.
SAID = {
    *("reason", "ruling.reason", "brief.reason", "filing.summary", "proposal.note"),
    *("added.text", "report.text", "order.premise.text"),
}
# These give a source's title, whose parts may be the catalogue's.
TITLES = {"title"}
_VERB = re.compile("(is|was|has|does|must|holds|leaves|loses|repeats) ")


class Field(str):
    """The kind of a field, among the literal parts of a sentence."""


def is_text(node):
    if isinstance(node, ast.IfExp):
        return is_text(node.body) and is_text(node.orelse)
    if isinstance(node, ast.BinOp):
        return isinstance(node.op, ast.Add) and (is_text(node.left) or is_text(node.right))
    return isinstance(node, ast.JoinedStr) or isinstance(getattr(node, "value", 0), str)


def last_name(node):
    if isinstance(node, ast.Subscript):
        key = getattr(node.slice, "value", None)
        return key if isinstance(key, str) else last_name(node.value)
    if isinstance(node, ast.Call):
        return last_name(node.func)
    return getattr(node, "attr", None) or getattr(node, "id", "")


class Scope:
    """A function or a notebook, with the variables that are set only once."""

    def __init__(self, statement):
        self.statement, self.inlined = statement, set()

    @cached_property
    def values(self):
        values = defaultdict(list)
        nodes = list(ast.walk(self.statement))
        for node in nodes:
            if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
                values[node.targets[0].id].append(node.value)
        stores = [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
        return {name: held[0] for name, held in values.items() if stores.count(name) == 1}

    def _value(self, node):
        """What a variable stands for. A constant stays a field, since it is a phrase itself."""
        local = isinstance(node, ast.Name) and not node.id.isupper()
        return self.values.get(node.id, node) if local else node

    def _field(self, node):
        value, name = self._value(node), last_name(node)
        if name in OWN or ast.unparse(node) in SAID:
            return Field("own")
        for branch in (value.body, value.orelse) if isinstance(value, ast.IfExp) else (value,):
            if isinstance(branch, ast.Call) and last_name(branch) == "join":
                return Field(JOINS.get(getattr(branch.func.value, "value", None), "text"))
        counts = name in COUNTING or isinstance(node, ast.BinOp)
        return Field("n" if counts else "list" if name in TITLES else "text")

    def variants(self, node):
        """Each sequence of literal parts and fields that an expression can give."""
        if isinstance(node, ast.FormattedValue):
            if node.conversion != -1:
                return [[Field("own")]]
            return [[Field("n")]] if node.format_spec else self.variants(node.value)
        if not is_text(value := self._value(node)):
            return [[self._field(node)]]
        if value is not node:
            self.inlined.add(node)
        if isinstance(value, ast.Constant):
            return [_named_fields(value.value)]
        if isinstance(value, ast.IfExp):
            return self.variants(value.body) + self.variants(value.orelse)
        parts = value.values if isinstance(value, ast.JoinedStr) else [value.left, value.right]
        return [[p for one in each for p in one] for each in product(*map(self.variants, parts))]

    def texts(self, node, skipped=lambda node: False):
        """The outermost text expressions under a node, and then those inside their fields."""
        if skipped(node) or (isinstance(node, ast.Expr) and is_text(node.value)):
            return
        if isinstance(node, ast.expr) and is_text(node):
            yield node
            yield from self._within(node, skipped)
        else:
            for child in ast.iter_child_nodes(node):
                yield from self.texts(child, skipped)

    def _within(self, node, skipped):
        if isinstance(node, ast.FormattedValue):
            yield from self._within(node.value, skipped)
        elif not is_text(node):
            yield from self.texts(node, skipped)
        else:
            for child in ast.iter_child_nodes(node):
                if child is not getattr(node, "test", None):
                    yield from self._within(child, skipped)

    def _is_only_a_part(self, value):
        """Whether this is a variable's value that is used only inside longer sentences."""
        names = {name.id for name in self.inlined if self.values[name.id] is value}
        nodes = ast.walk(self.statement) if names else ()
        uses = (n for n in nodes if getattr(n, "id", "") in names and isinstance(n.ctx, ast.Load))
        return bool(names) and all(use in self.inlined for use in uses)

    def reached(self, node):
        """The text expressions under a node, and under the variables that it reads."""
        yield from self.texts(node)
        for name in ast.walk(node):
            if (value := self._value(name)) is not name and last_name(value) in ("", "join"):
                yield from self.texts(value)

    def templates(self, nodes, *, subjects=False) -> Iterator[str]:
        """The templates of these text expressions, but not of one that is part of another.

        With `subjects`, one that opens with a verb is given the code that is put before it.
        """
        made = [(node, self.variants(node)) for node in nodes]
        for node, variants in made:
            if not self._is_only_a_part(node):
                for parts in variants:
                    verb = subjects and parts and _VERB.match(parts[0])
                    yield _template([Field("own"), " ", *parts] if verb else parts)


def _named_fields(text):
    """The parts of a string that `str.format` will fill, as in "above {threshold:g}"."""
    parts = re.split(r"\{[a-z_]+(:[^}]+)?\}", text)
    return [Field("n" if part else "text") if n % 2 else part for n, part in enumerate(parts)]


def _template(parts):
    """The parts as one message, with its fields numbered. A clause loses its leading "; "."""
    text, fields = "", 0
    if parts and not isinstance(parts[0], Field) and parts[0].startswith(", "):
        parts = [Field("text"), *parts]
    for part in parts:
        if isinstance(part, Field):
            fields += 1
            quoted = text.count("“") > text.count("”") or text.count("`") % 2
            part = f"{{{'own' if quoted else part}{fields}}}"
        text += part
    return text.removeprefix("; ").strip()
