"""The comparison table and the methods appendix of a thesis.

`comparison_table` and `methods` each compose a `blocks.Document`, which `word`, `latex`, `workbook`
and `html` write out.
"""

from collections.abc import Sequence
from itertools import groupby

from terriscan_lib.exports.comparison import Comparison
from terriscan_lib.exports.thesis import comparison_table, methods
from terriscan_lib.exports.thesis.blocks import Document, Paragraph
from terriscan_lib.languages.words import Words
from terriscan_lib.model.errors import BadInput
from terriscan_lib.store.matrix import Matrix


def document(
    matrix: Matrix,
    name: str,
    cities: Sequence[str] = (),
    indicators: Sequence[str] = (),
    words: Words | None = None,
) -> Document:
    """The "comparison" or the "methods" of these cities and indicators, in the order given.

    By default it has all that have a value. Raises BadInput if none has.
    """
    comparison = Comparison(matrix, cities, indicators, words)
    valued = [column for column in comparison.columns if column.fresh]
    if not valued:
        raise BadInput("There is no up-to-date value to write yet; `terriscan run` measures them")
    if name == "methods":
        return Document(comparison, [*methods.blocks(comparison, valued)])
    by_group = [[*own] for _, own in groupby(valued, key=lambda column: column.entry.group)]
    subjects = [comparison.columns] if indicators else by_group
    *grids, last = comparison_table.grids(comparison, subjects, every_city=bool(cities))
    if notice := comparison.words.notice:
        last = last._replace(notes=[*last.notes, Paragraph([notice])])
    return Document(comparison, [*grids, last])
