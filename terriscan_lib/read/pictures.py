"""Pictures of pages: a photograph's or a scan's own, or a PDF's page drawn, with figures marked."""

import io
import math
import struct
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageOps

from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.limits import check_limit
from terriscan_lib.model.quotes import Box

SHOWN = 1600
"""The longer side, in pixels, of a page that is shown to a person."""
_DPI, _MOST_PIXELS = 300, 25_000_000


class Picture(NamedTuple):
    """A page's pixels, and the matrix that takes a pixel's (x, y, 1) to a locator's (x, y)."""

    image: Image.Image
    to_page: NDArray[Any]

    def turned(self) -> "Picture":
        """The same page, a quarter turn clockwise."""
        back = np.array([[0, 1, 0], [-1, 0, self.image.height], [0, 0, 1]])
        return Picture(self.image.transpose(Image.Transpose.ROTATE_270), self.to_page @ back)

    def frame(self, box: Box) -> Box:
        """The left, top, right and bottom of a locator's box, in pixels."""
        to_pixels = np.linalg.inv(np.vstack([self.to_page, (0, 0, 1)]))
        xs, ys, _ = (to_pixels @ np.array([box[::2], box[1::2], (1, 1)])).tolist()
        return min(xs), min(ys), max(xs), max(ys)


@contextmanager
def _opened(data: bytes, name: str) -> Iterator[Image.Image]:
    try:
        with warnings.catch_warnings(action="ignore"):  # of its size, which has a limit here
            yield Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "TIFF", "GIF"))
    except Image.DecompressionBombError:
        check_limit(name, "pixels", 2 * (Image.MAX_IMAGE_PIXELS or 0))
        raise
    except (OSError, ValueError, SyntaxError, EOFError, TypeError, struct.error):
        raise BadInput(f"{name} is a damaged picture. Save it again as PNG or JPEG.") from None


def page_count(data: bytes, name: str) -> int:
    """How many pages a picture file has. Raises BadInput if it is damaged or too large."""
    with _opened(data, name) as image:
        count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
        check_limit(name, "pages", count)
        check_limit(name, "pixels", image.width * image.height)
        image.load()
        return count


def of_file(data: bytes, name: str, number: int, side: int | None = None) -> Picture:
    """A page of a picture file, upright as its EXIF says, and no longer than `side` pixels.

    Its locators count the file's own pixels, from the bottom left corner as a PDF's do.
    """
    with _opened(data, name) as image:
        image.seek(number - 1)
        check_limit(name, "pixels", image.width * image.height)
        page = ImageOps.exif_transpose(image)
        if page.mode.startswith("I"):  # 16 bits of grey, which a conversion would clip to white
            page = Image.fromarray((np.asarray(page) >> 8).astype(np.uint8))
        if page.has_transparency_data:
            page = Image.alpha_composite(
                Image.new("RGBA", page.size, "white"), page.convert("RGBA")
            )
        page = page.convert("RGB")
    width, height = page.size
    side = side or round(max(page.size) * math.sqrt(_MOST_PIXELS / (width * height)))
    page.thumbnail((side, side))
    return Picture(page, np.array([[width / page.width, 0, 0], [0, -height / page.height, height]]))


def of_pdf(document: Any, number: int, side: int | None = None) -> Picture:
    """A PDF's page, `side` pixels on its longer side, or else fine enough to be read by OCR."""
    page = document[number - 1]
    width, height = (max(length, 1) for length in page.get_size())
    fine = min(_DPI / 72, math.sqrt(_MOST_PIXELS / (width * height)))
    bitmap = page.render(scale=side / max(width, height) if side else fine)
    image, to_page = bitmap.to_pil().convert("RGB"), bitmap.get_posconv(page).to_page
    origin, right, below = (
        np.array(to_page(*corner)) for corner in ((0, 0), (image.width, 0), (0, image.height))
    )
    steps = (right - origin) / image.width, (below - origin) / image.height
    return Picture(image, np.column_stack([*steps, origin]))


def marked(picture: Picture, boxes: Sequence[Box], *, rows_only: bool = False) -> bytes:
    """The page as a PNG, with the boxes outlined in red, or only the strip that holds them."""
    image, frames = picture.image.copy(), [picture.frame(box) for box in boxes]
    for left, top, right, bottom in frames:
        frame = (left - 4, top - 4, right + 4, bottom + 4)
        ImageDraw.Draw(image).rectangle(frame, outline=(220, 0, 0), width=3)
    if rows_only and frames:
        reach = 4 * max(bottom - top for _, top, _, bottom in frames)
        top = max(min(frame[1] for frame in frames) - reach, 0)
        bottom = min(max(frame[3] for frame in frames) + reach, image.height)
        image = image.crop((0, top, image.width, bottom)) if bottom - top > 1 else image
    output = io.BytesIO()
    image.save(output, "PNG")
    return output.getvalue()
