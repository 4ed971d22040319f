import os
from pathlib import Path

import pytest
from filelock import FileLock
from support import studies

from terriscan_lib import Study


@pytest.fixture(scope="session")
def unavailable():
    """Skip a test that lacks its data or a program, or fail it where everything must run."""
    return pytest.fail if os.environ.get("TERRISCAN_NO_SKIPS") else pytest.skip


@pytest.fixture(scope="session")
def shared(unavailable):
    """The real test data, which is read in place and never copied into the project."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        unavailable("../shared/data is absent")
    return folder


@pytest.fixture(scope="session")
def starter(built_once):
    """The path of the starter study after `terriscan start`. Do not change it."""
    return built_once("starter", lambda folder: Study.start(folder / "study", **studies.QUIET))


@pytest.fixture(scope="session")
def measured(built_once):
    """The path of a small study on synthetic grids. Do not change it."""
    return built_once("measured", studies.build_measured)


@pytest.fixture
def study(measured, tmp_path):
    """A copy of the measured study that a test may change."""
    return studies.copy(measured, tmp_path / "study")


@pytest.fixture(scope="session")
def built_once(tmp_path_factory):
    """Build `folder/study` once for all the workers."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base

    def build(name, builder):
        folder = base / f"once-{name}"
        with FileLock(base / f"{name}.lock"):
            if not (folder / "done").exists():
                folder.mkdir()
                builder(folder)
                (folder / "done").touch()
        return folder / "study"

    return build
