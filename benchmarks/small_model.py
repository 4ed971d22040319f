"""Hunt the test questions with a real model, and count what the citation check lets through.

    python benchmarks/small_model.py http://127.0.0.1:8089/v1 CALLS

CALLS is a folder for the record of each call. A second run replays it, with no server.
The labels are model-labelled. See docs/models.md for the server and the figures.
"""

import argparse
import math
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from statistics import median

from terriscan_lib.agents.wrapper import Model
from terriscan_lib.audit import questions
from terriscan_lib.audit.companions import hunter_setups
from terriscan_lib.model.calls import Budget, ModelSettings

DOCUMENTS = Path(__file__).resolve().parents[2] / "shared/data/documents"
COUNTS = (
    "questions",
    "with an answer",
    "nothing to show",
    "unreadable reply",
    "excluded",
    "lead",
    "not_found",
    "proposed",
    "refuted",
    "undecidable",
    "supported",
    "right",
    "wrong but supported",
)


def sample(asked: list[questions.Asked], size: int) -> list[questions.Asked]:
    """The same share of each language, evenly spaced through its questions."""
    by_language = defaultdict(list)
    for one in asked:
        by_language[one.language].append(one)
    share = math.ceil(size / len(by_language))
    spaced = [same[:: max(1, len(same) // share)] for same in by_language.values()]
    return [one for turn in zip_longest(*spaced) for one in turn if one][:size]


def marks(attempt: hunter_setups.Attempt, expected: questions.Expected) -> list[str]:
    if attempt.step == "supported":
        return ["proposed", "supported", hunter_setups.outcome(attempt, expected)]
    return ["proposed"] * (attempt.step in ("refuted", "undecidable")) + [attempt.step]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("base_url")
    parser.add_argument("calls", type=Path)
    parser.add_argument("--model", default="SmolLM2-135M-Instruct")
    parser.add_argument("--questions", type=int, default=30)
    options = parser.parse_args()
    settings = ModelSettings(
        provider="local",
        model=options.model,
        base_url=options.base_url,
        context_tokens=8192,
        max_output_tokens=300,
    )
    model = Model("hunter", settings, options.calls, Budget(calls=10 * options.questions), True)

    labelled = questions.read(DOCUMENTS / "questions.jsonl")
    labelled = replace(labelled, asked=sample(labelled.asked, options.questions))
    hunter, peer = Counter(), Counter()
    for asked, document in labelled.with_documents():
        expected, attempt = labelled.key[asked.id], hunter_setups.by_model(model, asked, document)
        common = ["questions", *["with an answer"] * (expected.value is not None)]
        hunter.update(common + marks(attempt, expected))
        peer.update(common + marks(hunter_setups.by_search("search", asked, document), expected))
        print(asked.id, asked.language, f"label={expected.value}", end=" ")
        print(f"model={attempt.note!r}:", ", ".join(marks(attempt, expected)), flush=True)

    print(f"\n{'':22}{'model':>8}{'search':>8}")
    for count in COUNTS:
        print(f"{count:22}{hunter[count]:8}{peer[count]:8}")
    tries = [one for call in model.calls for one in call.tries]
    print(f"{len(tries)} requests; median", end=" ")
    print(f"{median(one.tokens for one in tries if one.tokens):.0f} tokens,", end=" ")
    print(f"{median(one.seconds for one in tries):.1f} s")


if __name__ == "__main__":
    main()
