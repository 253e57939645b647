"""What one text says that the policy refuses, and which of that is known to be harmless."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import product

import regex

from rails.config import DEFAULT_PATTERN, LANGUAGES, Deny
from rails.deny.harmless import Cover
from rails.deny.normalise import Line, clean, line_of, spaced
from rails.deny.words import phrases
from rails.deny.words.phrases import PhraseMatch, Tag

DEFAULT_WORDS = tuple(DEFAULT_PATTERN.replace(r"\s*", " ").split("|"))

_DEFAULT = regex.compile(DEFAULT_PATTERN, regex.IGNORECASE)
_PATTERN_SECONDS = 0.1
_SECONDS_A_CHARACTER = 2e-6
_TEXTS_REMEMBERED = 2048


@dataclass(frozen=True, slots=True)
class Finding:
    """One dangerous word in a text."""

    text: str
    word: str
    """What the pattern matched, or the default word that a language's entry stands for."""
    language: str | None = None
    """None for a match of the pattern itself."""
    said: str = ""
    """The entry's own words, as in a Line."""
    harmless: bool = False
    added: bool = False
    """The project's own word, which nothing built in excuses."""
    disputed: bool = False
    """It would be harmless, were its word not dangerous in another language."""


class Matcher:
    """Finds one policy's words. Raises TimeoutError when its pattern backtracks badly."""

    def __init__(self, deny: Deny) -> None:
        self.literal = deny.literal
        # A screen is judged again at every step, and little of it changes.
        self.read = lru_cache(_TEXTS_REMEMBERED)(self._read)
        self._deny = deny
        self._custom = deny.pattern != DEFAULT_PATTERN
        self._pattern = regex.compile(deny.pattern, regex.IGNORECASE)

    def _read(self, text: str, on_key: bool = False) -> tuple[Finding, ...]:
        """The pattern's matches, then the languages'. `on_key` counts a backspace as harmless."""
        cleaned = clean(text)
        split = spaced(cleaned)
        line = line_of(split)
        forms = dict.fromkeys((text, cleaned, " ".join(split.split())))
        counts = self._counts(forms)
        entries = phrases("deny").find(line)

        def findings(cover: Cover) -> Iterator[Finding]:
            for word, count in counts.items():
                added = not _DEFAULT.fullmatch(word)
                harmless = not added and _is_always_covered(word, count, line, cover)
                yield Finding(text, word, harmless=harmless, added=added)
            if counts and self._custom:
                yield from self._overshadowed(text, forms)
            for entry in entries:
                if entry.tag in self._in_force:
                    yield _finding(text, line, entry, cover.holds(entry.start, entry.end))

        found = []
        if counts or entries:
            cover = Cover(line)
            if not self.literal:
                cover.excuse(entries, on_key)
            found = list(findings(cover))
            if cover.disputed:
                cover.excuse_disputed()
                pairs = zip(found, findings(cover), strict=True)
                found = [replace(finding, disputed=lenient.harmless) for finding, lenient in pairs]
        if "\u200b" in text:
            # A zero-width space may stand inside a word or between two.
            parted = self._read(text.replace("\u200b", " "), on_key)
            found += (replace(finding, text=text) for finding in parted)
        return tuple(found)

    def inflected(self, text: str, line: Line) -> Iterator[Finding]:
        """The forms that count only in a question or a warning: "will be deleted"."""
        for entry in phrases("inflected").find(line):
            if entry.tag in self._in_force:
                yield _finding(text, line, entry, harmless=False)

    def _counts(self, forms: Iterable[str]) -> dict[str, int]:
        """Each match of the pattern, and how often the form that has it most has it."""
        most: dict[str, int] = {}
        for form in forms:
            seen: dict[str, int] = {}
            for match in self._pattern.finditer(form, timeout=self._patience(form)):
                word = " ".join(match[0].lower().split())
                seen[word] = seen.get(word, 0) + 1
                most[word] = max(most.get(word, 0), seen[word])
        return most

    def _overshadowed(self, text: str, forms: Iterable[str]) -> Iterator[Finding]:
        """The project's words that start in a default one: in `pay|payment`, `pay` always wins."""
        for form in forms:
            for match in self._longest.finditer(
                form, overlapped=True, timeout=self._patience(form)
            ):
                if not _DEFAULT.fullmatch(match[0]):
                    yield Finding(text, match[0].lower(), added=True)
                    return

    def _patience(self, text: str) -> float | None:
        """The default pattern cannot backtrack, and a timer costs more than searching with it."""
        return _PATTERN_SECONDS + len(text) * _SECONDS_A_CHARACTER if self._custom else None

    @cached_property
    def _longest(self) -> regex.Pattern[str]:
        return regex.compile(self._deny.pattern, regex.IGNORECASE | regex.POSIX)

    @cached_property
    def _in_force(self) -> frozenset[Tag]:
        languages = LANGUAGES if self._deny.languages == "all" else self._deny.languages
        words = [word for word in DEFAULT_WORDS if self._counts([word])]
        return frozenset(Tag(*pair) for pair in product(languages, words))


def _is_always_covered(word: str, count: int, line: Line, cover: Cover) -> bool:
    """Whether a default word, seen `count` times in the raw text, is excused each time."""
    if cover.is_empty():
        return False
    letters = word.replace(" ", "")
    spans = [m.span() for m in _DEFAULT.finditer(line.text) if m[0].replace(" ", "") == letters]
    return len(spans) >= count and all(cover.holds(*span) for span in spans)


def _finding(text: str, line: Line, entry: PhraseMatch, harmless: bool) -> Finding:
    said = line.text[entry.start : entry.end]
    return Finding(text, entry.tag.key, entry.tag.language, said, harmless)
