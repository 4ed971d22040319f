"""What a page's own CSS does to its text, in a browser on a desktop screen: hide, raise or add."""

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

# Lengths are in CSS pixels.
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
    "|vertical-align|content.*|white-space|float|flex-direction|animation.*"
    "|(?:margin|padding)-(?:left|top)|font-variant-position"
)
_BLOCKS = (
    "address, article, aside, blockquote, caption, center, dd, details, div, dl, dt, fieldset, "
    "figcaption, figure, footer, form, h1, h2, h3, h4, h5, h6, header, hr, legend, li, main, nav, "
    "ol, option, p, pre, section, summary, ul, br"
)
_BROWSER_DEFAULTS = f"""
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
class Appearance:
    """How an element's text appears."""

    removed: bool = False
    """It takes no room, so the cells after it move up."""
    concealed: str = ""
    """Why neither it nor anything inside it can be read."""
    visible: bool = True
    size: float = 16.0
    colour: tuple[float, ...] | None = None
    background: tuple[float, ...] | None = _WHITE
    """The colour behind it as red, green, blue and opacity from 0 to 1, or None if unknown."""
    shift: str = ""
    """"super" above the line, "sub" below it, and otherwise empty."""
    keeps_lines: bool = False
    """The line breaks of its source are shown."""
    stacks_children: bool = False
    """Its children stand one above another, as in a grid."""
    spreads_children: bool = False
    """Its children are boxes of their own, as in a flex container."""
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
    """A CSS length in pixels, or None if it is none. `em` is the size of the font."""
    match = re.fullmatch(r"([-+]?(?:\d+\.?\d*|\.\d+))([a-z%]*)", value.strip())
    units = {**_PIXELS, "em": em, "ex": em / 2, "ch": em / 2, "%": em / 100}
    return float(match[1]) * units[match[2]] if match and match[2] in units else None


def _colour(value: str) -> tuple[float, ...] | None:
    colour = parse_color(value)
    if colour is None or isinstance(colour, str) or colour.space not in ("srgb", "hsl", "hwb"):
        return None
    return (*(round(part or 0, 3) for part in colour.to("srgb").coordinates), colour.alpha)


def _is_out_of_sight(css: dict[str, str], size: float) -> bool:
    """Whether the properties move an element off the screen, crop it or make it transparent."""

    def length(name: str) -> float | None:
        return _pixels(css.get(name, ""), _SCREEN_WIDTH if "%" in css.get(name, "") else size)

    placed = css.get("position") in ("absolute", "fixed", "relative")
    moves = (
        "text-indent",
        "margin-left",
        "margin-top",
        *(("left", "right", "top") if placed else ()),
    )
    sides = (length(name) for name in ("width", "height", "max-width", "max-height"))
    cropped = re.search("hidden|clip", " ".join(v for k, v in css.items() if "overflow" in k))
    clear = re.fullmatch(r"0*\.?0+%?|0?\.0[0-4]\d*", css.get("opacity", ""))
    # A table or its cell grows to fit its text, whatever size it is given.
    boxed = not css.get("display", "").startswith("table")
    return bool(
        any((length(name) or 0) <= -_OFF_SCREEN for name in moves)
        or (placed and (length("left") or 0) >= 4 * _SCREEN_WIDTH)
        or (cropped and boxed and any(side is not None and side <= 1 for side in sides))
        or re.fullmatch(r"rect\((?:[01](?:px)?[ ,]*){4}\)", css.get("clip", ""))
        or re.match(r"inset\((?:50|100)%|circle\(0(?:px|%)?[ )]", css.get("clip-path", ""))
        or re.search(r"scale[xy]?\(0[,)]|translate[xy]?\(-\d{4}", css.get("transform", ""))
        or (clear and not any(name.startswith("animation") for name in css))
        or css.get("scale") == "0"
        or css.get("content-visibility") == "hidden"
    )


def _background(css: dict[str, str], behind: tuple[float, ...] | None) -> tuple[float, ...] | None:
    """The colour behind an element's text, or None if a picture or several rules decide it."""
    given = [
        value
        for name, value in css.items()
        if name in ("background", "background-color", "background-image")
    ]
    for value in given:
        colour = _colour(value)
        if value != "none" and not (colour and colour[3] == 0):
            return colour if len(given) == 1 else None
    return behind


@lru_cache(maxsize=10_000)
def _appearance(outer: Appearance, declarations: Declarations) -> Appearance:
    """The appearance of an element, from its parent's and from the declarations that match it."""
    ordered = sorted(declarations, key=lambda declaration: declaration[2])
    written = {name: value for name, value, _ in ordered}
    css = {name: value.lower() for name, value in written.items()}
    font = re.search(r"(?:^| )(0|[\d.]+[a-z%]+)(?:/| )", css.get("font", ""))
    given = css.get("font-size", font[1] if font else "inherit")
    size = _pixels(given, outer.size)
    if size is None:
        size = {"inherit": outer.size, "smaller": outer.size * 0.83}.get(given, 14.0)
    concealed = outer.concealed
    if any("line-through" in value for name, value in css.items() if "decoration" in name):
        concealed = "it is struck out"
    if _is_out_of_sight(css, size):
        concealed = "the page hides it"
    display, align = css.get("display", "inline"), css.get("vertical-align", "")
    inline = display.startswith("inline") or display == "contents"
    lift = _pixels(align, size) or 0
    if css.get("position") == "relative":
        bottom, top = (_pixels(css.get(side, ""), size) or 0 for side in ("bottom", "top"))
        lift += bottom - top
    small = size < outer.size
    shift = css.get("font-variant-position", align)
    if small and (lift or align in ("top", "text-top")):
        shift = "sub" if lift < 0 else "super"
    gap = max(_pixels(css.get(f"{side}-left", ""), size) or 0 for side in ("margin", "padding"))
    floats = css.get("float", "none") != "none" or css.get("position") in ("absolute", "fixed")
    spacing, visibility = css.get("white-space"), css.get("visibility", "inherit")
    visible = outer.visible if visibility == "inherit" else visibility not in ("hidden", "collapse")
    colour = css.get("color", "inherit")
    boxed = floats or outer.spreads_children or display.startswith("inline-")
    return Appearance(
        removed=outer.removed or display == "none",
        concealed=concealed,
        visible=visible,
        size=size,
        colour=outer.colour if colour == "inherit" else _colour(colour),
        background=_background(css, outer.background),
        shift=(shift if shift in ("super", "sub") else outer.shift) if inline else "",
        keeps_lines=spacing.startswith(("pre", "break")) if spacing else outer.keeps_lines,
        stacks_children="column" in css.get("flex-direction", "") or "grid" in display,
        spreads_children="flex" in display,
        block=display != "none" and (not inline or outer.stacks_children),
        boxed=boxed or gap >= size / 2 > 0,
        content=written.get("content", ""),
    )


def _declarations(content: Any) -> Declarations:
    """The declarations of a rule or a style attribute that bear on what can be read."""
    return tuple(
        (
            item.lower_name,
            tinycss2.serialize([v for v in item.value if v.type != "comment"]).strip(),
            item.important,
        )
        for item in tinycss2.parse_blocks_contents(content)
        if item.type == "declaration" and _RELEVANT.fullmatch(item.lower_name)
    )


_inline_declarations = lru_cache(maxsize=10_000)(_declarations)


def _on_screen(media: str) -> bool:
    """Whether a list of media queries takes in a desktop screen."""

    def holds(test: str) -> bool:
        if match := re.fullmatch(
            r"\( ?(min|max)-(?:device-)?width ?: ?(\S+?) ?\)|\( ?width ?([<>])=? ?(\S+?) ?\)", test
        ):
            edge = _pixels(match[2] or match[4]) or 0
            at_least = match[1] == "min" or match[3] == ">"
            return edge <= _SCREEN_WIDTH if at_least else edge >= _SCREEN_WIDTH
        return test in ("", "all", "screen") or "landscape" in test

    queries = (" ".join(query.lower().split()).removeprefix("only ") for query in media.split(","))
    return any(
        all(map(holds, query.removeprefix("not ").split(" and "))) != query.startswith("not ")
        for query in queries
    )


def _rules(css: Any, depth: int = 0) -> Iterator[Any]:
    """The rules of a style sheet that apply on a desktop screen."""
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
    """The text that the `content` of a ::before or ::after rule writes."""
    text = ""
    for part in tinycss2.parse_component_value_list(content):
        if part.type == "literal" and part.value == "/":
            break  # what follows is for screen readers
        if part.type == "string":
            text += part.value
        elif part.type == "function" and part.lower_name == "attr":
            text += element.get(tinycss2.serialize(part.arguments).strip() or "-", "")
    return re.sub("[\ue000-\uf8ff]", "", text)  # the pictures of an icon font


def _from_attributes(element: Any) -> Declarations:
    """The declarations that old attributes such as bgcolor stand for."""
    meanings = {"bgcolor": "background-color", "background": "background-image", "color": "color"}
    return tuple(
        (meanings[name], value, False) for name, value in element.items() if name in meanings
    )


class Styles:
    """The appearance of each element of a page, and the text that its rules write around it."""

    def __init__(self, root: Any) -> None:
        own = [
            element.text or ""
            for element in root.iter("style")
            if _on_screen(element.get("media", ""))
        ]
        links = (link.get("rel", "").lower() for link in root.iter("link"))
        lacks_sheets = any("stylesheet" in rel for rel in links) or any(
            "@import" in css for css in own
        )
        matchers = (
            _matcher([_BROWSER_DEFAULTS, _USUAL_CLASSES if lacks_sheets else ""]),
            _matcher(own),
        )
        self.appearances: dict[Any, Appearance] = {}
        self.generated: dict[tuple[Any, str], tuple[str, Appearance]] = {}
        page = Appearance(background=None if lacks_sheets else _WHITE)
        for wrapper in cssselect2.ElementWrapper.from_html_root(root).iter_subtree():
            element = wrapper.etree_element
            matched: dict[str | None, Declarations] = {None: ()}
            for n, matcher in enumerate(matchers):
                for _, _, pseudo, declarations in matcher.match(wrapper):
                    matched[pseudo] = matched.get(pseudo, ()) + declarations
                matched[None] += () if n else _from_attributes(element)
            if inline := element.get("style"):
                matched[None] += _inline_declarations(inline)
            outer = self.appearances.get(element.getparent(), page)
            appearance = self.appearances[element] = _appearance(outer, matched[None])
            if element.tag in ("html", "body"):
                # A page that hides its whole self does so until its script has run.
                size = appearance.size if appearance.size >= _SMALLEST_FONT else page.size
                self.appearances[element] = replace(
                    page, size=size, colour=appearance.colour, background=appearance.background
                )
            for side in ("before", "after"):
                if side in matched:
                    added = _appearance(appearance, matched[side])
                    self.generated[element, side] = _generated(added.content, element), added
