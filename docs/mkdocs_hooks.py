"""MkDocs hooks that add the pages which are not files under docs/.

The repository's top-level documents become pages, and the API reference is made from docstrings.
"""

import inspect
import re
from pathlib import Path

import griffe
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

from terriscan_lib import Study

ROOT = Path(__file__).parents[1]
TOP_LEVEL = {
    "README.md": "install.md",
    "CHANGELOG.md": "changelog.md",
    "CONTRIBUTING.md": "contributing.md",
    "CITATION.cff": "CITATION.cff",
    "LICENSE": "LICENSE.txt",
}
"""The name that each top-level file has in the site."""
CLASSES = ("Study", "Lot", "Hunt", "Audit")


def on_files(files: Files, config: MkDocsConfig) -> Files:
    """Add the top-level documents and the reference pages to the site's files."""
    pages = {page: (ROOT / name).read_text("utf-8") for name, page in TOP_LEVEL.items()}
    for name in CLASSES:
        pages[f"reference/{name.lower()}.md"] = (
            f"---\ntitle: {name}\n---\n"
            f"::: terriscan_lib.{name}\n    options: {{heading_level: 1}}\n"
        )
    pages["reference/helpers.md"] = helpers_page()
    for path, content in pages.items():
        files.append(File.generated(config, path, content=content))
    return files


def helpers_page() -> str:
    """Return a page that documents each name in the Helpers section of docs/api.md."""
    section = (ROOT / "docs/api.md").read_text("utf-8").partition("\n## Helpers\n")[2]
    parts = [
        "# Helpers",
        "The [stable names](../api.md#helpers) in the modules of `terriscan_lib`.",
    ]
    for module, names in re.findall(r"(?m)^\| `([\w.]+)` \| (.+) \|$", section):
        parts.append(f"## {module}")
        parts += [
            f"::: terriscan_lib.{module}.{name}\n    options: {{heading_level: 3}}"
            for name in re.findall(r"`(\w+)`", names)
        ]
    return "\n\n".join(parts)


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    """Point the links between docs/ and the top-level files at their places in the site."""
    at_top_level = page.file.src_uri in TOP_LEVEL.values()
    up = "" if at_top_level else "../"
    for name, target in TOP_LEVEL.items():
        markdown = markdown.replace(f"]({up}{name}", f"]({target}")
    return markdown.replace("](docs/", "](") if at_top_level else markdown


class StudyMethods(griffe.Extension):
    """Show the commands that `Study` binds as methods, where its source has only assignments."""

    def on_class_members(self, *, cls: griffe.Class, **_: object) -> None:
        """Replace each assignment by the signature and docstring that `help()` shows."""
        if cls.name != "Study":
            return
        for name, attribute in cls.attributes.items():
            method = getattr(Study, name, None)
            if not inspect.isfunction(method):
                continue
            signature = inspect.signature(method)
            parameters = (
                griffe.Parameter(
                    one.name,
                    annotation=type_name(one.annotation),
                    kind=griffe.ParameterKind[one.kind.name.lower()],
                    default=None if one.default is one.empty else repr(one.default),
                )
                for one in signature.parameters.values()
            )
            function = griffe.Function(
                name,
                parameters=griffe.Parameters(*parameters),
                returns=type_name(signature.return_annotation),
                lineno=attribute.lineno,
            )
            function.docstring = griffe.Docstring(method.__doc__, parent=function, parser="google")
            cls.set_member(name, function)


def type_name(annotation: object) -> str | None:
    """Return an annotation as it is written, without the modules of its types."""
    if annotation is inspect.Parameter.empty:
        return None
    return re.sub(r"(\w+\.)+|'", "", inspect.formatannotation(annotation))
