"""What the researcher wrote in a study, in places where the product also writes."""

from collections.abc import Iterator

from terriscan_lib.model.indicators import Indicator
from terriscan_lib.store import starter
from terriscan_lib.store.ledger import Ledger


def _texts(entry: Indicator) -> set[str]:
    # TerriScan words the definition of an indicator that measures a layer.
    return {entry.label, *(() if entry.layer else entry.wording.values())}


def of(ledger: Ledger) -> Iterator[str]:
    """The words of her written orders and her indicators, and the titles of her documents."""
    own: set[str] = set()
    shipped: set[str] = set()
    for entry in ledger.registry.indicators.values():
        (shipped if entry.codes[0] in starter.shipped() else own).update(_texts(entry))
    for line in ledger.journal:
        if line.work.startswith("request:"):
            premise = ledger.order(line.lot).premise
            own |= {line.summary, premise.text if premise else ""}
    own |= {source.title for source in ledger.sources.sources if source.kind.is_cited}
    yield from filter(None, own - shipped)
