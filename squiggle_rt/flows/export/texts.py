"""A screen's text as a pattern that holds on the next run too."""

import re
from collections.abc import Iterator, Sequence

from rails.deny.money import has_amount
from rails.redact import MASK
from squiggle_rt.flows.naming import HIDDEN
from squiggle_rt.screen.naming import pattern_of
from squiggle_rt.screen.volatile import GLYPHS, VOLATILE

LONGEST = 80
_SUM = re.compile(r"(?<![\d.,])[-+\u2212]?\d[\d,.']*[.,]\d\d(?![.,]?\d)(?! ?(?:%|s\b|[kMG]i?B))")
_NUMBER = re.compile(r"\w*\d(?:[\w,.]*\w)?")
_TYPED_DATE = re.compile(r"(\d{4})-(0[1-9]|1[0-2])-(\d\d)")
_TYPED_NUMBER = re.compile(r"(0|[1-9]\d{0,11})(?:[.,](\d\d?))?")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_UNDER_WAY = re.compile(r"(?:…|\.\.\.)$|^(?:loading|saving|please wait)\b", re.IGNORECASE)


def is_a_sum(text: str) -> bool:
    return has_amount(text) or bool(_SUM.search(VOLATILE.sub("", text)))


def is_worth_checking(text: str) -> bool:
    """It has words of its own that will be there again, and is no sign of work under way."""
    steady = GLYPHS.sub("", VOLATILE.sub("", HIDDEN.sub("", text)))
    letters = sum(map(str.isalpha, _NUMBER.sub("", steady)))
    # "at" is all that is left of a date and a time, and one Chinese character is a word.
    fewest = (2 if steady == text else 4) if steady.isascii() else 1
    says_something = letters >= fewest or is_a_sum(text)
    return says_something and len(text) <= LONGEST and not _UNDER_WAY.search(text)


def occurrence(value: str, text: str) -> re.Match[str] | None:
    """Where the text has this value, other than as part of a longer word or number."""
    start = r"(?<![A-Za-z\d])(?<!\d[.,:/-])" if value[0].isascii() else ""
    end = r"(?![A-Za-z\d]|[.,:/-]\d)" if value[-1].isascii() else ""
    forms = "|".join((*_formatted(value), re.escape(value)))
    return re.search(f"{start}(?:{forms}){end}", text, re.IGNORECASE)


def _formatted(value: str) -> Iterator[str]:
    """Patterns for a typed date or number, as an app may show it: "Apr 1, 2027", "1,200.00"."""
    if date := _TYPED_DATE.fullmatch(value):
        year, month, day = rf"(?:{date[1][:2]})?{date[1][2:]}", int(date[2]), int(date[3])
        name, nth = rf"{_MONTHS[month - 1]}[a-z]*\.?", rf"0?{day}(?:st|nd|rd|th|\.)?"
        yield rf"(?:{name} {nth}|{nth} {name})(?:,? {date[1]}|(?!,? \d{{4}}))"
        yield rf"(?:0?{month}[./-]0?{day}|0?{day}[./-]0?{month})[./-]{year}"
        yield rf"{date[1]}[./]0?{month}[./]0?{day}"
    elif number := _TYPED_NUMBER.fullmatch(value):
        whole = f"{int(number[1]):,}".replace(",", "[,.' \u00a0\u202f]?")
        cents = (number[2] or "").rstrip("0")
        yield whole + (rf"[.,]{cents}0{{0,{2 - len(cents)}}}" if cents else "(?:[.,]00?)?")


def steady_pattern(text: str, entered: Sequence[str] = (), numbers: bool = False) -> str:
    """Times, codes and numbers match anything, but for sums and what was `entered`."""
    for value in sorted(entered, key=len, reverse=True):
        if found := occurrence(value, text):
            ends = text[: found.start()], text[found.end() :]
            head, tail = (steady_pattern(end, entered, numbers) for end in ends)
            return head + pattern_of(found[0]) + tail
    parts = HIDDEN.split(VOLATILE.sub(lambda found: _unless_a_sum(found[0]), text))
    pattern = ".*".join(_with_numbers(part, numbers) for part in parts)
    return re.sub(r"(?<!\\)\.\*(?:[ ,]*\.\*)+", ".*", pattern)


def _unless_a_sum(text: str) -> str:
    return text if has_amount(text) else MASK


def _with_numbers(text: str, numbers: bool) -> str:
    pattern, end = "", 0
    for number in _NUMBER.finditer(text):
        near = text[max(0, number.start() - 4) : number.end() + 4]
        if not (numbers or _SUM.fullmatch(number[0]) or has_amount(near)):
            pattern, end = pattern + pattern_of(text[end : number.start()]) + ".*", number.end()
    return pattern + pattern_of(text[end:])
