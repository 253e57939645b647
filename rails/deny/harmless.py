"""Which words of a line the listed excuses account for. An excuse covers its own words only."""

from rails.deny.normalise import Line
from rails.deny.words import phrases
from rails.deny.words.phrases import PhraseMatch


class Cover:
    """The harmless parts of a line: none, until `excuse` finds some."""

    def __init__(self, line: Line) -> None:
        self._line = line
        self._covered = bytearray(len(line.text))
        self._disarmed: set[tuple[int, int]] = set()
        self.disputed: list[tuple[int, int]] = []
        """Where it is harmless in one language and dangerous in another."""

    def excuse(self, entries: list[PhraseMatch], on_key: bool) -> None:
        """`entries` are the line's dangerous phrases, in every language."""
        excuses = phrases("harmless").find(self._line)
        if excuses:
            self._cover_phrases(excuses, entries, on_key)
            self._disarm_neighbours(excuses, entries)

    def excuse_disputed(self) -> None:
        for start, end in self.disputed:
            self._cover(start, end)

    def holds(self, start: int, end: int) -> bool:
        return (start, end) in self._disarmed or 0 not in self._covered[start:end]

    def is_empty(self) -> bool:
        return 1 not in self._covered

    def _cover_phrases(
        self, excuses: list[PhraseMatch], entries: list[PhraseMatch], on_key: bool
    ) -> None:
        dangerous = {(start, end) for start, end, _, _ in entries}
        dangerous_in = {(start, end, tag.language) for start, end, tag, _ in entries}
        for start, end, tag, _ in excuses:
            if tag.key == "backspace" and on_key and end - start == len(self._line.text):
                self._cover(start, end)
            # Harmless here and dangerous there is dangerous: French "confirmé" without its
            # accent is Portuguese for "confirm".
            disputed = (start, end) in dangerous and (start, end, tag.language) not in dangerous_in
            if tag.key == "phrases" and disputed:
                self.disputed.append((start, end))
            elif tag.key == "phrases" and self._is_unbroken(start, end):
                self._cover(start, end)

    def _disarm_neighbours(self, excuses: list[PhraseMatch], entries: list[PhraseMatch]) -> None:
        """A word such as "don't" disarms the entry beside it, in its own language and clause."""
        beside = set()
        for start, end, tag, _ in excuses:
            if tag.key == "before" and self._is_unbroken(start, end + 1):
                beside.add((tag.language, "before", end))
            elif tag.key == "after" and start and self._is_unbroken(start - 1, end):
                beside.add((tag.language, "after", start))
        for start, end, tag, solid in entries:
            near = (tag.language, "before", start), (tag.language, "after", end)
            if not beside.isdisjoint(near) and self._is_unbroken(start, end):
                self._disarmed.add((start, end))
                if solid:
                    self._cover(start, end)

    def _cover(self, start: int, end: int) -> None:
        self._covered[start:end] = b"\1" * (end - start)

    def _is_unbroken(self, start: int, end: int) -> bool:
        return "\n" not in self._line.clauses[start : end - 1]
