"""nbval runs the repository's notebooks, which need a study to look at."""

import os
import tempfile

import pytest

# Each takes a minute or more, so tests/audit runs them.
collect_ignore = [f"notebooks/audits/{name}.ipynb" for name in ("ablation", "drills", "mutation")]

STUDY = pytest.StashKey[tempfile.TemporaryDirectory]()


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    os.environ.pop("TERRISCAN_STUDY", None)
    if item.path.suffix == ".ipynb":
        if STUDY not in item.config.stash:
            from terriscan_lib import Study

            item.config.stash[STUDY] = tempfile.TemporaryDirectory()
            item.config.add_cleanup(item.config.stash[STUDY].cleanup)
            Study.init(item.config.stash[STUDY].name).run()
        os.environ["TERRISCAN_STUDY"] = item.config.stash[STUDY].name


@pytest.fixture(scope="session", autouse=True)
def _own_consent(tmp_path_factory):
    """Keep what tests adopt out of the developer's own list of trusted notebooks."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(base / "data"))
        yield
