import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from netprog import load_study
from netprog.reading.simulate import write_simulation

os.environ["KEDRO_DISABLE_TELEMETRY"] = "1"


@pytest.fixture(scope="session")
def folders(tmp_path_factory):
    """A small simulated study and its reference folder."""
    return write_simulation(tmp_path_factory.mktemp("simulation"), patients=90, genes=240)


@pytest.fixture(scope="session")
def study(folders):
    return load_study(*folders)


@pytest.fixture(scope="session")
def other_folder(tmp_path_factory):
    """Other patients with the same biology."""
    return write_simulation(tmp_path_factory.mktemp("other"), patients=150, genes=240, seed=1)[0]


@pytest.fixture(scope="session")
def other_study(other_folder, folders):
    return load_study(other_folder, folders[1])


@pytest.fixture(scope="session")
def real_data():
    if "NETPROG_TEST_DATA" not in os.environ:
        pytest.skip("NETPROG_TEST_DATA does not name a folder of real cohorts")
    return Path(os.environ["NETPROG_TEST_DATA"])


@pytest.fixture(scope="session")
def paad(real_data):
    return load_study(real_data / "paad", real_data / "reference")


@pytest.fixture(scope="module")
def tab():
    """An offline browser tab, whose `faults` are its errors, dialogs and requests."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on the PATH")
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        page = playwright.chromium.launch(executable_path=chromium, args=quiet).new_page(offline=True)
        page.faults = []
        for event in ("pageerror", "dialog", "console"):
            page.on(event, lambda fault: page.faults.append(str(fault)))
        page.on("request", lambda request: request.url.startswith("http") and page.faults.append(request.url))
        yield page
