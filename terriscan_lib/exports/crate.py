"""A study's ledger as an RO-Crate 1.1, laid out as in the study so that every path still holds."""

from collections.abc import Iterator
from importlib import metadata, resources
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote

from terriscan_lib.exports import annexes, check_bundle, formats, latex
from terriscan_lib.exports.selection import Selection
from terriscan_lib.model.decisions import Decision
from terriscan_lib.model.records import canonical, sha256
from terriscan_lib.model.sources import Source
from terriscan_lib.store import layout
from terriscan_lib.store.matrix import Matrix

METADATA = "ro-crate-metadata.json"
SCRIPT = "check_bundle.py"
NO_LICENCE = "No licence is granted for the compilation. Each source keeps its own."
_MEDIA = {
    ".csv": "text/csv",
    ".geojson": "application/geo+json",
    ".gz": "application/gzip",
    ".html": "text/html",
    ".ipynb": "application/x-ipynb+json",
    ".json": "application/json",
    ".md": "text/markdown",
    ".pdf": "application/pdf",
    ".py": "text/x-python",
    ".tif": "image/tiff",
    ".yaml": "application/yaml",
}
_README = """# {title}

The cells of a TerriScan study, with the bytes that they were worked out from. {by} published it
on {day}, from commit `{commit}`, under charter {charter}.

## Check it

With Python 3.10 or later and nothing else, check every hash and work out every formula again:

    python check_bundle.py

With TerriScan installed, also measure every raw value again from its pinned window and check every
citation in its document. It needs no network:

    terriscan bundle --check .

Compare the SHA-256 of `SHA256SUMS` with the one that the author cites. That one hash covers the
whole bundle.

## What is here

| Path | Holds |
|---|---|
| `matrix.csv` | A row for every city and indicator. An empty value is a gap, never a zero. |
| `sources.bib` | The sources that the cells rest on. |
| `outputs/cells/` | Each cell's formula, raw values, sources, perimeter and failed tries. |
| `outputs/pinned/` | Windows, documents, definitions and method notebooks, named by hash. |
| `outputs/lots/` | Each lot's order, verdicts and executed notebook. |
| `outputs/adopted/` | The registry, panel and charter. |
| `outputs/decisions/`, `outputs/journal.jsonl` | Who decided what, and when. |
| `envelopes/` | Every version of each city's perimeter. |
| `withheld.json` | The hash of each file that is left out, or is here without its quotations. |

Large sources are described in `outputs/sources.json`, and only their windows are here. No cell
rests on a withheld file.

Licence: {licence}
{notices}"""


def _source(source: Source) -> dict[str, Any]:
    stated = {
        "url": source.url,
        "license": source.licence,
        "temporalCoverage": str(source.year or ""),
    }
    return {
        "@id": f"#source-{source.key}",
        "@type": "CreativeWork",
        "name": source.title,
        "alternateName": source.file,
        "creditText": source.notice or source.producer,
        "sha256": source.sha256,
    } | {name: text for name, text in stated.items() if text}


def _origins(matrix: Matrix, sources: list[Source]) -> dict[str, list[dict[str, str]]]:
    """The sources that each cell, window and pinned document is based on."""
    keys = {layout.parent(one): {one.key} for one in sources}
    for cell in matrix.ledger.cells():
        keys[layout.cell(cell.city, cell.indicator)] = {one.key for one in cell.sources}
        for window in (one for call in cell.calls.values() for one in call.all_windows):
            keys.setdefault(layout.pinned(window.sha256, window.suffix), set()).add(window.source)
    return {
        path: [{"@id": f"#source-{key}"} for key in sorted(found)] for path, found in keys.items()
    }


def _graph(
    matrix: Matrix,
    sources: list[Source],
    files: dict[str, tuple[str, int]],
    root: dict[str, Any],
    author: str,
) -> Iterator[dict[str, Any]]:
    origins = _origins(matrix, sources)
    yield {
        "@id": METADATA,
        "@type": "CreativeWork",
        "conformsTo": {"@id": "https://w3id.org/ro/crate/1.1"},
        "about": {"@id": "./"},
    }
    yield {
        "@id": "./",
        "@type": "Dataset",
        **root,
        "author": {"@id": "#author"},
        "isBasedOn": [{"@id": f"#source-{source.key}"} for source in sources],
        "hasPart": [{"@id": quote(path)} for path in files],
    }
    yield {"@id": "#author", "@type": "Person", "name": author}
    yield from map(_source, sources)
    for path, (digest, size) in files.items():
        yield {
            "@id": quote(path),
            "@type": "File",
            "name": path,
            "encodingFormat": _MEDIA.get(PurePosixPath(path).suffix, "application/octet-stream"),
            "contentSize": str(size),
            "sha256": digest,
        } | ({"isBasedOn": origins[path]} if origins.get(path) else {})


def write(
    folder: Path, selection: Selection, commit: str, decision: Decision, *, title: str, licence: str
) -> str:
    """Fill an empty folder, and give the hash of its manifest."""
    ledger, matrix, licence = selection.ledger, Matrix(selection.ledger), licence or NO_LICENCE
    files: dict[str, tuple[str, int]] = {}

    def add(path: str, data: bytes) -> None:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
        files[path] = (sha256(data), len(data))

    withheld = {}
    for path, data, digest in selection.files():
        if data is not None:
            add(path, data)
        if digest:
            withheld[path] = digest
    add(check_bundle.WITHHELD, canonical(withheld))
    told = {"title": title, "by": decision.by, "day": decision.at[:10], "licence": licence}
    notices = dict.fromkeys(source.notice for source in selection.sources if source.notice)
    told["notices"] = "".join(f"\n{notice}\n" for notice in notices)
    add("README.md", _README.format(**told, commit=commit, charter=ledger.charter.version).encode())
    add("matrix.csv", formats.csv(annexes.table(matrix, "matrix")))
    add("sources.bib", latex.bibliography(annexes.used_sources(matrix)))
    add(SCRIPT, resources.files("terriscan_lib.exports").joinpath(SCRIPT).read_bytes())
    release = metadata.version("terriscan")
    root = {
        "name": title,
        "description": f"{len(matrix.indicators)} urban indicators for {len(matrix.cities)} "
        f"cities, with the bytes behind each value. Made by TerriScan {release}.",
        "datePublished": decision.at[:10],
        "license": licence,
        "version": commit,
    }
    # Version 1.1 of the context lacks these two terms of schema.org.
    terms = {term: f"http://schema.org/{term}" for term in ("sha256", "creditText")}
    context = ["https://w3id.org/ro/crate/1.1/context", terms]
    graph = list(_graph(matrix, selection.sources, files, root, decision.by))
    add(METADATA, canonical({"@context": context, "@graph": graph}))
    manifest = "".join(f"{files[path][0]}  {path}\n" for path in sorted(files)).encode()
    (folder / check_bundle.MANIFEST).write_bytes(manifest)
    return sha256(manifest)
