import os
import re
import shutil
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

from onsi import Feature, Ontology, Point, Term
from onsi.ontology.storage import save_built

MARKUP = "<img src=x onerror=alert(1)>'\"{{ 7 * 7 }}"
TEXTS = [
    "The nurses were very kind.",
    "The nurse was rude. The bill was far too high.",
    "The parking was terrible.",
    "We waited for hours, and the wait was far too long.",
    "Excellent staff, but the parking is awful.",
    f"😀 The price was excellent {MARKUP}",
    "n/a",
    "The doctor was wonderful.",
]


def small_ontology():
    features = [
        Feature("Cost", [Term("bill"), Term("price"), Term("hour", 0.5)]),
        Feature("Staff", [Term("staff"), Term("doctor")]),
        Feature("Nurses", [Term("nurse")], parent="Staff"),
        Feature("Waiting", [Term("wait"), Term("hour", 0.5)]),
    ]
    return Ontology(
        features, points=[Point("The wait was long", [Term("wait", 0.5), Term("long", 0.5)], parent="Waiting")]
    )


def fill(folder):
    save_built(small_ontology(), folder / "x.owl")
    columns = {"hospital": ["North", "South"] * 4, "date": [f"2024-0{month}-15" for month in range(1, 9)]}
    pd.DataFrame({"review": TEXTS, **columns, "ward": list("AABBCCAB")}).to_csv(folder / "reviews.csv", index=False)
    return folder


@dataclass
class Server:
    process: subprocess.Popen
    address: str
    folder: Path

    @classmethod
    def start(cls, folder, *arguments):
        # A job in the background inherits an ignored Ctrl+C.
        start = "import signal as s; s.signal(s.SIGINT, s.default_int_handler); from onsi.cli.main import run; run()"
        command = [sys.executable, "-c", start, "serve", "--no-browser", *arguments]
        (folder / "tmp").mkdir(exist_ok=True)
        environment = os.environ | {"TMPDIR": str(folder / "tmp")}
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True)
        return cls(process, re.search(r"http\S+", process.stdout.readline())[0], folder)

    def stop(self, number=signal.SIGTERM):
        self.process.send_signal(number)
        self.process.communicate(timeout=120)
        return self.process.returncode


@pytest.fixture
def folder(tmp_path):
    """With the ontology x.owl and reviews.csv."""
    return fill(tmp_path)


@pytest.fixture
def serve(folder):
    started = []

    def start(*arguments):
        started.append(Server.start(folder, *arguments))
        return started[-1]

    yield start
    for server in started:
        if server.process.returncode is None:
            server.stop()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """For tests that change nothing."""
    started = Server.start(fill(tmp_path_factory.mktemp("served")), "x.owl", "reviews.csv")
    yield started
    started.stop()


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on the PATH.")
    # Only a failure waits this long, and on a busy machine learning may need much of it.
    expect.set_options(timeout=120_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Open a tab. The test fails if a page raises, opens an alert, breaks its policy or asks another server."""
    context, faults = browser.new_context(), []

    def open_tab(server):
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: faults.append(dialog))
        page.on("console", lambda message: "Failed to load" in message.text or faults.append(message.text))
        page.on("request", lambda asked: asked.url.startswith((server.address, "blob:")) or faults.append(asked.url))
        page.goto(server.address)
        return page

    yield open_tab
    context.close()
    assert faults == []
