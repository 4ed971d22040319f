"""Text as LaTeX source that prints as it reads, under pdfLaTeX too."""

import re
import unicodedata

from anyascii import anyascii

_SPECIAL = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_"}
    # Named, because BibTeX counts a brace even after a backslash.
    | {"{": r"\textbraceleft{}", "}": r"\textbraceright{}", "\\": r"\textbackslash{}"}
    | {"~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}"}
    | {'"': "”", "`": "{`}", "\u00a0": "~", "\u202f": r"\,"}
    | {"≤": r"$\leq$", "≥": r"$\geq$", "−": "$-$", "×": r"$\times$", "°": r"$^\circ$"}
    | {"µ": r"$\mu$", "μ": r"$\mu$", "²": r"\textsuperscript{2}", "³": r"\textsuperscript{3}"}
    | {chr(0x2080 + n): rf"\textsubscript{{{n}}}" for n in range(10)}
)
_NATIVE = {*map(chr, range(0x100)), *"–—‘’“”…œŒłŁı€"} - {*"ÐðÞþ«»"}
"""The characters that pdfLaTeX prints in any font encoding."""
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308", "`'^~=u.\"", strict=True)
) | dict(zip("\u030a\u030b\u030c\u0323\u0327\u0331", "rHvdcb", strict=True))
_CAPITALS = ("ÀÁÃẢẠÂẦẤẪẨẬĂẰẮẴẲẶÈÉẼẺẸÊỀẾỄỂỆÌÍĨỈ", "ỊÒÓÕỎỌÔỒỐỖỔỘƠỜỚỠỞỢÙÚŨỦỤƯỪỨỮỬỰỲÝỸ")
_T5 = {letter: slot for slot, letter in enumerate("ỶỷỴỵĐđ", 26)} | {
    letter: slot for slot, letter in enumerate("".join(row + row.lower() for row in _CAPITALS), 128)
}
"""Where the font encoding T5 has each Vietnamese letter."""
_T5 |= {"«": 19, "»": 20}


def escape(text: str) -> str:
    """Text on one line that LaTeX prints as it is."""
    line = re.sub(r"[\x00-\x20\x7f-\x9f\u2028\u2029]+", " ", unicodedata.normalize("NFC", text))
    line = re.sub(r'(?<![^\s(])"(?=\S)', "“", line)
    return re.sub(r"-(?=-)", "-{}", line.translate(_SPECIAL))


def _glyph(character: str) -> str:
    if character in _T5:
        # By its file, since the encoding itself needs a package that small installations lack.
        font = r"\font\x=t5-lmr10 at \csname f@size\endcsname pt"
        return rf"{{{font} \x\char{_T5[character]} }}"
    letter, mark = (parts := unicodedata.normalize("NFD", character))[0], parts[1:]
    if letter.isascii() and mark in _ACCENTS:
        dotless = letter == "i" and unicodedata.combining(mark) == 230  # the mark is above
        return "\\" + _ACCENTS[mark] + (r"{\i}" if dotless else f"{{{letter}}}")
    return escape(anyascii(character))


def letters(source: str) -> list[str]:
    """Lines that teach pdfLaTeX the characters of this source that it lacks.

    Latin letters keep their accents, and other scripts are transliterated. XeLaTeX and LuaLaTeX
    never look at these definitions, and print the characters themselves.
    """
    return [
        rf"\expandafter\def\csname u8:\detokenize{{{character}}}\endcsname{{{_glyph(character)}}}"
        for character in sorted({*source} - _NATIVE)
    ]
