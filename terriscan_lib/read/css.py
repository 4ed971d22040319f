"""What a page's own styles do to its text, in a browser on a desktop screen."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import cssselect2
import tinycss2
from tinycss2.color4 import parse_color

Declarations = tuple[tuple[str, str, bool], ...]
"""Each property, its value, and whether it is marked important."""

_SCREEN_WIDTH = 1280
_SMALLEST_FONT = 2.0
_OFF_SCREEN = 500
_WHITE = (1.0, 1.0, 1.0, 1.0)
_PIXELS = {
    "": 1,
    "px": 1,
    "pt": 4 / 3,
    "rem": 16,
    "in": 96,
    "cm": 37.8,
    "mm": 3.78,
    "vw": 12.8,
    "vh": 8,
}
_RELEVANT = re.compile(
    "display|visibility|opacity|font(?:-size)?|color|background.*|position|left|right|top|bottom"
    "|clip.*|(?:max-)?(?:width|height)|overflow.*|text-indent|text-decoration.*|transform|scale"
    "|vertical-align|content.*|white-space|float|flex-direction|animation.*|(?:margin|padding)-(?:left|top)|font-variant-position"
)
_BLOCKS = (
    "address, article, aside, blockquote, caption, center, dd, details, div, dl, dt, fieldset, "
    "figcaption, figure, footer, form, h1, h2, h3, h4, h5, h6, header, hr, legend, li, main, nav, "
    "ol, option, p, pre, section, summary, ul, br"
)
_BROWSER = f"""
{_BLOCKS} {{display: block}}
table, thead, tbody, tfoot, tr, td, th {{display: table}}
img, input, button, select, textarea {{display: inline-block}}
[hidden], noscript, noembed, iframe, datalist, rp, dialog:not([open]), svg title, svg desc,
select:not([size], [multiple]) option[selected] ~ option {{display: none}}
s, strike, del {{text-decoration: line-through}}
sup, rt, [role=doc-noteref] {{vertical-align: super}}
sub {{vertical-align: sub}}
small {{font-size: 83%}}
pre, textarea {{white-space: pre}}
"""
# A saved page has lost the style sheets that it links to. These classes mean the same in them all.
_USUAL_CLASSES = """
.sr-only, .visually-hidden, .visuallyhidden, .screen-reader-text, .element-invisible, .sortkey,
.d-none:not([class*="d-sm-"], [class*="d-md-"], [class*="d-lg-"], [class*="d-xl-"]),
.hidden:not([class*=":"]) {display: none}
.invisible {visibility: hidden}
"""


@dataclass(frozen=True)
class Look:
    """How an element's text appears."""

    removed: bool = False
    """It takes no room, so the cells after it move up."""
    concealed: str = ""
    """Why neither it nor anything inside it can be read."""
    visible: bool = True
    size: float = 16.0
    colour: tuple[float, ...] | None = None
    background: tuple[float, ...] | None = _WHITE
    """None where it is not known."""
    shift: str = ""
    keeps_lines: bool = False
    stacks_children: bool = False
    spreads_children: bool = False
    block: bool = False
    """It stands on lines of its own."""
    boxed: bool = False
    """It is set apart from its neighbours on the line."""
    content: str = ""
    """What a ::before or ::after rule writes, as CSS."""

    @property
    def unseen(self) -> str:
        """Why its own text cannot be read, or '' if it can."""
        clear = self.colour is not None and (self.colour[3] == 0 or self.colour == self.background)
        faint = self.removed or clear or not self.visible or self.size < _SMALLEST_FONT
        return self.concealed or ("the page hides it" if faint else "")


def _pixels(value: str, em: float = 16) -> float | None:
    found = re.fullmatch(r"([-+]?(?:\d+\.?\d*|\.\d+))([a-z%]*)", value.strip())
    units = {**_PIXELS, "em": em, "ex": em / 2, "ch": em / 2, "%": em / 100}
    return float(found[1]) * units[found[2]] if found and found[2] in units else None


def _colour(value: str) -> tuple[float, ...] | None:
    colour = parse_color(value)
    if colour is None or isinstance(colour, str) or colour.space not in ("srgb", "hsl", "hwb"):
        return None
    return (*(round(part or 0, 3) for part in colour.to("srgb").coordinates), colour.alpha)


def _is_out_of_sight(said: dict[str, str], size: float) -> bool:
    def length(name: str) -> float | None:
        return _pixels(said.get(name, ""), _SCREEN_WIDTH if "%" in said.get(name, "") else size)

    placed = said.get("position") in ("absolute", "fixed", "relative")
    moves = (
        "text-indent",
        "margin-left",
        "margin-top",
        *(("left", "right", "top") if placed else ()),
    )
    sides = (length(name) for name in ("width", "height", "max-width", "max-height"))
    cropped = re.search("hidden|clip", " ".join(v for k, v in said.items() if "overflow" in k))
    clear = re.fullmatch(r"0*\.?0+%?|0?\.0[0-4]\d*", said.get("opacity", ""))
    # A table or its cell grows to fit its text, whatever size it is given.
    boxed = not said.get("display", "").startswith("table")
    return bool(
        any((length(name) or 0) <= -_OFF_SCREEN for name in moves)
        or (placed and (length("left") or 0) >= 4 * _SCREEN_WIDTH)
        or (cropped and boxed and any(side is not None and side <= 1 for side in sides))
        or re.fullmatch(r"rect\((?:[01](?:px)?[ ,]*){4}\)", said.get("clip", ""))
        or re.match(r"inset\((?:50|100)%|circle\(0(?:px|%)?[ )]", said.get("clip-path", ""))
        or re.search(r"scale[xy]?\(0[,)]|translate[xy]?\(-\d{4}", said.get("transform", ""))
        or (clear and not any(name.startswith("animation") for name in said))
        or said.get("scale") == "0"
        or said.get("content-visibility") == "hidden"
    )


def _background(said: dict[str, str], behind: tuple[float, ...] | None) -> tuple[float, ...] | None:
    given = [
        value
        for name, value in said.items()
        if name in ("background", "background-color", "background-image")
    ]
    for value in given:
        colour = _colour(value)
        if value != "none" and not (colour and colour[3] == 0):
            return colour if len(given) == 1 else None
    return behind


@lru_cache(maxsize=10_000)
def _look(outer: Look, declarations: Declarations) -> Look:
    ordered = sorted(declarations, key=lambda declaration: declaration[2])
    written = {name: value for name, value, _ in ordered}
    said = {name: value.lower() for name, value in written.items()}
    font = re.search(r"(?:^| )(0|[\d.]+[a-z%]+)(?:/| )", said.get("font", ""))
    given = said.get("font-size", font[1] if font else "inherit")
    size = _pixels(given, outer.size)
    if size is None:
        size = {"inherit": outer.size, "smaller": outer.size * 0.83}.get(given, 14.0)
    concealed = outer.concealed
    if any("line-through" in value for name, value in said.items() if "decoration" in name):
        concealed = "it is struck out"
    if _is_out_of_sight(said, size):
        concealed = "the page hides it"
    display, align = said.get("display", "inline"), said.get("vertical-align", "")
    inline = display.startswith("inline") or display == "contents"
    lift = _pixels(align, size) or 0
    if said.get("position") == "relative":
        lift += (_pixels(said.get("bottom", ""), size) or 0) - (
            _pixels(said.get("top", ""), size) or 0
        )
    small = size < outer.size
    shift = said.get("font-variant-position", align)
    if small and (lift or align in ("top", "text-top")):
        shift = "sub" if lift < 0 else "super"
    gap = max(_pixels(said.get(f"{side}-left", ""), size) or 0 for side in ("margin", "padding"))
    floats = said.get("float", "none") != "none" or said.get("position") in ("absolute", "fixed")
    spacing, visibility = said.get("white-space"), said.get("visibility", "inherit")
    return Look(
        removed=outer.removed or display == "none",
        concealed=concealed,
        visible=outer.visible
        if visibility == "inherit"
        else visibility not in ("hidden", "collapse"),
        size=size,
        colour=outer.colour
        if said.get("color", "inherit") == "inherit"
        else _colour(said["color"]),
        background=_background(said, outer.background),
        shift=(shift if shift in ("super", "sub") else outer.shift) if inline else "",
        keeps_lines=spacing.startswith(("pre", "break")) if spacing else outer.keeps_lines,
        stacks_children="column" in said.get("flex-direction", "") or "grid" in display,
        spreads_children="flex" in display,
        block=display != "none" and (not inline or outer.stacks_children),
        boxed=floats
        or outer.spreads_children
        or display.startswith("inline-")
        or gap >= size / 2 > 0,
        content=written.get("content", ""),
    )


def _declarations(content: Any) -> Declarations:
    return tuple(
        (
            one.lower_name,
            tinycss2.serialize([v for v in one.value if v.type != "comment"]).strip(),
            one.important,
        )
        for one in tinycss2.parse_blocks_contents(content)
        if one.type == "declaration" and _RELEVANT.fullmatch(one.lower_name)
    )


_inline_declarations = lru_cache(maxsize=10_000)(_declarations)


def _on_screen(media: str) -> bool:
    """Whether a list of media queries takes in a desktop screen."""

    def holds(test: str) -> bool:
        if found := re.fullmatch(
            r"\( ?(min|max)-(?:device-)?width ?: ?(\S+?) ?\)|\( ?width ?([<>])=? ?(\S+?) ?\)", test
        ):
            edge = _pixels(found[2] or found[4]) or 0
            return (
                edge <= _SCREEN_WIDTH
                if found[1] == "min" or found[3] == ">"
                else edge >= _SCREEN_WIDTH
            )
        return test in ("", "all", "screen") or "landscape" in test

    queries = (" ".join(query.lower().split()).removeprefix("only ") for query in media.split(","))
    return any(
        all(map(holds, query.removeprefix("not ").split(" and "))) != query.startswith("not ")
        for query in queries
    )


def _rules(css: Any, depth: int = 0) -> Iterator[Any]:
    for rule in tinycss2.parse_stylesheet(css, skip_comments=True, skip_whitespace=True):
        if rule.type == "qualified-rule":
            yield rule
        elif rule.type == "at-rule" and rule.content and depth < 10:
            kind, test = rule.lower_at_keyword, tinycss2.serialize(rule.prelude).strip()
            supported = kind == "supports" and not test.startswith("not")
            if kind == "layer" or supported or (kind == "media" and _on_screen(test)):
                yield from _rules(rule.content, depth + 1)


def _matcher(css: list[str]) -> Any:
    matcher = cssselect2.Matcher()
    for rule in (rule for sheet in css for rule in _rules(sheet)):
        if declarations := _declarations(rule.content):
            try:
                selectors = cssselect2.compile_selector_list(rule.prelude)
            except (cssselect2.SelectorError, RecursionError):
                continue  # as a browser skips a rule that it does not understand
            for selector in selectors:
                matcher.add_selector(selector, declarations)
    return matcher


def _generated(content: str, element: Any) -> str:
    text = ""
    for part in tinycss2.parse_component_value_list(content):
        if part.type == "literal" and part.value == "/":
            break  # what follows is for screen readers
        if part.type == "string":
            text += part.value
        elif part.type == "function" and part.lower_name == "attr":
            text += element.get(tinycss2.serialize(part.arguments).strip() or "-", "")
    return re.sub("[\ue000-\uf8ff]", "", text)  # the pictures of an icon font


class Styles:
    """The look of each element of a page, and the text that its rules write before and after."""

    def __init__(self, root: Any) -> None:
        own = [one.text or "" for one in root.iter("style") if _on_screen(one.get("media", ""))]
        links = (link.get("rel", "").lower() for link in root.iter("link"))
        partial = any("stylesheet" in rel for rel in links) or any("@import" in css for css in own)
        matchers = _matcher([_BROWSER, _USUAL_CLASSES if partial else ""]), _matcher(own)
        self.looks: dict[Any, Look] = {}
        self.generated: dict[tuple[Any, str], tuple[str, Look]] = {}
        page = Look(background=None if partial else _WHITE)
        for wrapper in cssselect2.ElementWrapper.from_html_root(root).iter_subtree():
            element = wrapper.etree_element
            matched: dict[str | None, Declarations] = {None: ()}
            for n, matcher in enumerate(matchers):
                for _, _, pseudo, declarations in matcher.match(wrapper):
                    matched[pseudo] = matched.get(pseudo, ()) + declarations
                matched[None] += () if n else _from_attributes(element)
            if inline := element.get("style"):
                matched[None] += _inline_declarations(inline)
            outer = self.looks.get(element.getparent(), page)
            look = self.looks[element] = _look(outer, matched[None])
            if element.tag in ("html", "body"):
                # A page that hides its whole self does so until its script has run.
                size = look.size if look.size >= _SMALLEST_FONT else page.size
                self.looks[element] = replace(
                    page, size=size, colour=look.colour, background=look.background
                )
            for side in ("before", "after"):
                if side in matched:
                    added = _look(look, matched[side])
                    self.generated[element, side] = _generated(added.content, element), added


def _from_attributes(element: Any) -> Declarations:
    meanings = {"bgcolor": "background-color", "background": "background-image", "color": "color"}
    return tuple(
        (meanings[name], value, False) for name, value in element.items() if name in meanings
    )
