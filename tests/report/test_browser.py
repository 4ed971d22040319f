"""The report in a real browser, from disk: on a phone, on a desk and on paper."""

import shutil

import pypdfium2
import pytest
from playwright.sync_api import sync_playwright
from support.browsers import FLAGS

from terriscan_lib import Study
from terriscan_lib.languages.words import Words

pytestmark = pytest.mark.long
PHONE, DESK = {"width": 390, "height": 844}, {"width": 1280, "height": 900}
OFF_SCREEN = """() => [...document.querySelectorAll("main :is(td, th, p, h1, dd, .map img)")]
    .filter(one => !one.closest(".notebook") && one.getBoundingClientRect().right > innerWidth)
    .map(one => one.textContent)"""
BESIDE_EACH_STAR = """() => [...document.querySelectorAll("svg a:has(circle[fill='#fff'])")]
    .map(star => {
        star.scrollIntoView({block: "center", inline: "center"});
        const box = star.lastElementChild.getBoundingClientRect(), unit = star.getScreenCTM().a;
        const x = box.x + box.width / 2 + 7 * unit, y = box.y + box.height / 2 - 7 * unit;
        return document.elementFromPoint(x, y).closest("a")?.getAttribute("href");
    })"""


@pytest.fixture(scope="module")
def browser(unavailable):
    """One tab, with no network, that notes whatever a page fails to load."""
    if not (chromium := shutil.which("chromium")):
        unavailable("chromium is not on the path")
    with sync_playwright() as driver:
        launched = driver.chromium.launch(executable_path=chromium, args=FLAGS)
        tab, failed = launched.new_context(offline=True, has_touch=True).new_page(), []
        tab.on("requestfailed", lambda request: failed.append(request.url))
        yield tab
        launched.close()
    assert failed == []


@pytest.fixture
def visit(browser, revised):
    def go(name, screen):
        browser.set_viewport_size(screen)
        browser.goto((revised / "outputs/report" / name).as_uri())
        return browser

    return go


@pytest.mark.parametrize("screen", [PHONE, DESK], ids=["phone", "desk"])
def test_nothing_of_any_kind_of_page_is_off_the_screen(visit, revised, screen):
    lot = Study(revised).show("ALPHA", "population")["lot"]
    deeper = [
        "cities/BETA",
        "cities/DELTA",
        "indicators/RA-DE1",
        "cells/BETA/RA-DE1",
        f"lots/{lot}",
    ]
    for name in [*(file.stem for file in (revised / "outputs/report").glob("*.html")), *deeper]:
        tab = visit(f"{name}.html", screen)
        assert tab.evaluate(OFF_SCREEN) == [], name
        assert tab.evaluate("document.documentElement.scrollWidth") <= screen["width"], name
        assert tab.evaluate("[...document.images].every(one => one.naturalWidth)"), name


def test_on_a_phone_a_value_keeps_its_unit_and_leads_to_its_page(visit):
    tab = visit("index.html", PHONE)
    cell = tab.locator("td", has=tab.locator("a[href='cells/ALPHA/RA-DE1.html']"))
    assert "people, 2020" in cell.evaluate("one => getComputedStyle(one, '::before').content")
    cell.locator("a").tap()
    tab.wait_for_url("**/cells/ALPHA/RA-DE1.html")


def test_a_tap_beside_a_star_opens_an_indicator(visit):
    opened = visit("galaxy.html", PHONE).evaluate(BESIDE_EACH_STAR)
    assert len(opened) > 5 and all(link.startswith("indicators/") for link in opened)


def test_maths_is_set_by_the_browser(visit, revised):
    [lot, _] = (one["lot"] for one in Study(revised).log()["entries"] if one["action"] == "audit")
    below = visit(f"lots/{lot}.html", DESK).locator("msub").first
    base, index = (below.locator("mi").nth(n).bounding_box() for n in (0, 1))
    assert index["x"] > base["x"] and index["y"] > base["y"]


@pytest.mark.parametrize("name", ["index.html", "cities/ALPHA.html", "methods.html"])
def test_every_printed_sheet_has_the_version_and_date(visit, revised, name):
    study = Study(revised)
    commit, day = study.status()["commit"][:12], Words("en").date(study.log()["entries"][-1]["at"])
    for sheet in pypdfium2.PdfDocument(visit(name, DESK).pdf(format="A4")):
        printed = sheet.get_textpage().get_text_bounded()
        assert commit in printed and day in printed and '"moyennes" </style>' in printed
