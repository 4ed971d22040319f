import pytest
from report import reports
from support import studies


@pytest.fixture(scope="session")
def varied(built_once, measured):
    """The path of a study with a cell of every kind, and its report. Do not change it."""
    return built_once("varied", lambda folder: reports.build_varied(measured, folder))


@pytest.fixture(scope="session")
def revised(built_once, varied):
    """The path of that study after more work, with its report since then. Do not change it."""
    return built_once("revised", lambda folder: reports.build_revised(varied, folder))


@pytest.fixture
def copied(varied, tmp_path):
    return studies.copy(varied, tmp_path / "study")
