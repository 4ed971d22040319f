"""The galaxy: a star for each indicator, a cluster for each group and an arm for each axis.

It is plain SVG, in which every star is a link.
"""

import cmath
import math
import textwrap
from collections.abc import Iterator, Mapping
from itertools import cycle
from typing import Any

import pandas as pd
from markupsafe import Markup

from terriscan_lib.languages.words import Words

SKY, INK, REFUSED = "#0b1526", "#dfe6f0", "#E69F00"
ARMS = ("#56B4E9", "#F0E442", "#CC79A7", "#009E73")
CORE, STAR_GAP, LABEL_ROOM = 125, 14, 66
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


def _tag(name: str, *inside: str, **attributes: Any) -> Markup:
    """An SVG element, with its text escaped. An underscore in an attribute becomes a hyphen."""
    pairs = (
        Markup(' {}="{}"').format(key.replace("_", "-"), round(v, 2) if type(v) is float else v)
        for key, v in attributes.items()
    )
    return Markup("<{0}{1}>{2}</{0}>").format(name, Markup().join(pairs), Markup().join(inside))


def _disc(at: complex, radius: float, **paint: Any) -> Markup:
    return _tag("circle", cx=round(at.real), cy=round(at.imag), r=radius, **paint)


def _lines(text: str, at: complex, **paint: Any) -> Iterator[Markup]:
    for row, line in enumerate(textwrap.wrap(text, 18, max_lines=3, placeholder="…")):
        yield _tag("text", line, x=round(at.real), y=round(at.imag) + 16 * row, **paint)


def _along(length: float, pitch: float, turn: float) -> complex:
    """The point about this far along an Archimedean spiral, which gains `pitch` a radian."""
    radius = math.sqrt(max(CORE**2 + 2 * pitch * length, 0))
    return cmath.rect(radius, turn + (radius - CORE) / pitch)


def _star(star: Any, at: complex, colour: str, name: str, words: Words) -> Markup:
    """An indicator's star, linked to its page: a ring until one of its cells is closed."""
    light = float(star.brightness) if star.cells else 0.0  # it may apply to no city
    about = words(
        "{name}: {closed} of {cells} closed", name=name, closed=star.closed, cells=star.cells
    )
    glow = _disc(at, 7 + 6 * light, fill=colour, opacity=0.4 * light) if light else ""
    if light:
        body = _disc(at, 3.5 + 2.5 * light, fill="#fff", opacity=0.45 + 0.55 * light)
    else:
        body = _disc(at, 4, fill=SKY, stroke=colour, stroke_width=1.3)
    # A finger is wider than a star, so the sky around one is part of its link.
    reach = _disc(at, 0.85 * STAR_GAP, fill=SKY, opacity=0)
    link = f"indicators/{star.indicator}.html"
    return _tag("a", _tag("title", f"{star.indicator} {about}"), reach, glow, body, href=link)


def _mark(event: Any, at: complex) -> Markup:
    """A diamond for a lot that was accepted, and a cross for one that was not."""
    start = f"M{at.real + 9:.0f} {at.imag - 9:.0f}"
    if event.outcome == "accepted":
        return _tag("path", d=f"{start}m0-4 4 4-4 4-4-4z", fill="#4fe0b0", stroke=SKY)
    return _tag("path", d=f"{start}m-3-3 6 6m0-6-6 6", stroke=REFUSED, stroke_width=2)


def draw(stars: pd.DataFrame, events: pd.DataFrame, names: Mapping[str, str], words: Words) -> str:
    """The galaxy as SVG text.

    `stars` has a row for each indicator, with a `brightness` from 0 to 1. `events` has at most one
    lot for each indicator, which is marked beside its star.
    """
    arms = list(stars.groupby("axis", sort=False))
    step = 2 * STAR_GAP * math.sqrt(stars["group"].value_counts().max()) + LABEL_ROOM
    pitch = max(len(arms), 2) * step / math.tau
    length = step * (max(arm["group"].nunique() for _, arm in arms) - 1)
    marks = {event.indicator: event for event in events.itertuples()}
    labels: list[Markup] = []
    dust, lights, flags, centres, key = [], [], [], [], []
    for number, ((axis, arm), colour) in enumerate(zip(arms, cycle(ARMS))):
        turn, groups = math.tau * number / len(arms), list(arm.groupby("group", sort=False))
        hub = CORE**2 / (2 * pitch)
        course = (_along((length + hub) * (n / 50) ** 2 - hub, pitch, turn) for n in range(51))
        path = "M" + " ".join(f"{at.real:.0f} {at.imag:.0f}" for at in course)
        for width in (0.85, 0.7, 0.55, 0.4, 0.25, 0.1):
            paint = {"stroke": colour, "stroke_width": width * step, "opacity": 0.03}
            dust.append(_tag("path", d=path, **paint))
        key.append((colour, f"{axis} · {names[str(axis)]}"))
        for place, (group, cluster) in enumerate(groups):
            centre = _along(length * place / max(len(groups) - 1, 1), pitch, turn) - 14j
            centres.append(centre)
            below = centre + 1j * (STAR_GAP * math.sqrt(len(cluster)) + 19)
            labels += _lines(names[str(group)], below)
            for rank, star in enumerate(cluster.itertuples()):
                at = centre + cmath.rect(STAR_GAP * math.sqrt(rank + 0.5), rank * _GOLDEN_ANGLE)
                lights.append(_star(star, at, colour, names[str(star.indicator)], words))
                if star.indicator in marks:
                    flags.append(_mark(marks[star.indicator], at))
    xs, ys = [300, -300, *(at.real for at in centres)], [0, *(at.imag for at in centres)]
    corner = complex(round(min(xs) - 0.9 * step), round(min(ys) - 0.7 * step))
    wide, tall = round(max(xs) + 0.9 * step - corner.real), round(max(ys) + step - corner.imag)
    for row, (colour, text) in enumerate(key):
        at = corner + complex(30, 34 + 24 * row)
        labels.append(_disc(at, 6, fill=colour))
        labels.append(_tag("text", text, x=at.real + 14, y=at.imag + 5, text_anchor="start"))
    return _tag(
        "svg",
        _tag("rect", x=corner.real, y=corner.imag, width=wide, height=tall, rx=12, fill=SKY),
        _tag("g", *dust, fill="none", stroke_linecap="round", stroke_linejoin="round"),
        _tag("g", *labels, fill=INK, font_size=14, text_anchor="middle"),
        *lights,
        *flags,
        viewBox=f"{corner.real:.0f} {corner.imag:.0f} {wide} {tall}",
        aria_label=words.figure("galaxy"),
    )
