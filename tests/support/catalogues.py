"""Extract the product's messages, and bring the catalogues up to date.

`make messages` runs it, and lists what is left to translate.
"""

import ast
import json
import re
from collections.abc import Iterator
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po, write_po
from jinja2 import Environment
from support import stored_text
from support.sentences import Scope, is_text, last_name

from terriscan_lib.languages.words import LANGUAGES
from terriscan_lib.store import yaml_files

ROOT = Path(__file__).parents[2]
TRANSLATED = [language for language in LANGUAGES if language != "en"]
STORED = "stored"
HEADER = """\
# TerriScan's messages. Model-translated from the English, and not yet checked by a person.
# CONTRIBUTING.md says how to update this file, and what its fields mean."""


def path_of(language: str) -> Path:
    return ROOT / "terriscan_lib/languages/catalogues" / f"{language}.po"


def _marked(tree: ast.AST) -> Iterator[str | tuple[str, str]]:
    """The messages given to `words`, `words.plural` and `N_`."""
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call) and node.args):
        name, first = last_name(call), call.args[0]
        if name == "plural" and is_text(first):
            yield first.value, call.args[1].value
        elif name in ("words", "_words", "N_") and is_text(first):
            yield from _literals(first)


def _literals(node: ast.expr) -> Iterator[str]:
    if isinstance(node, ast.Constant):
        yield node.value
    elif isinstance(node, ast.IfExp):
        yield from (*_literals(node.body), *_literals(node.orelse))
    else:
        yield from Scope(node).templates([node])


def _code(notebook: Path) -> ast.Module:
    cells = json.loads(notebook.read_bytes())["cells"]
    sources = ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    return ast.parse("\n".join(sources))


def _found(root: Path) -> Iterator[tuple[str | tuple[str, str], Path | None, bool]]:
    """Each message, with its file and whether a study may hold it."""
    package, jinja = root / "terriscan_lib", Environment(extensions=["jinja2.ext.i18n"])
    for file in sorted(package.rglob("*.html")):
        for _, _, message in jinja.extract_translations(file.read_text("utf-8")):
            texts = (message,) if isinstance(message, str) else tuple(filter(None, message or ()))
            if isinstance(message, str) or (message and message[0]):
                yield texts[0] if len(texts) == 1 else texts, file, False
    for file in sorted(package.rglob("*.py")):
        tree = ast.parse(file.read_bytes())
        place = file.relative_to(package).with_suffix("").as_posix()
        if root == ROOT and (missing := stored_text.missing_places(place, tree)):
            raise ValueError(f"{place} has no {min(missing)}; correct support/stored_text.py")
        yield from ((message, file, False) for message in _marked(tree))
        yield from ((message, file, True) for message in stored_text.in_code(place, tree))
    for file in sorted(root.glob("notebooks/*/*.ipynb")):
        tree = _code(file)
        yield from ((message, file, False) for message in _marked(tree))
        yield from ((message, file, True) for message in stored_text.in_code("", tree, whole=True))
    for file in sorted((root / "data").rglob("*.yaml")):
        if file.stem != "producers":
            data = yaml_files.load(file.read_bytes(), file.name)
            yield from ((message, file, True) for message in stored_text.in_data(data))
    yield from ((message, None, True) for message in (*stored_text.TERMS, *stored_text.COMPOSED))


def extract(root: Path = ROOT) -> Catalog:
    """Every message of the templates, the library, the notebooks and the starter's data."""
    template = Catalog()
    for message, file, stored in _found(root):
        # No line numbers, which would change the catalogues with every edit.
        places = [(file.relative_to(root).as_posix(), None)] if file else []
        if message:
            template.add(message, locations=places, auto_comments=[STORED] if stored else [])
    return template


def read(language: str) -> Catalog:
    with path_of(language).open("rb") as file:
        return read_po(file, locale=language, abort_invalid=True)


def forms(text: str | tuple[str, ...] | None) -> tuple[str, ...]:
    return (text or "",) if isinstance(text, str | None) else tuple(text)


def fields(text: str) -> set[str]:
    return set(re.findall(r"\{(\w+)[^}]*\}", text))


def update(catalogue: Catalog, template: Catalog) -> None:
    """Give a catalogue the template's messages, and keep earlier wordings that may be stored."""
    earlier = {message.id: message for message in (*catalogue.obsolete.values(), *catalogue)}
    catalogue.update(template, no_fuzzy_matching=True, update_creation_date=False)
    for message in catalogue:
        if message.id:
            message.flags -= {"python-format", "python-brace-format"}  # Babel guesses at these
            if not any(forms(message.string)) and message.id in earlier:
                message.string = earlier[message.id].string
    was_stored = (m for m in earlier.values() if m.id and m.string and m.id not in catalogue)
    catalogue.obsolete = {
        m.id: m for m in was_stored if STORED in m.auto_comments + m.user_comments
    }
    for message in catalogue.obsolete.values():
        message.user_comments = [STORED]  # the only kind of comment that an obsolete one keeps


def write(catalogue: Catalog) -> None:
    catalogue.project, catalogue.version, catalogue.fuzzy = "TerriScan", "", False
    catalogue.last_translator = catalogue.language_team = "a language model"
    catalogue.header_comment, catalogue.msgid_bugs_address = HEADER, ""
    with path_of(str(catalogue.locale)).open("wb") as file:
        write_po(file, catalogue, width=100)


def main() -> None:
    template = extract()
    for language in TRANSLATED:
        catalogue = read(language)
        update(catalogue, template)
        write(catalogue)
        left = [message for message in catalogue if message.id and not all(forms(message.string))]
        print(f"{language}.po: {len(left)} of {len(catalogue)} messages to translate")
        for message in left[:20]:
            print(f"  {forms(message.id)[0]}")


if __name__ == "__main__":
    main()
