"""The workbench in a real JupyterLab and a real browser, both on loopback.

The tests share one study, server and page, and each changes only what no other relies on.
"""

import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright
from support import studies
from support.browsers import FLAGS
from support.grids import write_grid
from support.osm import to_lonlat

pytestmark = pytest.mark.long
PATIENCE_S = 180


def answers(api):
    try:
        return api.get("/api/status").raise_for_status().is_success
    except httpx.TransportError:
        return False


@contextmanager
def serving(study, home):
    """`terriscan lab`, with none of this user's Jupyter settings and no environment activated."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    base, token = f"http://127.0.0.1:{port}", secrets.token_hex(16)
    home.mkdir()
    own = dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"], str(home))
    command = [sys.executable, "-m", "terriscan_lib", "-C", study, "lab", "--no-browser"]
    with (
        (home / "log").open("wb") as log,
        httpx.Client(base_url=base, params={"token": token}, trust_env=False, timeout=60) as api,
    ):
        bare = [one for one in os.get_exec_path() if not Path(one, "terriscan").exists()]
        environment = os.environ | own | {"JUPYTER_TOKEN": token, "PATH": os.pathsep.join(bare)}
        server = subprocess.Popen([*command, f"--port={port}"], env=environment, stderr=log)
        deadline = time.monotonic() + PATIENCE_S
        try:
            while not answers(api):
                assert server.poll() is None, (home / "log").read_text("utf-8")
                assert time.monotonic() < deadline
                time.sleep(0.3)
            try:
                yield base, token
            finally:
                api.post("/api/shutdown")
                assert server.wait(PATIENCE_S) == 0
        finally:
            server.terminate()


@contextmanager
def browsing(base, height=2400):
    """A page that may reach only the server. It is tall, since JupyterLab draws what is in view."""
    outside = []
    expect.set_options(timeout=PATIENCE_S * 1000)
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        page = browser.new_page(viewport={"width": 1500, "height": height})
        page.set_default_timeout(PATIENCE_S * 1000)
        page.route(
            lambda url: url.startswith("http") and not url.startswith(base),
            lambda route: (outside.append(route.request.url), route.abort()),
        )
        yield page
        browser.close()
    assert outside == []


class Lab:
    """A page on JupyterLab, whose notebooks are each opened and run once."""

    def __init__(self, study, base, page):
        self.study, self.base, self.page, self._ran = study, base, page, set()

    def menu(self, name, *entries):
        self.page.get_by_role("menuitem", name=name, exact=True).click()
        for entry in entries:
            self.page.locator(".lm-Menu").get_by_text(entry, exact=True).last.click()

    def notebook(self, name, heading):
        self.page.set_viewport_size({"width": 1500, "height": 2400})
        self.page.locator(".jp-DirListing-item", has_text=name).dblclick()
        title = self.page.locator("h1", has_text=heading)
        panel = self.page.locator(".jp-NotebookPanel", has=title)
        expect(title).to_be_visible()
        if name not in self._ran:
            self._ran.add(name)
            expect(self.page.get_by_text("| Idle")).to_be_visible()
            self.menu("Run", "Run All Cells")
        return panel


@pytest.fixture(scope="module")
def lab(town_to_copy, tmp_path_factory, unavailable):
    if not shutil.which("chromium"):
        unavailable("chromium is not on the PATH")
    folder = tmp_path_factory.mktemp("lab")
    town = studies.copy(town_to_copy, folder / "town")
    with serving(town.path, folder / "jupyter") as (base, token), browsing(base) as page:
        page.goto(f"{base}/?token={token}")
        expect(page.get_by_role("heading", name="Start here").first).to_be_visible()
        yield Lab(town, base, page)


def test_the_explorer_opens_on_a_value_and_changes_nothing(lab):
    town, before = lab.study, studies.head(lab.study)
    notebook = lab.notebook("1_start_here", "Start here")
    explorer = notebook.locator(".ts").first
    expect(explorer.locator(".ts-value")).to_be_visible()
    explorer.get_by_label("Indicator").select_option(label="Population (grid) (RA-DE1)")
    expect(explorer.get_by_role("heading", name="Population (grid) in Synthetic")).to_be_visible()
    expect(explorer.locator("img.leaflet-image-layer")).to_be_visible()
    explorer.get_by_label("City").select_option(label="Mock Suburb")
    expect(explorer.locator(".ts-table b")).to_contain_text("Mock Suburb")
    expect(explorer).to_contain_text(town.show("SUB", "population")["envelope"]["sha256"])
    expect(notebook.get_by_label("Next step")).to_be_attached()
    expect(notebook.locator(".ts-error, .leaflet-tile")).to_have_count(0)
    expect(lab.page.get_by_text("Jupyter news")).to_have_count(0)
    assert studies.head(town) == before


def test_a_large_grid_is_uploaded_and_measured_from_its_step(lab, tmp_path):
    lon, lat = to_lonlat(0, 0)
    lights = np.full((120, 120), 7.0)
    grid = write_grid(
        tmp_path / "lights.tif", lights, west=lon - 0.12, north=lat + 0.12, cell=0.002
    )
    with grid.open("ab") as stream:
        stream.write(bytes(12_000_000))  # past the 10 MB that a message may have by default
    notebook = lab.notebook("1_start_here", "Start here")
    explorer, browser = notebook.locator(".ts").nth(0), notebook.locator(".ts").nth(1)
    browser.get_by_label("City").select_option(label="Mock Suburb")
    expect(browser.locator(".ts-matrix th")).to_have_text(["Indicator", "Mock Suburb"])
    browser.get_by_label("Next step").locator("option", has_text="Add night").first.click()
    expect(browser.locator(".ts-tasks")).to_contain_text("light")
    with lab.page.expect_file_chooser() as chooser:
        browser.get_by_role("button", name="Upload").click()
    chooser.value.set_files(grid)
    expect(browser.get_by_label("File", exact=True)).to_have_value("uploaded: lights.tif")
    browser.get_by_role("textbox", name="Producer").fill("Synthetic")
    browser.get_by_label("Year").fill("2021")
    browser.get_by_role("button", name="Add the file").click()
    browser.get_by_role("button", name="Run now").click()
    expect(browser.locator(".ts-progress")).to_contain_text("running: Measure")
    expect(browser.locator(".ts-done:visible")).to_contain_text("Lots accepted")
    expect(browser.locator(".ts-matrix")).to_contain_text("7.00")
    entry = explorer.get_by_label("Indicator").locator("option", has_text="(CUE-NL1)")
    expect(entry).to_contain_text("no value yet")
    explorer.get_by_role("button", name="Refresh").click()
    expect(entry).not_to_contain_text("no value yet")


def test_a_grid_is_changed_and_accepted_beside_its_source(lab):
    town, page, before = lab.study, lab.page, studies.head(lab.study)
    panel = town.path / "data/panel.yaml"
    adopted = panel.read_bytes()
    studies.edit(panel, "Mock Suburb", "Mock Suburbs")
    notebook = lab.notebook("2_inbox", "Inbox")
    inbox = notebook.locator(".ts").first
    expect(inbox.locator(".ts-warning").first).to_have_text(re.compile(r"^Edits that wait[^<]*$"))
    panel.write_bytes(adopted)
    inbox.get_by_role("button", name="Refresh").click()
    expect(inbox.get_by_text("Edits that wait")).to_have_count(0)
    expect(inbox.locator("mark")).to_have_text(["61250", "12400", "20500", "4100"])
    expect(notebook.get_by_role("button", name="Show the plan")).to_be_visible()
    assert studies.head(town) == before
    inbox.get_by_label("4,100").uncheck()
    inbox.get_by_role("button", name="Population (census)").click()
    inbox.get_by_label("Value").fill("C + D")
    inbox.get_by_label("Value").press("Enter")
    expect(inbox.locator("mark")).to_have_text(["30000", "31250", "10500", "10000"])

    page.set_viewport_size({"width": 1280, "height": 720})
    inbox.get_by_label("Reason").fill("Both sexes.")
    inbox.evaluate("screen => screen.scrollIntoView()")
    accept = inbox.get_by_role("button", name="Accept")
    for part in (accept, *inbox.locator("mark").all()):
        expect(part).to_be_in_viewport(ratio=0.99)
    accept.dblclick()
    expect(inbox.locator(".ts-done")).to_have_text("Accepted. Cells with a value: 3.")
    for part in (inbox.locator(".ts-done"), inbox.get_by_text("61,250 people")):
        expect(part).to_be_in_viewport()
    # The kernel takes clicks in turn, so by the next question it has seen both.
    inbox.get_by_role("button", name="Next question").click()
    expect(inbox.locator("mark")).to_have_text(["4100"])
    assert [entry["action"] for entry in town.log()["entries"]].count("cite") == 2
    assert town.show("SYN", "census_population")["value"] == 61250
    assert town.show("SUB", "households")["value"] is None


def test_an_envelope_is_drawn_and_frozen_on_a_map_with_no_tiles(lab):
    town = lab.study
    editor = lab.notebook("3_envelopes", "Envelopes").locator(".ts").first
    editor.locator(".leaflet-pm-icon-rectangle").click()
    ground = editor.locator(".leaflet-container")
    box = ground.bounding_box()
    for offset in (-90, 90):
        at = {"x": box["width"] / 2 + offset, "y": box["height"] / 2 + offset}
        ground.hover(position=at, force=True)
        ground.click(position=at, force=True)
    try_it, table = editor.get_by_role("button", name="Try the drawing"), editor.locator("table")
    try_it.click()
    expect(table).to_contain_text("1. Drawing")
    editor.get_by_label("City").select_option(label="Mock Suburb")
    expect(table).not_to_contain_text("1. Drawing")
    editor.get_by_label("City").select_option(label="Synthetic Town")
    expect(table).to_contain_text("1. Drawing")
    try_it.click()  # the drawing has come back too
    expect(table).to_contain_text("2. Drawing")
    editor.get_by_role("button", name="Freeze as the envelope").dblclick()
    expect(editor.locator(".ts-done")).to_contain_text("Frozen as version 2")
    people = table.locator("tr", has_text="Population (grid)").locator("td")
    expect(people.nth(2)).to_have_text("not yet run")
    editor.get_by_role("button", name="Run what is authorised").click()
    expect(editor.locator(".ts-done")).to_contain_text("Lots accepted")
    expect(people.nth(2)).to_contain_text(town.show("SYN", "population")["text"])
    expect(people.nth(3)).to_have_text(re.compile(r"[+-]0%$"))
    editor.get_by_role("button", name="Copy to the drawing").click()
    editor.get_by_role("button", name="Propose the urban centre").click()
    expect(table).to_contain_text("3. Centre")
    try_it.click()
    expect(table).to_contain_text("4. Drawing")
    envelope = town._ledger.envelope("SYN")
    assert (envelope.version, envelope.origin) == (2, "drawn by hand in the workbench")
    # The disc, 4 km across, spans 300 to 360 pixels, so 180 pixels are 2 to 2.4 km.
    # A school lies near the second corner, and would pull it in if the pen snapped.
    assert 2**2 < envelope.area_km2 < 2.4**2


def test_a_figure_and_a_table_are_shown_and_saved(lab):
    lab.study.run()  # a census that another test cites makes the population stale
    screen = lab.notebook("4_findings", "Findings").locator(".ts").first
    expect(screen.locator("img.ts-chart")).to_be_visible()
    screen.get_by_label("Indicators").select_option(label="Population (grid)")
    expect(screen.get_by_role("button", name="Population (grid) ×")).to_be_visible()
    screen.get_by_label("Format").select_option(label="SVG")
    screen.get_by_role("button", name="Save").dblclick()
    expect(screen.locator(".ts-done")).to_contain_text("compare.svg")
    assert (lab.study.path / "findings/compare.svg").stat().st_size > 1000
    screen.get_by_label("Show").select_option(label="Table: cities by indicators")
    people = lab.study.show("SUB", "population")["text"]
    expect(screen.locator(".ts-paper tr", has_text="Mock Suburb")).to_contain_text(people)
    screen.get_by_role("button", name="Save").click()
    expect(screen.locator(".ts-done")).to_contain_text("comparison.docx")


def test_terriscan_works_in_the_terminal_and_the_server_wants_its_token(lab, tmp_path):
    assert httpx.get(f"{lab.base}/api/contents", trust_env=False).status_code == 403
    said, done = tmp_path / "said.txt", tmp_path / "done"
    lab.menu("File", "New", "Terminal")
    lab.page.locator(".jp-Terminal .xterm-screen").click()
    lab.page.keyboard.type(f"terriscan source list > '{said}' 2>&1; touch '{done}'\n")
    deadline = time.monotonic() + PATIENCE_S
    while not done.exists():
        assert time.monotonic() < deadline
        lab.page.wait_for_timeout(300)
    assert "people.tif" in said.read_text("utf-8")
