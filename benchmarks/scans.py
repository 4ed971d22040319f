"""Measure OCR on scans rendered from real PDFs, against their own text and beside plain Tesseract.

    python benchmarks/scans.py [../shared/data]

Each page is drawn in grey at 200 dpi, turned by 1.2 degrees, blurred, given noise and saved as a
JPEG. A figure is one in a table of the PDF's own text. It is read exactly if the words at its spot
have its characters, spaces apart.
"""

import io
import os
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytesseract
from PIL import Image, ImageFilter

from terriscan_lib.read.documents import open_document
from terriscan_lib.read.printed_figures import TableFigure
from terriscan_lib.read.words import fold

SKEW, DPI = 1.2, 200
# The file, its page, and the language that plain Tesseract is told.
PAGES = [
    ("hunts/pk_pbs_census2017_sialkot_table26.pdf", 1, "eng"),
    ("hunts/gh_ga_east_composite_budget_2021.pdf", 6, "eng"),
    ("documents/sn_ansd_rgph5_ch1_population.pdf", 36, "fra"),
    ("documents/vn_gso_yearbook2015_health_living_standards.pdf", 30, "vie"),
    ("documents/tn_legislative2014_medenine_by_delegation.pdf", 4, "ara+eng"),
]


def scanned(document, part):
    """The page as a JPEG, and the function that takes a box on the page to a frame in that."""
    picture = document.picture(part, round(max(document._pdf[part].get_size()) * DPI / 72))
    level = picture.image.convert("L")
    image = level.rotate(SKEW, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    grey = np.asarray(image.filter(ImageFilter.GaussianBlur(0.5))) * 0.92
    grey += np.random.default_rng(0).normal(0, 5, grey.shape)
    output = io.BytesIO()
    Image.fromarray(grey.clip(0, 255).astype(np.uint8)).save(output, "JPEG", quality=70)
    cos, sin = np.cos(np.radians(SKEW)), np.sin(np.radians(SKEW))

    def frame(box):
        corners = np.reshape(picture.frame(box), (2, 2))
        middle = [[cos, sin], [-sin, cos]] @ (corners.mean(0) - np.divide(level.size, 2))
        return corners - corners.mean(0) + middle + np.divide(image.size, 2)

    return output.getvalue(), frame


def in_tables(document, part):
    return [one for one in document.content(part).figures() if isinstance(one, TableFigure)]


def within(frame, found):
    """The items of `found`, which are (x, y, item), that lie in a frame, from left to right."""
    (left, top), (right, bottom) = frame
    inside = (one for one in found if left <= one[0] <= right and top <= one[1] <= bottom)
    return [item for _, _, item in sorted(inside, key=lambda one: one[0])]


def plain_words(data, language, mode):
    image = Image.open(io.BytesIO(data)).convert("L")
    table = pytesseract.image_to_data(image, language, f"--psm {mode}", output_type="dict")
    rows = zip(*(table[key] for key in ("left", "top", "width", "height", "text")), strict=True)
    return [
        (x + w / 2, y + h / 2, str(text).strip("|[]_\u200e\u200f")) for x, y, w, h, text in rows
    ]


def bare(text):
    return "".join(text.split())


def own_label(figure):
    return fold(" ".join(figure.row.all_labels[-1:]))


def measure(path, page, language):
    original = open_document(path.read_bytes(), path.name, ocr=False)
    data, frame = scanned(original, page - 1)
    began = sum(os.times()[:4])
    scan = open_document(data, "scan.jpg")
    counts = Counter(seconds=sum(os.times()[:4]) - began)
    picture = scan.picture(0)
    ours = [
        (*np.reshape(picture.frame(one.address["box"]), (2, 2)).mean(0), one)
        for one in in_tables(scan, 0)
    ]
    plain = {mode: plain_words(data, language, mode) for mode in (3, 6)}
    for figure in in_tables(original, page - 1):
        at, printed = frame(figure.address["box"]), bare(figure.cell)
        read = within(at, ours)
        exact = [bare(one.cell) for one in read] == [printed]
        counts["figures"] += 1
        counts["exact"] += exact
        counts["labelled"] += exact and own_label(read[0]) == own_label(figure)
        counts["misread"] += bool(read) and not exact
        for mode, words in plain.items():
            counts[f"psm {mode}"] += bare("".join(within(at, words))) == printed
    return counts


def report(name, counts):
    keys = ("exact", "labelled", "misread", "psm 3", "psm 6")
    shares = " | ".join(f"{counts[key] / max(counts['figures'], 1):.1%}" for key in keys)
    print(f"| {name} | {counts['figures']} | {shares} | {counts['seconds']:.0f} |", flush=True)


def main():
    os.environ["OMP_THREAD_LIMIT"] = "1"
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else "../shared/data")
    print("| Page | Figures | Exact | And its row's label | Misread | psm 3 | psm 6 | CPU s |")
    total = Counter()
    for file, page, language in PAGES:
        counts = measure(folder / file, page, language)
        report(f"{Path(file).stem}, {page}", counts)
        total += counts
    report("All", total)


if __name__ == "__main__":
    main()
