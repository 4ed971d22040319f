"""Workbooks (XLSX, XLS, ODS and Excel 2003 XML) as grids of what their cells show.

The module of each format reads stored values, styles and formulas. It hands them to
`sheet_builder`, which works out what a person sees in the same way for all.
"""

import io
import zipfile
from contextlib import suppress
from typing import Any, Literal

from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.limits import check_limit
from terriscan_lib.read.sheets import Grid

_ZIP, _COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def _xml_format(data: bytes) -> Literal["excel", "ods"] | None:
    """The format of a workbook that is one XML file, told by its root element."""
    head = data[:20_000].replace(b"\x00", b"")  # enough to read the tags of UTF-16
    if not 0 <= (start := head.find(b"<")) <= 200:
        return None
    from lxml import etree

    parser: Any = etree.XMLPullParser(
        ("start",), encoding="iso-8859-1", recover=True, resolve_entities=False
    )
    with suppress(etree.XMLSyntaxError):
        parser.feed(head[start:])
    _, root = next(parser.read_events(), ("", None))
    if root is None or not (root.attrib or root.nsmap):
        return None
    name = root.tag.rpartition("}")[2]  # a prefix that was never declared stays in the name
    if name.rpartition(":")[2] == "Workbook":
        return "excel"
    return "ods" if "office:document" in (name, f"{root.prefix}:{name}") else None


def is_workbook(data: bytes) -> bool:
    """Whether the file begins as a workbook does."""
    return data.startswith((_ZIP, _COMPOUND_FILE)) or bool(_xml_format(data))


def read(data: bytes, name: str) -> list[Grid]:
    """Each sheet of a workbook, hidden or not. Raises BadInput if it cannot be read."""
    from terriscan_lib.read.workbooks import sheet_builder, xls, xlsx, xml_formats

    book = sheet_builder.Book(name)
    try:
        if data.startswith(_ZIP):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                size = sum(part.file_size for part in archive.infolist())
                check_limit(name, "unzipped bytes", size)
                if "content.xml" in archive.namelist():
                    with archive.open("content.xml") as content:
                        xml_formats.read_ods(book, archive, content)
                else:
                    xlsx.read(book, archive)
        elif not (xml_format := _xml_format(data)):
            xls.read(book, data)
        elif xml_format == "excel":
            xml_formats.read_excel_2003(book, io.BytesIO(data.lstrip()))
        else:
            xml_formats.read_ods(book, None, io.BytesIO(data.lstrip()))
        if not book.grids:
            raise ValueError("it has no sheets")
    except BadInput:
        raise
    except Exception as error:  # openpyxl and xlrd meet damage with many unrelated kinds
        raise BadInput(
            f"{name} is not a workbook that can be read ({str(error)[:200]}). "
            "Save it again as XLSX, ODS or PDF, with no password."
        ) from None
    return book.grids
