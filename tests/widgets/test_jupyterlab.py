"""The workbench in a real JupyterLab and a real browser, both on loopback."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright
from support import studies

pytestmark = pytest.mark.long
PATIENCE_S = 180
FLAGS = [
    *("--headless", "--no-sandbox", "--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
]


def answers(api):
    try:
        return api.get("/api/status").raise_for_status().is_success
    except httpx.TransportError:
        return False


@contextmanager
def serving(study, home):
    """`terriscan lab`, with none of this user's Jupyter settings."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    base, token = f"http://127.0.0.1:{port}", secrets.token_hex(16)
    home.mkdir()
    # Containers run tests as root, which Jupyter's own setting has to allow.
    (home / "jupyter_server_config.json").write_text('{"ServerApp": {"allow_root": true}}', "utf-8")
    own = dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"], str(home))
    command = [sys.executable, "-m", "terriscan_lib", "-C", study, "lab", "--no-browser"]
    with (
        (home / "log").open("wb") as log,
        httpx.Client(base_url=base, params={"token": token}, trust_env=False, timeout=60) as api,
    ):
        environment = os.environ | own | {"JUPYTER_TOKEN": token}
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


def run_all(page, address, heading):
    page.goto(address)
    expect(page.get_by_role("heading", name=heading).first).to_be_visible()
    expect(page.get_by_text("| Idle")).to_be_visible()
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
    return page.locator(".jp-NotebookPanel:visible")


@pytest.fixture
def lab(town, tmp_path, unavailable):
    if not shutil.which("chromium"):
        unavailable("chromium is not on the PATH")
    with serving(town.path, tmp_path / "jupyter") as (base, token), browsing(base) as page:
        yield lambda path, heading: (page, run_all(page, f"{base}{path}?token={token}", heading))


def test_the_explorer_opens_from_the_first_notebook_and_changes_nothing(lab, town):
    before = studies.head(town)
    page, notebook = lab("/", "Start here")
    explorer = notebook.locator(".ts").first
    explorer.get_by_label("Indicator").select_option(label="Population (grid) (RA-DE1)")
    expect(explorer.get_by_role("heading", name="Population (grid) in Synthetic")).to_be_visible()
    expect(explorer.locator("img.leaflet-image-layer")).to_be_visible()
    explorer.get_by_label("City").select_option(label="Mock Suburb")
    expect(explorer.locator(".ts-ranks b")).to_contain_text("Mock Suburb")
    expect(explorer).to_contain_text(town.show("SUB", "population")["envelope"]["sha256"])
    expect(notebook.get_by_text("What would close the most cells next")).to_be_attached()
    expect(notebook.locator(".ts-error, .leaflet-tile")).to_have_count(0)
    expect(page.get_by_text("Jupyter news")).to_have_count(0)
    assert studies.head(town) == before


def test_a_grid_is_changed_and_accepted_beside_its_source(lab, town):
    before = studies.head(town)
    page, notebook = lab("/lab/tree/notebooks/workbench/2_inbox.ipynb", "Inbox")
    inbox = notebook.locator(".ts").first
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


def test_an_envelope_is_drawn_and_frozen_on_a_map_with_no_tiles(lab, town):
    page, notebook = lab("/lab/tree/notebooks/workbench/3_envelopes.ipynb", "Envelopes")
    editor = notebook.locator(".ts").first
    editor.locator(".leaflet-pm-icon-rectangle").click()
    ground = editor.locator(".leaflet-container")
    box = ground.bounding_box()
    for offset in (-90, 90):
        at = {"x": box["width"] / 2 + offset, "y": box["height"] / 2 + offset}
        ground.hover(position=at, force=True)
        ground.click(position=at, force=True)
    editor.get_by_role("button", name="Try the drawing").click()
    editor.get_by_role("button", name="Freeze as the envelope").dblclick()
    expect(editor.locator(".ts-done")).to_contain_text("Frozen as version 2")
    page.wait_for_timeout(2000)
    assert editor.get_by_role("alert").count() == 0
    envelope = town._ledger.envelope("SYN")
    assert envelope.origin == "drawn by hand in the workbench"
    # The disc, 4 km across, spans 300 to 360 pixels, so 180 pixels are 2 to 2.4 km.
    # A school lies near the second corner, and would pull it in if the pen snapped.
    assert 2**2 < envelope.area_km2 < 2.4**2
