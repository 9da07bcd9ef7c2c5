import os
from pathlib import Path

import pytest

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
