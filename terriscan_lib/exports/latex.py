"""Tables and references for a thesis."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from urllib.parse import quote

from terriscan_lib.exports.annexes import Row
from terriscan_lib.exports.receipts import number
from terriscan_lib.model.cells import State
from terriscan_lib.model.sources import Source

_SPECIAL = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_"}
    # Named, because BibTeX counts a brace even after a backslash.
    | {"{": r"\textbraceleft{}", "}": r"\textbraceright{}", "\\": r"\textbackslash{}"}
    | {"~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}"}
    | {"≤": r"$\leq$", "≥": r"$\geq$", "−": "$-$"}
    | {chr(0x2080 + n): rf"\textsubscript{{{n}}}" for n in range(10)}
)
_BASIS = ("product", "tier", "perimeter")
_HEAD = r"City & Value & State & Period & Notes \\"
_SHAPE = r"@{}>{\raggedright\arraybackslash}p{0.3\linewidth}rlll@{}"


def escape(text: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text).split()).translate(_SPECIAL)


def _figure(value: float | None) -> str:
    if value is None:
        return "--"
    digits, _, power = number(value).replace(",", "{,}").partition("e")
    return f"${digits}" + (rf"\times 10^{{{int(power)}}}$" if power else "$")


def _table(rows: list[Row]) -> Iterator[str]:
    first = rows[0]
    unit = next((row["unit"] for row in rows if not row["stale"]), first["unit"])
    caption = [f"{first['label']} [{unit}]."]
    caption += [f"The row mixes {first['mixed']}."] if first["mixed"] else []
    caption += [] if first["comparable"] else ["It is not comparable between cities."]
    yield rf"\begin{{longtable}}{{{_SHAPE}}}"
    yield rf"\caption{{{escape(' '.join(caption))}}}\label{{tab:{first['indicator']}}}\\"
    for ending in (r"\endfirsthead", r"\endhead"):
        yield rf"\toprule {_HEAD} \midrule {ending}"
    notes: dict[str, int] = {}
    for row in rows:
        state = State(row["state"]).shown + ", stale" * row["stale"]
        value = _figure(row["value"]) + f" {escape(row['unit'])}" * (row["unit"] != unit)
        period = row["period"] or "undated" * (row["value"] is not None)
        basis = (f"{name.title()}: {row[name]}." for name in _BASIS if row[name])
        texts = filter(None, [" ".join(basis), row["limitations"]])
        marks = ", ".join(str(notes.setdefault(text, len(notes) + 1)) for text in texts)
        yield " & ".join([escape(row["city_name"]), value, state, escape(period), marks]) + r" \\"
    yield r"\bottomrule"
    for text, n in notes.items():
        note = rf"\scriptsize {n}.~{escape(text)}"
        yield rf"\multicolumn{{5}}{{@{{}}p{{0.95\linewidth}}@{{}}}}{{{note}}} \\"
    yield r"\end{longtable}"


def tables(rows: Iterable[Row], commit: str) -> bytes:
    """A table for each indicator in these rows of the long table."""
    listed = list(rows)
    order = {code: n for n, code in enumerate(dict.fromkeys(row["indicator"] for row in listed))}
    listed.sort(key=lambda row: order[row["indicator"]])
    lines = [
        f"% TerriScan, commit {commit}.",
        r"% Needs \usepackage{array,booktabs,longtable}.",
        r"\begingroup\footnotesize\setlength{\tabcolsep}{4pt}",
    ]
    for _, group in groupby(listed, key=lambda row: row["indicator"]):
        lines += ["", *_table(list(group))]
    return "\n".join([*lines, "", r"\endgroup", ""]).encode()


def bibliography(sources: Iterable[Source]) -> bytes:
    """An entry for each file. Its key comes from its hash, so a citation outlives new sources."""
    entries = {}
    for source in sources:
        name = re.sub(r"[^a-z0-9]", "", source.producer.lower())[:20] or "source"
        key = f"{name}{source.year or ''}-{source.sha256[:8]}"
        known = source.facts
        # A grid's year is the one that it describes. When it was published is known, or left out.
        published = known.published if source.per else source.year
        facts = [
            f"Epoch {source.year}" if source.year not in (None, published) else "",
            f"File {source.file}",
            source.licence and f"Licence: {source.licence}",
            known.notice.rstrip("."),
            source.retrieved and f"Retrieved {source.retrieved[:10]}",
        ]
        digest = r"\allowbreak{}".join(re.findall(".{8}", source.sha256))
        fields = {
            # Double braces keep an institution's name whole, and a title's capitals.
            "author": f"{{{escape(source.producer)}}}",
            "title": f"{{{escape(source.product or source.file)}}}",
            "year": str(published or ""),
            "doi": known.doi,
            "url": quote(source.url, safe=":/?#[]@!$&'()*+,;=%"),
            "note": f"{escape('. '.join(filter(None, facts)))}. SHA-256 {digest}",
        }
        body = "".join(f"  {field} = {{{text}}},\n" for field, text in fields.items() if text)
        entries[key] = f"@misc{{{key},\n{body}}}\n"
    return "\n".join(entries.values()).encode()
