"""What has been consulted and dismissed for one cell, gathered from the lots that recorded it."""

from dataclasses import dataclass

from terriscan_lib.model.fiches import Consultation, Dismissal
from terriscan_lib.model.fiches import item as item
from terriscan_lib.store.ledger import Ledger


def consultation_item(consultation: Consultation) -> str:
    return item(f"{consultation.url} {consultation.at} {consultation.second_pass}")


@dataclass(frozen=True)
class Trail:
    every: list[Consultation]
    """In the order in which they were recorded."""
    dismissals: dict[str, Dismissal]

    @property
    def latest(self) -> list[Consultation]:
        """The last look at each address, in each pass. A success supersedes any earlier barrier."""
        last: dict[tuple[str, bool], Consultation] = {}
        for one in self.every:
            other = last.get((one.url, not one.second_pass))
            if one.source and other and other.barrier:
                del last[other.url, other.second_pass]
            earlier = last.pop((one.url, one.second_pass), None)
            # The same bytes, searched with more words, are still one consultation.
            again = earlier and earlier.source == one.source
            queries = dict.fromkeys([*(earlier.queries if earlier and again else ()), *one.queries])
            last[one.url, one.second_pass] = one.replace(queries=tuple(queries))
        return list(last.values())

    @property
    def counted(self) -> list[Consultation]:
        return [one for one in self.latest if consultation_item(one) not in self.dismissals]


def trail(ledger: Ledger, city: str, code: str, *, before: str | None = None) -> Trail:
    hauls = [haul for lot, haul in ledger.hauls.items() if before is None or int(lot) < int(before)]
    seen = [one for haul in hauls for one in haul.consultations if code in one.cells.get(city, ())]
    seen = [
        one.replace(queries=[query for query in one.queries if query.indicator in (None, code)])
        for one in seen
    ]
    mine = (
        one
        for haul in hauls
        for one in haul.dismissals
        if (one.city, one.indicator) == (city, code)
    )
    return Trail(seen, {one.item: one for one in mine})
