"""Words: one spelling for comparing them, and whether a text is legible enough to search."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache
from typing import Literal

from terriscan_lib.model.numbers import SUPERSCRIPTS
from terriscan_lib.model.records import Record

ARABIC = re.compile("[\u0621-\u064a\u0671-\u06d3\ufb50-\ufdff\ufe70-\ufefc]")

_FOOTNOTE = re.compile(f"(?<![mM])[{SUPERSCRIPTS}]+")
_MARKS = re.compile("[\u0300-\u036f\u0610-\u061a\u064b-\u065f\u0670\u0640\u200b-\u200f\u00ad]")
_LETTERS = {"đ": "d", "ð": "d", "ة": "ه", "ى": "ي", "ی": "ي", "ک": "ك", "ھ": "ه", "œ": "oe"}
_LETTERS |= {chr(zero + n): str(n) for zero in (0x660, 0x6F0) for n in range(10)}
_VARIANT = re.compile(f"[{''.join(_LETTERS)}]")
# A question mark beside a letter stands for a letter that an export lost.
_TOKEN = re.compile(r"[km]?m2\b|\??[^\W\d_]+(?:\?+[^\W\d_]*)*|\d+|%")
_ARTICLE = re.compile("^(?:[وبف]?ال|لل)(?=..)")


def plain(text: str) -> str:
    """The text in lower case, without accents or footnote marks, but with its punctuation."""
    if text.isascii():
        return text.lower()
    text = _MARKS.sub("", unicodedata.normalize("NFKD", _FOOTNOTE.sub(" ", text)).casefold())
    return _VARIANT.sub(lambda letter: _LETTERS[letter[0]], text)


@lru_cache(maxsize=100_000)
def fold(text: str) -> str:
    """The text's words and numbers in `plain` spelling, one space apart.

    >>> fold("Rabat-Salé-Kénitra (2014)")
    'rabat sale kenitra 2014'
    """
    return " ".join(_TOKEN.findall(plain(text)))


def _stem(word: str) -> str:
    word = word.rstrip("?")
    if ARABIC.match(word):
        return _ARTICLE.sub("", word)
    if len(word) > 4 and word.endswith("ies"):
        return word[:-3] + "y"
    if len(word) > 3:
        word = word.removesuffix("s")
    if len(word) > 4:
        word = word.removesuffix("ie") + "y" if word.endswith("ie") else word.rstrip("e")
    return word


@lru_cache(maxsize=100_000)
def stems(text: str) -> tuple[str, ...]:
    """The text's folded words, without plural endings or Arabic articles."""
    # Without their accents, "year" and the country's name would both read as "male".
    text = unicodedata.normalize("NFC", text).lower().replace("năm", "year")
    text = re.sub("vi[eệ]t nam", "vietnam", text)
    return tuple(_stem(word) for word in fold(text).split())


def tidy(text: str) -> str:
    """The text on one line, with single spaces and none at its ends."""
    return " ".join(text.split())


# Legibility

ILLEGIBLE = "\ufffd"
"""Stands for a character that is unknown, cut short or printed over another."""
RECOGNISED = "is a picture whose text was read by a machine, which may have misread it"
"""The `detail` of the flaw of a scanned page that has a text layer."""
READ_BY_OCR = "was read by OCR, which may have misread it"
"""The `detail` of the flaw of a scanned page that TerriScan itself has read."""


class Flaw(Record):
    """A part of a document in which finding nothing proves nothing."""

    part: str
    """Its name, such as "page 3"."""
    kind: Literal["scan", "garbled", "language"]
    detail: str
    """What is wrong, worded to follow the part's name."""

    def __str__(self) -> str:
        return f"{self.part} {self.detail}"


# TCVN3 and VNI are Vietnamese encodings from before Unicode.
_TCVN3 = str.maketrans(
    "¸µ¶·¹¨¾»¼½Æ©ÊÇÈÉËÐÌÎÏÑªÕÒÓÔÖÝ×ØÜÞãßáâä«èåæçé¬íêëìîóïñòô\xadøõö÷ùúûüþ®§¡¢£¤¥¦",
    "áàảãạăắằẳẵặâấầẩẫậéèẻẽẹêếềểễệíìỉĩịóòỏõọôốồổỗộơớờởỡợúùủũụưứừửữựỳỷỹỵđĐĂÂÊÔƠƯ",
)
_TCVN3_SIGN = re.compile(r"[a-zA-Z][¸µ¶¹¨¾©×¬÷«][a-z]|[®§][a-zà-ÿ]|\xad[¬êíîë]|\bsè\b")
_VNI_SIGN = re.compile("[aeo][ùøûï](?![a-z]{3})|[aeo][âáàåä](?=[ncmtpui]\\b|ng)|öô|\\bñ[aeoiu]")
_DAMAGE = re.compile(
    "[\ufffd\ue000-\uefff\x00\x01\x03-\x08\x0e-\x1f\x80-\x9f]|[ÃØÙ][\x80-\xbf]"
    r"|[a-zA-Z]\?+[a-z]\b|[a-zA-Z]\?+[a-z]{2}|\?\?\?|\(cid:\d"
    "|[a-z][\u0180-\u019f\u01a2-\u01ae][a-z]"
)
# What a wrong encoding leaves: UTF-8 read byte by byte, another script inside a Latin word, Arabic
# as a run of accented capitals, or a Vietnamese tone as a letter of its own.
_MISREAD = re.compile(
    "[a-z]Ã[\xa0-\xbf]|(?:[ØÙطظ][\xa1-\xaa\xac-\xba‚-…†ˆŠ]){2}|á[º»]"
    "|[A-Za-z][\u0400-\u04ff\u0621-\u064a\u0e00-\u0e7f\u3400-\ud7af]©?[a-z]"
    "|[Á-ÖØ-ß]{2}[Á-ÖØ-í]{2}|[a-zâêô][ÌÒÞ]|[âêô][ìòþ]"
    "|[Á-ÖØ-ò]{5}|[A-Za-z]\ufffd[a-z]"
)
# The commonest words of each language. Under "" are those of languages that are not searched.
_COMMON = {
    "en": "the of and to in for is with by that",
    "fr": "le la les des et du de est dans pour par une",
    "es": "el la los las del de y por en según con una",
    "pt": "os as do da dos das de em por não com uma",
    "vi": "và của các số theo năm trong được dân tổng",
    "id": "dan yang dengan untuk menurut dari pada dalam tahun jumlah",
    "": "der die und das nach von mit für ist della delle che per il gli sono nel het een van "
    "voor ve bir için ile göre kwa ya wa katika się oraz według",
}
_WORDS = {language: frozenset(words.split()) for language, words in _COMMON.items()}
_OTHER_SCRIPT = re.compile("[\u0370-\u05ff\u0700-\u074f\u0900-\u1cff\u2d30-\u2d7f\u3040-\ud7af]")
_PERSIAN = re.compile("[پچژگٹڈڑںے]")


def is_tcvn3(text: str) -> bool:
    """Whether the text looks like Vietnamese in the TCVN3 encoding, read as Latin-1."""
    return bool(re.search("[\xa1-\xfe]", text)) and len(_TCVN3_SIGN.findall(text)) >= max(
        2, len(text) / 400
    )


def from_tcvn3(text: str) -> str:
    """Vietnamese typed for the .VnTime fonts, as Unicode. Text already in Unicode is kept."""
    return text if re.search("[\u0100-\u1eff]", text) else text.translate(_TCVN3)


def language_of(text: str) -> str | None:
    """The text's language: en, fr, es, pt, ar, vi or id; '' for another; None if too short."""
    text = text[:20_000]
    words = Counter(text.lower().split())
    letters = sum(len(word) * n for word, n in words.items() if word.isalpha())
    if len(_OTHER_SCRIPT.findall(text)) > max(10, letters / 2):
        return ""
    if (arabic := len(ARABIC.findall(text))) > max(10, letters / 2):
        return "" if len(_PERSIAN.findall(text)) > arabic / 50 else "ar"
    counts = {language: sum(words[word] for word in known) for language, known in _WORDS.items()}
    best = max(counts, key=lambda language: counts[language])
    if not best and (len(_WORDS[""] & words.keys()) < 4 or counts[best] < words.total() / 25):
        return None
    return best if counts[best] >= 3 else None


def flaw_in(part: str, text: str) -> Flaw | None:
    """The flaw of a part whose text is garbled or in another language, or None if it is legible."""
    text = text[:20_000]
    if is_tcvn3(text):
        detail = "is in the legacy TCVN3 encoding, and its letters were converted by rule"
        return Flaw(part=part, kind="garbled", detail=detail)
    if len(_VNI_SIGN.findall(text)) >= max(4, len(text) / 100):
        return Flaw(part=part, kind="garbled", detail="is in the legacy VNI encoding")
    if len(_MISREAD.findall(text)) >= max(1, len(text) / 500):
        return Flaw(part=part, kind="garbled", detail="is not in the encoding that it was read in")
    if len(_DAMAGE.findall(text)) >= max(3, len(text) / 500):
        return Flaw(part=part, kind="garbled", detail="has lost or damaged letters")
    language = language_of(text)
    if language == "":
        return Flaw(part=part, kind="language", detail="is in a language that is not searched")
    # A font with a wrong character map gives long words that nobody could pronounce.
    words = re.findall("[A-Za-z]{5,}", text) if language is None else []
    if sum(bool(re.search("(?i)[^aeiouy]{5}", word)) for word in words) > max(4, len(words) / 4):
        return Flaw(part=part, kind="garbled", detail="has a text layer that does not form words")
    return None
