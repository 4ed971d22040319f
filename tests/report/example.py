"""Make outputs/example, some pages of the starter study's report, and the manual's pictures of it.

Run `PYTHONPATH=tests python tests/report/example.py`, with chromium on the path.
The whole report is too large to keep in the repository, so links to its other pages become text.
"""

import io
import os
import shutil
import tempfile
from pathlib import Path
from urllib.parse import urldefrag

import lxml.html
from PIL import Image
from playwright.sync_api import sync_playwright
from support.browsers import FLAGS

from terriscan_lib import Study

ROOT = Path(__file__).resolve().parents[2]
EXAMPLE = ROOT / "outputs" / "example"
KEPT = (
    "index.html",
    "values.html",
    "decisions.html",
    "galaxy.html",
    "cities.html",
    "indicators.html",
    "frontier.html",
    "journal.html",
    "audits.html",
    "methods.html",
    "cities/BOUA.html",
    "indicators/RA-US2.html",
    "cells/BOUA/*.html",
    "lots/0001.html",
    "lots/0002.html",
)
PICTURES = {
    "overview": ("index.html", "#completeness"),
    "city": ("cities/TEMA.html", "#completeness"),
    "galaxy": ("galaxy.html", "figcaption"),
}
"""For each picture, its page and the element above which it is cut."""
NOTE = "This is an excerpt of the starter study’s report. “terriscan start” writes all its pages."


def excerpt(report, target):
    kept = {file for pattern in KEPT for file in report.glob(pattern)}
    for file in kept:
        tree = lxml.html.fromstring(file.read_bytes())
        for source in tree.xpath("//img[not(starts-with(@src, 'data:'))]/@src"):
            (target / "maps").mkdir(parents=True, exist_ok=True)
            shutil.copy(file.parent / source, target / "maps")
        for link in tree.xpath("//a[@href]"):
            path = urldefrag(link.get("href")).url
            if path and (file.parent / path).resolve() not in kept:
                del link.attrib["href"]
        tree.find(".//main").insert(0, tree.makeelement("p", {"class": "note"}))
        tree.find(".//main/p").text = NOTE
        html = lxml.html.tostring(tree, encoding="unicode", doctype="<!doctype html>")
        copy = target / file.relative_to(report)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(html.encode())
    for sheet in report.glob("*.css"):
        shutil.copy(sheet, target)


def photograph(report):
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        tab = browser.new_page(viewport={"width": 1200, "height": 900}, offline=True)
        for name, (page, end) in PICTURES.items():
            tab.goto((report / page).as_uri())
            clip = {"x": 0, "y": 0, "width": 1200, "height": tab.locator(end).bounding_box()["y"]}
            picture = Image.open(io.BytesIO(tab.screenshot(clip=clip, full_page=True)))
            fewer = picture.convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE)
            fewer.save(ROOT / "docs" / "images" / f"report-{name}.png", optimize=True)
        browser.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        settings = Path(scratch) / "gitconfig"
        settings.write_text("[user]\nname = researcher\n", encoding="utf-8")
        os.environ["GIT_CONFIG_GLOBAL"] = str(settings)
        study = Study.start(Path(scratch) / "study")
        study.report(title="Ten cities of the Global South", author="The starter study")
        shutil.rmtree(EXAMPLE, ignore_errors=True)
        excerpt(study.path / "outputs" / "report", EXAMPLE)
        photograph(study.path / "outputs" / "report")
