import pytest
from support import laptops

from terriscan_lib.notebook import execution


@pytest.fixture(scope="session")
def tiny(built_once):
    return built_once("tiny", laptops.build)


@pytest.fixture
def with_kernels(tiny, tmp_path):
    """Ana's and Ben's clones of one study."""
    return laptops.pair(tiny, tmp_path)


@pytest.fixture
def two(with_kernels, monkeypatch):
    """The same, with notebooks that run in this process."""
    monkeypatch.setattr(execution, "execute", laptops.in_process)
    return with_kernels
