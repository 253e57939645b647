"""Times of day and countdowns in an app's text, which change with nobody touching anything."""

import re
from functools import lru_cache

_CLOCK = re.compile(
    # The look-behind keeps it out of prices and longer numbers.
    r"(?<![\d.,$€£¥₹])(?:(?P<time>\d{1,2}(?::[0-5]\d){1,2})(?:\.\d{1,3})?(?:\s?(?P<half>[ap])m\b)?(?!\d)"
    r"|(?P<count>\d{1,3})\s?(?:s|secs?|seconds?|(?:m|mins?|minutes?)(?= (?:ago|left)))\b)",
    re.IGNORECASE,
)
# A clock may be redrawn late. But "7:00" and "7:30" are two alarms, not one clock.
_SLACK = 29
_SLACK_WITH_AM_PM = 120


@lru_cache(maxsize=4096)
def without_clocks(text: str) -> str:
    """The text with each clock replaced by one fixed mark."""
    return _CLOCK.sub("⏱", text)


def could_have_ticked(then: str, now: str, seconds: float) -> bool:
    """Whether each clock in the text has moved no further than `seconds` allow."""
    for was, is_ in zip(_CLOCK.finditer(then), _CLOCK.finditer(now), strict=False):
        slack = _SLACK_WITH_AM_PM if was["half"] else _SLACK
        if abs(_seconds(was) - _seconds(is_)) > seconds + slack:
            return False
    return True


def _seconds(clock: re.Match[str]) -> int:
    """A bare "7:05" is taken as minutes and seconds."""
    parts = [int(part) for part in (clock["time"] or clock["count"]).split(":")]
    if clock["half"]:
        hour = parts[0] % 12 + (12 if clock["half"].lower() == "p" else 0)
        parts = [hour, *parts[1:], 0][:3]
    return sum(part * 60**place for place, part in enumerate(reversed(parts)))
