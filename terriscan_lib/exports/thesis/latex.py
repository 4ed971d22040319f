"""A document as LaTeX, which compiles alone or goes into a thesis with `\\input`."""

from collections.abc import Iterable, Iterator

from anyascii import anyascii

from terriscan_lib.exports import references, tex
from terriscan_lib.exports.thesis.blocks import (
    ROWS_KEPT_TOGETHER,
    TEXT_WIDTH_CM,
    Cite,
    Document,
    Entry,
    Grid,
    Heading,
    Paragraph,
    Span,
)

SIGNATURE = "% Written by TerriScan."
"""Begins each file, so that no bibliography of the researcher's own is ever written over."""
_STYLES = {"italic": "textit", "code": "texttt", "raised": "textsuperscript"}
_HEADINGS = {1: "section", 2: "subsection", 3: "subsubsection*"}
# LaTeX sets \@nodocument to \relax once a document has begun.
_OPENING = r"""% Compile it alone, or \input it with the packages array, booktabs and longtable.
\def\terriscanbegin{\documentclass[a4paper]{article}\usepackage[T1]{fontenc}
  \usepackage{lmodern,array,booktabs,longtable}\usepackage[margin=25mm]{geometry}
  \def\tablename{TABLE}\def\refname{REFERENCES}\begin{document}}
\def\terriscanend{\bibliographystyle{unsrt}\bibliography{\jobname}\end{document}}
\expandafter\ifx\csname @nodocument\endcsname\relax\def\terriscanbegin{}\def\terriscanend{}\fi
\terriscanbegin
\begingroup
\setlength{\tabcolsep}{4pt}\setlength{\LTcapwidth}{\linewidth}\emergencystretch=3em"""


def _span(span: Span) -> str:
    if isinstance(span, str):
        return tex.escape(span)
    if isinstance(span, Cite):
        return rf"\cite{{{','.join(span.keys)}}}"
    return rf"\{_STYLES[span.style]}{{{tex.escape(span.text)}}}"


def _spans(spans: Iterable[Span]) -> str:
    return "".join(map(_span, spans))


def _marks(entry: Entry) -> str:
    return rf"\textsuperscript{{{entry.marks}}}" if entry.marks else ""


def _width(cm: float) -> str:
    """A width as a share of the line, so that a table fits any page."""
    return rf"\dimexpr{int(1000 * cm / TEXT_WIDTH_CM) / 1000}\linewidth-2\tabcolsep\relax"


def _heading(grid: Grid, column: int) -> str:
    entry, side = grid.header[column], "left" if grid.numeric[column] else "right"
    # A word that follows a skip can be hyphenated, even as the first of its line.
    first, *rest = (rf"\hspace{{0pt}}{_span(line)}" for line in entry.lines)
    lines = r"\\".join([first + _marks(entry), *rest])
    return rf"\parbox[b]{{\linewidth}}{{\ragged{side}\strut{lines}\strut}}"


def _row(grid: Grid, row: Iterable[Entry], gaps: list[float]) -> str:
    cells = []
    for entry, numeric, gap in zip(row, grid.numeric, gaps, strict=True):
        text = " ".join(map(_span, entry.lines)).replace(r"\_", r"\_\allowbreak{}")
        room = rf"\dimexpr{gap:.2f}cm+{entry.indent_em:.2f}em\relax"
        marks = rf"\makebox[{room}][l]{{{_marks(entry)}}}" if gap or entry.indent_em else ""
        cells.append(text + (marks if numeric else _marks(entry)))
    return " & ".join(cells)


def _table(grid: Grid) -> Iterator[str]:
    columns = range(len(grid.header))
    shapes = "".join(
        rf">{{\ragged{'left' if numeric else 'right'}\arraybackslash}}p{{{_width(cm)}}}"
        for cm, numeric in zip(grid.widths_cm, grid.numeric, strict=True)
    )
    header = " & ".join(_heading(grid, column) for column in columns)
    end = r" \\*" if len(grid.rows) <= ROWS_KEPT_TOGETHER else r" \\"
    gaps = [grid.mark_width_cm(column) for column in columns]
    yield rf"\begingroup\footnotesize\begin{{longtable}}{{{shapes}}}"
    caption = tex.escape(grid.caption)
    # A list of tables is printed where `tex.letters` has not been read.
    listed = f"[{tex.escape(anyascii(grid.caption))}]" if tex.letters(caption) else ""
    yield rf"\caption{listed}{{{caption}}}\label{{tab:{grid.label}}}\\"
    for ending in (r"\endfirsthead", r"\endhead"):
        yield rf"\toprule {header} \\ \midrule {ending}"
    yield from (_row(grid, row, gaps) + end for row in grid.rows)
    yield r"\bottomrule\addlinespace[3pt]"
    across = rf">{{\raggedright\arraybackslash}}p{{{_width(sum(grid.widths_cm))}}}"
    for note in grid.notes:
        yield rf"\multicolumn{{{len(columns)}}}{{{across}}}{{{_spans(note.spans)}}} \\"
    yield r"\end{longtable}\endgroup"


def write(document: Document) -> bytes:
    """The document's source. It cites the keys of `bibliography`."""
    parts, words = [], document.words
    for block in document.blocks:
        if isinstance(block, Heading):
            parts.append(rf"\{_HEADINGS[block.level]}{{{tex.escape(block.text)}}}")
        elif isinstance(block, Paragraph):
            parts.append(rf"\noindent {_spans(block.spans)}\par\smallskip")
        else:
            parts.append("\n".join(_table(block)))
    body = "\n\n".join(parts)
    opening = _OPENING.replace("TABLE", tex.escape(words("Table")))
    opening = opening.replace("REFERENCES", tex.escape(words("References")))
    lines = [SIGNATURE, opening, *tex.letters(body), "", body, "", r"\endgroup", r"\terriscanend"]
    return "".join(f"{line}\n" for line in lines).encode()


def bibliography(document: Document) -> bytes:
    """BibTeX for every source of the study, so that one such file serves all its documents."""
    return f"{SIGNATURE}\n\n{references.bibtex(document.references.values())}".encode()
