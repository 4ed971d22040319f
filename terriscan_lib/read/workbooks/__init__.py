"""Workbooks (XLSX, XLS, ODS and Excel 2003 XML) as grids of what their cells show."""

import io
import re
import zipfile

from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.limits import check_limit
from terriscan_lib.read.sheets import Grid

_ZIP, _COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_XML_ROOT = re.compile(
    rb"(?s)[^<]{0,200}(?:(?:<\?.*?\?>|<!--.*?-->)\s*)*+<(?:(?:\w+:)?(Workbook)|office:document)\s"
)


def _xml_root(data: bytes) -> re.Match[bytes] | None:
    return _XML_ROOT.match(data[:20_000].replace(b"\x00", b""))  # which also serves UTF-16


def is_workbook(data: bytes) -> bool:
    """Whether the file begins as a workbook does."""
    return data.startswith((_ZIP, _COMPOUND_FILE)) or bool(_xml_root(data))


def read(data: bytes, name: str) -> list[Grid]:
    """Each sheet of a workbook, hidden or not. Raises BadInput if it cannot be read."""
    from terriscan_lib.read.workbooks import cells, xls, xlsx, xml

    book = cells.Book(name)
    try:
        if data.startswith(_ZIP):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                size = sum(part.file_size for part in archive.infolist())
                check_limit(name, "unzipped bytes", size)
                if "content.xml" in archive.namelist():
                    with archive.open("content.xml") as content:
                        xml.read_ods(book, archive, content)
                else:
                    xlsx.read(book, archive)
        elif not (root := _xml_root(data)):
            xls.read(book, data)
        elif root[1]:
            xml.read_excel_2003(book, io.BytesIO(data.lstrip()))
        else:
            xml.read_ods(book, None, io.BytesIO(data.lstrip()))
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
