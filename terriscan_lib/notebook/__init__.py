"""The one way to brief, run and seal a notebook, and the `Lot`, `Hunt` and `Audit` it opens."""
