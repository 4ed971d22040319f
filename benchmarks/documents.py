"""Measure `find` and `check` on real publications.

    python benchmarks/documents.py [../shared/data/documents] [--only questions|others|speed]

The questions are model-labelled. `trap` is never read, and `decoy` only makes false citations.
Which citations are false is worked out from the raw cells, pdfium's own lines and the position
of numbers on the page, not from the labels that the reader attaches.
"""

import argparse
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import pypdfium2

from terriscan_lib.model.numbers import readings, shown
from terriscan_lib.model.quotes import Locator
from terriscan_lib.read.citations import check
from terriscan_lib.read.documents import open_document
from terriscan_lib.read.search import find
from terriscan_lib.read.sheets import column_letters
from terriscan_lib.read.words import fold
from terriscan_lib.store.drafts import starter_registry

YEAR = re.compile(r"\b(?:19|20)\d\d\b")


@cache
def opened(path):
    return open_document(path.read_bytes(), path.name)


@cache
def page_lines(path, page):
    layer = pypdfium2.PdfDocument(path)[page - 1].get_textpage()
    return layer.get_text_range().replace("\ufffe", "-").splitlines()


def has(text, names):
    """Whether the text has any of the names as whole words."""
    return any(f" {fold(name)} " in f" {fold(text)} " for name in names)


def values(cell):
    """Every value that a cell may be read as."""
    return set(readings(cell).values()) if isinstance(cell, str) else {cell}


def words(cells):
    """The cells that are not numbers, as one text."""
    return " | ".join(cell for cell in cells if isinstance(cell, str) and not readings(cell))


def locator_at(document, part, row, column):
    """The locator of a cell, or None if it has none."""
    grid = document.grid(part)
    if document.kind == "workbook":
        return Locator(sheet=grid.name, cell=f"{column_letters(column)}{row + 1}")
    if document.kind == "csv":
        return Locator(row=row + 1, column=column + 1)
    address = grid.addresses[row].get(str(column))
    return address and Locator(**address)


def altered(question):
    """Wrong values at the right locator, by kind."""
    value, digits = question["value"], shown(float(question["value"]))
    for at, digit in enumerate(digits):
        if digit.isdigit():
            yield "changed digit", float(f"{digits[:at]}{(int(digit) + 1) % 10}{digits[at + 1 :]}")
    for cut in range(1, len(digits)):
        for piece in (digits[:cut], digits[cut:]):
            if piece.strip("."):
                yield "part of a number", float(piece)
    yield "×1,000 or ÷1,000", value * 1000
    yield "×1,000 or ÷1,000", value / 1000


def other_cells(document, question):
    """Every number of another place or year on the cited sheet."""
    part, row, column = document.position_of(Locator(**question["locator"]))
    rows, names, year = document.grid(part).rows, question["names"], str(question["year"])
    width = max(map(len, rows))
    top = [r for r in range(min(row, 12)) if not has(words(rows[r][:1]), names) or r == 0]
    heads = [" | ".join(shown(rows[r][c]) for r in top if c < len(rows[r])) for c in range(width)]
    named = [has(words(cells), names) for cells in rows]
    in_row = named[row]
    stacked = not in_row and not has(heads[column], names) and any(named[max(row - 3, 0) : row])
    head = next(
        (r for r in top if column < len(rows[r]) and year in YEAR.findall(shown(rows[r][column]))),
        None,
    )
    dated = next((c for c in range(column) if shown(rows[row][c]) == year), None)
    for r, cells in enumerate(rows):
        for c, cell in enumerate(cells):
            if not values(cell):
                continue
            printed = YEAR.findall(shown(rows[head][c])) if head is not None else []
            if (
                (in_row and not named[r])
                or (stacked and not any(named[max(r - 3, 0) : r + 1]))
                or (not in_row and has(heads[column], names) and not has(heads[c], names))
            ):
                kind = "another place"
            elif (printed and year not in printed) or (
                dated is not None and shown(cells[dated]) != year
            ):
                kind = "another year"
            else:
                continue
            for value in values(cell):
                if locator := locator_at(document, part, r, c):
                    yield kind, locator, value


def numbers_on(path, page):
    """Whatever a reader of pdfium's text could take for a number, whole or in part."""
    found = set()
    for line in page_lines(path, page):
        tokens = re.findall(r"\d[\d.,]*\d|\d", line)
        for length in (1, 2, 3):
            for at in range(len(tokens)):
                found |= values(" ".join(tokens[at : at + length]))
                found |= values(" ".join(reversed(tokens[at : at + length])))
    return sorted(found)


def in_line_with(cited, other, question):
    """Whether another number of the page is also the place's own, for that year."""
    if not other.row_labels and not other.column_headers:
        return has(other.text, question["names"])
    a, b = cited.locator.box, other.locator.box
    same_row, same_column = a[1] < (b[1] + b[3]) / 2 < a[3], a[0] < b[2] and b[0] < a[2]
    if has(" ".join(cited.column_headers), question["names"]):
        return same_column
    if other.caption != cited.caption:
        return has(other.text, question["names"])
    return same_row and (same_column or not YEAR.search(" ".join(cited.column_headers)))


def false_citations(path, question, cited):
    """Each false citation's kind and whether it was accepted."""
    document, locator = opened(path), Locator(**question["locator"])
    claim = {"places": question["names"], "year": question["year"], "title": question["title"]}

    def accepted(spot, value):
        verdict = check(document, spot, value=value, **claim)
        own = (
            verdict.holds and spot.page and cited and in_line_with(cited, verdict.excerpt, question)
        )
        return None if own else verdict.holds

    for kind, value in altered(question):
        if value != question["value"]:
            yield kind, locator, value, accepted(locator, value)
    for year in (question["year"] - 1, question["year"] + 1):
        verdict = check(document, locator, value=question["value"], **{**claim, "year": year})
        # The same number may be printed for two years.
        moved = verdict.holds and cited and verdict.excerpt.locator != cited.locator
        yield "right number, wrong year", locator, year, None if moved else verdict.holds
    if locator.page:
        for value in numbers_on(path, locator.page):
            if value != question["value"]:
                yield "any other number on the PDF page", locator, value, accepted(locator, value)
    else:
        for kind, spot, value in other_cells(document, question):
            yield kind, spot, value, accepted(spot, value)


def baseline(path, names):
    """Matching on place alone: the numbers of the lines that name it, in the document's order."""
    found = []
    for line in opened(path).text.splitlines():
        if len(found) < 10 and has(line, names):
            pieces = line.split(" | ") if " | " in line else re.findall(r"\d[\d.,]*\d|\d", line)
            found += [values(piece) for piece in pieces if values(piece)]
    return found[:10]


def rank(found, value):
    """The position, from 1, of the first entry that can be read as the value."""
    hits = (n for n, read in enumerate(found, 1) if shown(float(value)) in map(shown, read))
    return next(hits, None)


def measure_questions(folder):
    """Print how `find` and `check` do on the labelled questions."""
    lines = (folder / "questions.jsonl").read_text(encoding="utf-8").splitlines()
    terms = [
        [term for spellings in indicator.terms.values() for term in spellings]
        for indicator in starter_registry().indicators.values()
    ]
    scores, false, decoys, misses = defaultdict(Counter), defaultdict(Counter), Counter(), []
    for question in map(json.loads, lines):
        path, name = folder / question["file"], question["id"]
        document = opened(path)
        claim = {"places": question["names"], "year": question["year"], "title": question["title"]}
        if decoy := question.get("decoy"):
            verdict = check(document, Locator(**decoy["locator"]), value=decoy["value"], **claim)
            questioned = (
                "holds, with tier questions" if verdict.tier_questions else "HOLDS UNQUESTIONED"
            )
            decoys[questioned if verdict.holds else verdict.outcome] += 1
        if question["expect"] != "value":
            continue
        verdict = check(document, Locator(**question["locator"]), value=question["value"], **claim)
        found = find(document, about=question["question"], terms=terms, **claim)
        ours = rank([{candidate.excerpt.value} for candidate in found], question["value"])
        theirs = rank(baseline(path, question["names"]), question["value"])
        for language in (question["language"], "all"):
            scores[language].update(
                questions=1,
                accepted=verdict.holds,
                ten=bool(ours),
                first=ours == 1,
                base_ten=bool(theirs),
                base_first=theirs == 1,
            )
        if not verdict.holds:
            misses.append(f"{name} check: {verdict.reasons[0]}")
        if ours != 1:
            misses.append(f"{name} find: {f'rank {ours}' if ours else 'not in the first 10'}")
        for kind, spot, value, accepted in false_citations(path, question, verdict.excerpt):
            if accepted is not None:
                false[kind].update(made=1, accepted=accepted)
            if accepted:
                misses.append(f"{name} ACCEPTED {kind}: {value} at {spot}")
    print(
        "| Language | Questions | Accepted | In first 10 | First | Baseline: in first 10 | First |"
    )
    print("|---|---|---|---|---|---|---|")
    for language in sorted(scores, key=lambda code: (code == "all", code)):
        keys = ("questions", "accepted", "ten", "first", "base_ten", "base_first")
        print(f"| {language} | {' | '.join(str(scores[language][key]) for key in keys)} |")
    print("\n| False citation | Made | Accepted |\n|---|---|---|")
    for kind, count in false.items():
        print(f"| {kind} | {count['made']:,} | {count['accepted']} |")
    print(f"\nDecoys: {dict(decoys)}\n", *misses, sep="\n")


def labelled_numbers(path, part):
    """(label, locator, value, the raw text around it) for a part's rows, by a crude rule."""
    document = opened(path)
    if document.paged:
        lines = page_lines(path, part + 1)
        for _n, line in enumerate(lines):
            row = re.fullmatch(
                r"((?:[^\W\d]+[ -]){1,5})(?:[\d.,]+ )+(\d\d?|\d{4,}|\d\d?[.,]\d\d?) ?", line
            )
            if row and row[1][0].isupper() and not YEAR.fullmatch(row[2]):
                yield row[1], Locator(page=part + 1), max(values(row[2])), line
    elif grid := document.grid(part):
        for r, cells in enumerate(grid.rows):
            texts = [c for c, cell in enumerate(cells) if len(fold(words([cell]))) > 3]
            figures = [
                c
                for c, cell in enumerate(cells)
                if texts and c > texts[-1] and len(values(cell)) == 1
            ]
            if figures and not YEAR.fullmatch(shown(cells[column := figures[-1]])):
                around = " | ".join(words(above) for above in grid.rows[max(r - 3, 0) : r + 1])
                if locator := locator_at(document, part, r, column):
                    yield cells[texts[-1]], locator, max(values(cells[column])), around


def measure_others(folder):
    """Citations of rows that no question asks about. Any row label stands in for a place."""
    chance, counts, wrong = random.Random(0), defaultdict(Counter), []
    for path in sorted(folder.iterdir()):
        if path.name in ("SOURCES.csv", "questions.jsonl"):
            continue
        document = opened(path)
        for part in range(len(document.parts)):
            rows = list(labelled_numbers(path, part))
            for label, locator, value, around in chance.sample(rows, min(len(rows), 10)):
                verdict = check(document, locator, value=value, places=[label])
                counts[document.kind].update(true=1, held=verdict.holds)
                for other, *_ in chance.sample(rows, min(len(rows), 5)):
                    lines = page_lines(path, part + 1) if document.paged else []
                    twin = any(has(line, [other]) and has(line, [shown(value)]) for line in lines)
                    if twin or has(around, [other]):
                        continue
                    verdict = check(document, locator, value=value, places=[other])
                    counts[document.kind].update(false=1, accepted=verdict.holds)
                    if verdict.holds:
                        labels = " / ".join(verdict.excerpt.row_labels)
                        wrong.append(f"{path.name}, {locator}: “{other.strip()}” for {labels}")
    print(
        "| Format | Own label | Accepted | Another row's label | Accepted |\n|---|---|---|---|---|"
    )
    for kind, count in sorted(counts.items()):
        keys = ("true", "held", "false", "accepted")
        print(f"| {kind} | {' | '.join(f'{count[key]:,}' for key in keys)} |")
    print("", *wrong, sep="\n")


def timed(*arguments, cache=""):
    environment = {**os.environ, "XDG_CACHE_HOME": cache}
    before, start = os.times(), time.perf_counter()
    subprocess.run([sys.executable, *arguments], env=environment, check=True, capture_output=True)
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4]), time.perf_counter() - start


def measure_speed(folder):
    """Whole processes, start-up included. The index is moved aside where XDG applies."""
    budget = str(folder / "gh_mof_budget_statement_2025.pdf")
    peer = "import sys, pypdfium2 as p; "
    peer += "[page.get_textpage().get_text_range() for page in p.PdfDocument(sys.argv[1])]"
    find = ("-m", "terriscan_lib", "find")
    command = (*find, budget, "--about")
    runs = defaultdict(list)
    for _ in range(5):
        runs["pypdfium2 text extraction"].append(timed("-c", peer, budget))
        runs["Start-up alone"].append(timed(*find, "--help"))
        with tempfile.TemporaryDirectory() as index:
            for name, about, place in (
                ("First search", "compensation", "Sekondi-Takoradi"),
                ("Later search, another subject", "roads", "Sekondi-Takoradi"),
                ("Later search, another place", "roads", "Tamale"),
            ):
                runs[name].append(timed(*command, about, "--place", place, cache=index))
    print("| Median of 5 | CPU s | Elapsed s |\n|---|---|---|")
    for name, times in runs.items():
        cpu, elapsed = map(statistics.median, zip(*times, strict=True))
        print(f"| {name} | {cpu:.2f} | {elapsed:.2f} |")


if __name__ == "__main__":
    measures = {"questions": measure_questions, "others": measure_others, "speed": measure_speed}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    default = Path(__file__).resolve().parents[2] / "shared/data/documents"
    parser.add_argument("folder", nargs="?", type=Path, default=default)
    parser.add_argument("--only", choices=measures)
    options = parser.parse_args()
    for name in [options.only] if options.only else measures:
        measures[name](options.folder)
        print()
