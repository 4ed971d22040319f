"""A document as a fragment of HTML, to preview it."""

from collections.abc import Iterable

from markupsafe import Markup

from terriscan_lib.exports.thesis.blocks import Document, Entry, Grid, Heading, Span, Styled

_TAGS = {"italic": "i", "code": "code", "raised": "sup"}


def _tag(name: str, *children: str, style: str = "") -> Markup:
    return Markup('<{0} style="{1}">{2}</{0}>').format(name, style, Markup().join(children))


def _spans(spans: Iterable[Span], document: Document) -> list[str]:
    return [
        _tag(_TAGS[span.style], span.text) if isinstance(span, Styled) else document.text(span)
        for span in spans
    ]


def _table(grid: Grid, document: Document) -> Markup:
    def row(entries: Iterable[Entry], tag: str, between: str, look: str) -> Markup:
        cells = []
        for entry, numeric in zip(entries, grid.numeric, strict=True):
            text = Markup(between).join(_spans(entry.lines, document))
            style = f"text-align:{'right' if numeric else 'left'};padding:2px 8px;{look}"
            cells.append(_tag(tag, text, _tag("sup", entry.marks), style=style))
        return _tag("tr", *cells)

    table = _tag(
        "table",
        _tag("caption", _tag("b", grid.caption), style="caption-side:top;text-align:left"),
        row(grid.header, "th", "<br>", "vertical-align:bottom;border-block:1px solid"),
        *(row(entries, "td", " ", "") for entries in grid.rows),
        style="border-collapse:collapse;border-bottom:1px solid;margin-top:1em",
    )
    notes = (_spans(note.spans, document) for note in grid.notes)
    return table + Markup().join(_tag("div", *note, style="font-size:85%") for note in notes)


def write(document: Document) -> Markup:
    """The document, with the references that it cites. All its text is escaped."""
    parts = []
    for block in document.blocks:
        if isinstance(block, Heading):
            parts.append(_tag(f"h{block.level + 1}", block.text))
        elif isinstance(block, Grid):
            parts.append(_table(block, document))
        else:
            parts.append(_tag("p", *_spans(block.spans, document)))
    parts.append(_tag("h3", document.words("References")))
    return Markup().join([*parts, *(_tag("div", line) for line in document.reference_list)])
