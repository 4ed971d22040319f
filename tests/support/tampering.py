"""Altered copies of a study's ledger, held in memory, and what a validator finds in them."""

import json
from dataclasses import replace

from terriscan_lib.gates import validators
from terriscan_lib.model.records import canonical
from terriscan_lib.store.git import Overlay
from terriscan_lib.store.ledger import Ledger


def changed(sound, files, **fields):
    paths = sorted({*sound.paths, *files})
    return replace(
        sound, ledger=Ledger(Overlay(sound.ledger.tree, files)), paths=paths, memo={}, **fields
    )


def altered(sound, path, *changes):
    """The study with values of one JSON file replaced, each named by its dotted path."""
    record = json.loads(sound.ledger.file(path))
    for dotted, value in changes:
        *parents, last = dotted.split(".")
        inner = record
        for key in parents:
            inner = (
                inner[next(iter(inner))]
                if key == "*"
                else inner[int(key) if key.isdigit() else key]
            )
        inner[last] = value
    return changed(sound, {path: canonical(record)})


def findings(name, broken):
    verdict = validators.run_one(name, broken)
    assert not verdict.crashed, verdict.lines
    return " ".join(verdict.lines)
