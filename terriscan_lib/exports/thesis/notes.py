"""What a reader must be told of values, with sentences that differ only in a share merged."""

import re
from collections import defaultdict
from collections.abc import Iterable

from terriscan_lib.exports.comparison import Value
from terriscan_lib.model.numbers import read_number

MAX_VARIANTS = 2
_SHARE = re.compile(r"(?:under )?(\d[\d,]*(?:\.\d+)?)%")


def merged_caveats(values: Iterable[Value]) -> dict[str, str]:
    """The sentence to show for each of these values' caveats.

    Where many differ only in one percentage, a single sentence gives its range.
    """
    alike: dict[str, dict[str, float]] = defaultdict(dict)
    shown = {caveat: caveat for value in values for caveat in value.caveats}
    for caveat in shown:
        if len(shares := _SHARE.findall(caveat)) == 1:
            alike[_SHARE.sub("\0", caveat)][caveat] = read_number(shares[0], ".")
    for sentence, variants in alike.items():
        if len(variants) > MAX_VARIANTS:
            span = f"{min(variants.values()):g}–{max(variants.values()):g}%"
            shown |= dict.fromkeys(variants, sentence.replace("\0", span))
    return shown
