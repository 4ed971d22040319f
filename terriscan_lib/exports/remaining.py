"""The cells that have no value yet: those that open data would fill, and those for publications."""

from collections import Counter

from terriscan_lib.model.cells import State
from terriscan_lib.model.indicators import HUNT
from terriscan_lib.model.sources import Catalogue
from terriscan_lib.store import drafts
from terriscan_lib.store.matrix import Matrix


def for_open_data(matrix: Matrix) -> Counter[str]:
    """By indicator, how many cells lack only sources that `terriscan fetch` downloads."""
    catalogue = drafts.read(Catalogue, drafts.starter(), drafts.CATALOGUE)
    roles = {dataset.role for dataset in catalogue.datasets if dataset.fetch}
    waiting: Counter[str] = Counter()
    for city, entry, cell in matrix.walk():
        if entry.needs and (cell is None or cell.state is State.NFE):
            lacking = {*entry.needs} - {one.role for one in matrix.offered(city.code, entry)}
            if lacking and lacking <= roles:
                waiting[entry.code] += 1
    return waiting


def for_publications(matrix: Matrix) -> Counter[str]:
    """By indicator, how many cells wait for a published figure."""
    return Counter(
        entry.code
        for _, entry, cell in matrix.walk()
        if entry.method == HUNT and (cell is None or cell.state is State.NFE)
    )
