"""Sources as references, for a list of them in a document or for BibTeX."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from urllib.parse import quote

from terriscan_lib.exports import tex
from terriscan_lib.exports.tables import OUTLINE
from terriscan_lib.languages.words import Words
from terriscan_lib.model.records import canonical, sha256
from terriscan_lib.model.sources import Source


class Reference(NamedTuple):
    """A publication or a dataset, to be cited."""

    key: str
    author: str
    title: str
    year: int | None
    doi: str
    url: str
    note: str
    sha256: str = ""
    """The hash of its file, where that is to be shown."""

    def __str__(self) -> str:
        dated = f"{self.author} ({self.year})" if self.year else self.author
        address = f"https://doi.org/{self.doi}" if self.doi else self.url
        said = [f"{dated}. {self.title}.", self.note and f"{self.note}.", address]
        return " ".join(filter(None, said))


def _slug(source: Source) -> str:
    return re.sub(r"[^a-z0-9]", "", source.producer.lower())[:20] or "source"


def _title(source: Source, words: Words) -> str:
    if source.kind.is_packaged:
        return words("Gazetteer of towns of 15,000 people or more")
    if source.kind.is_extract:
        return "OpenStreetMap"
    return source.product or (words("Boundaries") if source.role == OUTLINE else source.file)


def _reference(key: str, files: Sequence[Source], words: Words) -> Reference:
    first, alone = files[0], len(files) == 1
    known, years = first.facts, sorted({one.year for one in files if one.year})
    # A grid's year is the one that it describes. When it was published is known, or left out.
    published = known.published if first.per else max(years, default=None)
    epochs = ", ".join(map(str, years)) if years != [published] else ""
    retrieved, title = max(one.retrieved for one in files)[:10], _title(first, words)
    file = first.product if first.kind.is_packaged else first.file
    facts = [
        epochs and words.plural("Epoch {years}", "Epochs {years}", len(years), years=epochs),
        words("File {name}", name=file) if alone and file != title else "",
        first.licence and words("Licence: {licence}", licence=words.source(first.licence)),
        known.notice.rstrip("."),
        retrieved and words("Retrieved {date}", date=retrieved),
    ]
    urls = {one.url for one in files}
    return Reference(
        key=key,
        author=first.producer,
        title=title,
        year=published,
        doi=known.doi,
        url=first.url if len(urls) == 1 else "",
        note=". ".join(filter(None, facts)),
    )


def _file_key(source: Source) -> str:
    return f"{_slug(source)}{source.year or ''}-{source.sha256[:8]}"


def of_file(source: Source) -> Reference:
    """The reference of one file. Its key ends in the file's hash, so it is stable."""
    return _reference(_file_key(source), [source], Words("en"))._replace(sha256=source.sha256)


def key_of(source: Source) -> str:
    """The key under which a document cites a source. All the files of a grid product share one."""
    if not (source.per and source.product):
        return _file_key(source)
    return f"{_slug(source)}-{sha256(canonical([source.producer, source.product]))[:8]}"


def of_products(sources: Iterable[Source], words: Words) -> dict[str, Reference]:
    """The references of these sources, by `key_of`."""
    files: dict[str, dict[str, Source]] = defaultdict(dict)
    for source in sources:
        files[key_of(source)][source.sha256] = source
    return {key: _reference(key, [*own.values()], words) for key, own in files.items()}


def _entry(reference: Reference) -> str:
    digest = r"\allowbreak{}".join(re.findall(".{8}", reference.sha256))
    notes = [tex.escape(reference.note), digest and f"SHA-256 {digest}"]
    fields = {
        # Double braces keep an institution's name whole, and a title's capitals.
        "author": f"{{{tex.escape(reference.author)}}}",
        "title": f"{{{tex.escape(reference.title)}}}",
        "year": str(reference.year or ""),
        "doi": reference.doi,
        "url": quote(reference.url, safe=":/?#[]@!$&'()*+,;=%"),
        "note": ". ".join(filter(None, notes)).replace(r"\_", r"\_\allowbreak{}"),
    }
    body = "".join(f"  {field} = {{{text}}},\n" for field, text in fields.items() if text)
    return f"@misc{{{reference.key},\n{body}}}\n"


def bibtex(references: Iterable[Reference]) -> str:
    """BibTeX with an entry for each reference."""
    entries = "\n".join({one.key: _entry(one) for one in references}.values())
    letters = "\n".join(tex.letters(entries))
    return f"@preamble{{{{{letters}}}}}\n\n{entries}" if letters else entries
