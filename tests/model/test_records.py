"""Stored bytes are part of the format, whichever library writes them."""

import json

from hypothesis import given
from hypothesis import strategies as st

from terriscan_lib.model.cells import Limitation
from terriscan_lib.model.records import canonical

SCALARS = (
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text()
)
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner))


@given(VALUES)
def test_canonical_bytes_are_those_of_the_standard_library(value):
    text = json.dumps(value, indent=1, sort_keys=True, ensure_ascii=False)
    assert canonical(value) == f"{text}\n".encode()


def test_a_changed_copy_has_its_own_hash():
    first, other = (Limitation(code="gap", text=text) for text in ("One.", "Two."))
    assert first.digest() != other.digest()
    for copy in (first.replace(text="Two."), first.model_copy(update={"text": "Two."})):
        assert (copy, copy.digest()) == (other, other.digest())
