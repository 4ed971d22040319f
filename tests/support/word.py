"""Word documents written from their markup, with made-up figures."""

import io
import zipfile
from xml.sax.saxutils import escape

MAIN = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def paragraph(content):
    """Text, or runs as markup. A whole paragraph or table is left as it is."""
    if content.startswith(("<w:p>", "<w:tbl>")):
        return content
    return f"<w:p>{content if content.startswith('<w:') else run(content)}</w:p>"


def cell(content, look=""):
    whole = content.startswith("<w:tc>")
    return content if whole else f"<w:tc><w:tcPr>{look}</w:tcPr>{paragraph(content)}</w:tc>"


def table(*rows):
    """Each row is a list of cells, which may begin with the row's own properties."""
    lines = ("".join(c if c.startswith("<w:trPr>") else cell(c) for c in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{line}</w:tr>' for line in lines)}</w:tbl>"


def document(*blocks, styles="", footnotes="", parts=(), namespace=MAIN):
    """The file's bytes. Each of `parts` is a kind of link, a file's name and its bytes."""

    def part(tag, content):
        return f'<w:{tag} xmlns:w="{namespace}">{content}</w:{tag}>'

    def links(found):
        each = (
            f'<Relationship Id="r{n}" Type="{_LINKS}/{kind}" Target="{name}"/>'
            for n, (kind, name, _) in enumerate(found)
        )
        space = "http://schemas.openxmlformats.org/package/2006/relationships"
        return f'<Relationships xmlns="{space}">{"".join(each)}</Relationships>'

    body = part("document", f"<w:body>{''.join(map(paragraph, blocks))}</w:body>")
    notes = part("footnotes", f"<w:footnote>{paragraph(footnotes)}</w:footnote>")
    parts = [("styles", "styles.xml", part("styles", styles)), *parts]
    parts.append(("footnotes", "footnotes.xml", notes))
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("_rels/.rels", links([("officeDocument", "word/document.xml", "")]))
        archive.writestr("word/document.xml", body)
        archive.writestr("word/_rels/document.xml.rels", links(parts))
        for _, name, content in parts:
            archive.writestr(f"word/{name}", content)
    return saved.getvalue()
