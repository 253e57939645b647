"""The few assertions that show that each step worked, chosen from how its screen changed."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice, pairwise
from typing import Any

from squiggle_rt._util.text import fold
from squiggle_rt.flows.execute.selectors import describe
from squiggle_rt.flows.export.commands import shortest
from squiggle_rt.flows.export.recorded import Frame, Item, Transition
from squiggle_rt.flows.export.texts import (
    LONGEST,
    is_a_sum,
    is_worth_checking,
    occurrence,
    steady_pattern,
)
from squiggle_rt.screen.model import short_id
from squiggle_rt.screen.naming import pattern_of
from squiggle_rt.screen.queries import RELATIONS
from squiggle_rt.screen.volatile import is_generated, is_numbered

_MOST_OF_A_KIND = 2
_MOST_VALUES = 4
_MOST_WITH_A_NUMBER = 3
_LOOK_BACK = 40
"""Steps. What was typed or seen before that is not looked for."""
_SUCCESS = re.compile(r"thank|success|\b(?:saved|placed|sent|confirmed)\b", re.IGNORECASE)
_TOTAL = re.compile(r"total|amount|\bsum\b|\bdue\b", re.IGNORECASE)


@dataclass(frozen=True)
class Check:
    selector: dict[str, Any]
    visible: bool = True
    tentative: bool = field(default=False, compare=False)
    """It may well differ between runs, so only a verified export has it."""
    decisive: bool = field(default=False, compare=False)
    """It would have failed, had its step done nothing."""
    of_a_row: bool = field(default=False, compare=False)
    """It says that a row has gone, which a step renamed, ticked or deleted."""

    def __str__(self) -> str:
        texts = {
            key: str(value).lower() if type(value) is bool else re.sub(r"\\(\W)", r"\1", value)
            for key, value in self.selector.items()
        }
        return f"{describe(texts)} is {'visible' if self.visible else 'gone'}"

    def command(self, **options: object) -> dict[str, Any]:
        name = "assertVisible" if self.visible else "assertNotVisible"
        return {name: shortest(self.selector | options)}

    def holds_on(self, frame: Frame) -> bool:
        """Errs towards no, for a selector that has more than a text."""
        if "checked" in self.selector:
            return self.selector in map(toggle_selector, frame.toggles)
        is_plain = list(self.selector) == ["text"]
        return is_plain and frame.shows(self.selector["text"]) == self.visible


def choose_checks(steps: Sequence[Transition]) -> dict[Transition, list[Check]]:
    inputs = [step for step in steps if step.is_an_input]
    last = next((step for step in reversed(inputs) if acts(step) or step.kind == "type"), None)
    chosen: dict[Transition, list[Check]] = {}
    latest: list[Check] = []
    for number, step in enumerate(inputs):
        if step.after and (acts(step) or step is last):
            change = _Change(inputs[max(0, number - _LOOK_BACK) : number + 1], step.after)
            checks = change.checks(None if step is last else inputs[number + 1])
            # A form shows its values anew each time that a picker closes.
            is_a_repeat = checks == latest and not (step is last or step.wrote)
            chosen[step], latest = [] if is_a_repeat else checks, checks or latest
    return chosen


def value_checks(value: str, texts: Iterable[str], entered: Sequence[str]) -> list[Check]:
    """For the shortest of these texts that has a typed value. Any of a few may have a number."""
    places = filter(None, (occurrence(value, text) for text in texts))
    most = 1 if any(map(str.isalpha, value)) else _MOST_WITH_A_NUMBER
    return distinct(
        Check({"text": f".*{pattern_of(found[0])}.*"})
        if len(found.string) > max(LONGEST, len(value))
        else Check({"text": steady_pattern(found.string, entered)})
        for found in sorted(places, key=lambda place: len(place.string))[:most]
    )


class _Change:
    """What the last of some steps did to the screen."""

    def __init__(self, steps: Sequence[Transition], after: Frame) -> None:
        self._step, self._steps, self._after = steps[-1], steps, after
        self._before = steps[-1].before or Frame([], "", "")
        self._entered = [step.typed for step in steps if step.typed]
        self._came = [text for text in after.texts if text not in self._before.texts]
        earlier = (step.before for step in reversed(steps) if step.before)
        self._page = next((frame for frame in earlier if frame.is_like(after)), None)
        """The same page when it was last seen: before this step, or before a form or a dialog."""

    def checks(self, following: Transition | None) -> list[Check]:
        """`following` is None for the step that the run was for."""
        is_last = following is None
        texts = list(self._after.texts) if is_last else self._came
        found = [*self._values_shown(texts), *self._sums(is_last), *self._toggled()]
        may_remove = is_last or self._step.wrote or "row" in self._step.target
        rows = islice(self._rows_gone(), _MOST_OF_A_KIND * may_remove)
        gone = [replace(check, of_a_row=True) for check in rows]
        shown_by_next = following and self._has_come(following.target.get("text", ""))
        if is_last and not self._tells([*found, *gone]):
            gone += islice(chain(self._closed(), self._lost()), 1)
        if is_last or not (shown_by_next or self._tells(found)):
            found += islice(self._landmarks(), 1)
        if is_last:
            messages = (c for c in self._landmarks() if _SUCCESS.search(c.selector["text"]))
            found += islice(messages, 1)
            found += islice(self._choices(), _MOST_OF_A_KIND)
        if not (shown_by_next or self._tells([*found, *gone])):
            found += islice(self._other_signs(), 1)
        elif gone and not found:
            # On a page that is still loading, anything is absent.
            found += islice(self._landmarks(), 1)
        if ticks(self._step) and not any("checked" in check.selector for check in found):
            # No selector tells a nameless box from those of other rows. "2 left" shows the tick.
            found += islice(self._counts(), 1)
        return [replace(c, decisive=self._tells([c])) for c in distinct([*found, *gone])]

    def _check(self, text: str) -> Check:
        return Check({"text": steady_pattern(text, self._entered)})

    def _values_shown(self, texts: Sequence[str]) -> Iterator[Check]:
        values = self._entered[-_MOST_VALUES:]
        return (check for value in values for check in value_checks(value, texts, self._entered))

    def _tells(self, checks: Iterable[Check]) -> bool:
        """Whether any would have failed, had the step done nothing."""
        return not all(check.holds_on(self._before) for check in checks)

    def _has_come(self, text: str) -> bool:
        return bool(text) and not self._before.shows(pattern_of(text))

    def _sums(self, is_last: bool) -> Iterator[Check]:
        """Totals, and sums that have changed. A list's prices show nothing about the step."""
        texts = list(self._after.texts)
        sums = [text for text in self._came if is_a_sum(text) and is_worth_checking(text)]
        captions = {text: caption for caption, text in pairwise(texts) if not is_a_sum(caption)}
        labelled = [text for text in sums if _TOTAL.search(f"{captions.get(text, '')} {text}")]
        if self._page:
            changed = [text for text in sums if text not in self._page.texts]
            chosen = [text for text in labelled if text in changed] or changed
        else:
            chosen = labelled or (sums if is_last and len(sums) == 1 else [])
        return map(self._check, chosen[-_MOST_OF_A_KIND:])

    def _toggled(self) -> Iterator[Check]:
        before = list(map(toggle_selector, self._before.toggles))
        after = list(map(toggle_selector, self._after.toggles))
        flipped = (
            selector
            for selector in after
            if selector and selector not in before and after.count(selector) == 1
            if selector | {"checked": not selector["checked"]} in before
        )
        return map(Check, islice(flipped, 1))

    def _rows_gone(self) -> Iterator[Check]:
        """A checkbox's label may hold its row's name among other words."""
        names = list(filter(None, self._named_rows()))
        page = filter(str.strip, self._page.texts) if self._page else ()
        rows = [text for text in page if any(occurrence(text, name) for name in names)]
        yield from self._gone(
            sorted(rows, key=lambda text: (bool(re.search(r"\d", text)), len(text)))
        )
        # A deletion is often confirmed by typing the name of what goes.
        for value in self._entered[-1:] if self._step.step.decision else ():
            pattern, origin = f".*{pattern_of(value)}.*", self._steps[0].before
            was_a_name = origin and value in origin.texts
            if was_a_name and not self._after.shows(pattern):
                yield Check({"text": pattern}, visible=False)

    def _named_rows(self) -> Iterator[str]:
        """What the steps since this page was last seen have erased, or picked a row by."""
        start = max((n for n, s in enumerate(self._steps) if s.before is self._page), default=0)
        for step in self._steps[start:]:
            if step.kind == "erase" and step.before:
                yield step.before.focus.get("value", "")
        # A row is ticked or opened some steps before it is deleted.
        for step in reversed(self._steps[start if not self._step.wrote else 0 :]):
            selector = step.target.get("selector") or {}
            if step.kind in ("tap", "swipe") and step.target.get("role") != "field":
                yield from (selector[key] for key in RELATIONS if key in selector)
                yield step.target.get("row", "")
                if step is not self._step and (step.before is self._page or ticks(step)):
                    yield step.target.get("text", "")

    def _gone(self, texts: Iterable[str]) -> Iterator[Check]:
        for text in dict.fromkeys(texts):
            if self._page and text in self._page.texts and is_worth_checking(text):
                pattern = steady_pattern(text, self._entered, numbers=True)
                if not self._after.shows(pattern):
                    yield Check({"text": pattern}, visible=False)

    def _landmarks(self) -> Iterator[Check]:
        """New texts: first those that no earlier screen had, and plain text before controls."""
        seen = {text for step in self._steps if step.before for text in step.before.texts}

        def rank(text: str) -> tuple[bool, ...]:
            is_control = bool(self._after.texts[text]["ref"])
            return text in seen, ".*" in steady_pattern(text, self._entered), is_control

        checks = map(self._check, sorted(filter(is_worth_checking, self._came), key=rank))
        return (check for check in checks if self._tells([check]))

    def _choices(self) -> Iterator[Check]:
        """What was picked on the way, and shows on a page that did not have it."""
        known = [frame for frame in (self._steps[0].before, self._page) if frame]
        for step in reversed(self._steps[1:-1]):
            text = step.target.get("text", "") if step.kind == "tap" else ""
            is_picked = step.target.get("role") != "field" and not step.step.decision
            is_new = text in self._after.texts and not any(text in frame.texts for frame in known)
            if is_picked and is_new and is_worth_checking(text):
                yield self._check(text)

    def _other_signs(self) -> Iterator[Check]:
        """For a step that brought no new words."""
        for value, box in self._before.fields.items():
            if value in self._entered and value not in self._after.fields:
                yield from self._moved_out(value, box)
        yield from self._lost()
        for value in self._entered[-1:] if self._step.kind == "type" else ():
            if value in self._after.fields:
                yield Check({"text": pattern_of(value)})
        yield from self._counts()

    def _counts(self) -> Iterator[Check]:
        for text in self._came:
            if len(text) <= LONGEST and re.search(r"\d", pattern := steady_pattern(text, (), True)):
                yield Check({"text": pattern}, tentative=True)

    def _closed(self) -> Iterator[Check]:
        """A form shows its values before it is saved too. Only its button's going tells."""
        text = self._step.target.get("text", "")
        if self._step.wrote and text in self._before.texts and is_worth_checking(text):
            pattern = steady_pattern(text, self._entered)
            if not self._after.shows(pattern):
                yield Check({"text": pattern}, visible=False)

    def _lost(self) -> Iterator[Check]:
        """What has left a page that is otherwise as it was, such as what a filter hides."""
        if self._page is self._before and self._step.kind != "swipe":
            texts = self._before.texts
            rows_first = sorted(texts, key=lambda text: bool(texts[text]["ref"]))
            yield from self._gone(t for t in rows_first if not self._after.shows(steady_pattern(t)))

    def _moved_out(self, value: str, box: Item) -> Iterator[Check]:
        """A text selector finds a value in its field as well as in the row that it became."""
        text, row = pattern_of(value), self._after.texts.get(value)
        if id := _steady_id(box["id"]):
            yield Check({"id": id, "text": text}, visible=False)
        for word, item in self._after.texts.items() if row else ():
            if row and word != value and word in self._before.texts and is_worth_checking(word):
                was, top = self._before.texts[word]["bounds"][1], item["bounds"][1]
                if box["bounds"][1] <= was and top < row["bounds"][1]:
                    yield Check({"text": text, "below": steady_pattern(word)})
                elif box["bounds"][1] >= was and top > row["bounds"][1]:
                    yield Check({"text": text, "above": steady_pattern(word)})


def acts(step: Transition) -> bool:
    """It does more than scroll, focus or type."""
    match step.kind:
        case "tap":
            return step.target.get("role") != "field"
        case "key":
            return step.step.action["key"] in ("enter", "back", "escape", "center")
        case "swipe":
            return bool(step.target) and step.step.action.get("direction") in ("left", "right")
    return step.kind in ("drag", "link", "launch", "tune") or step.wrote


def ticks(step: Transition) -> bool:
    return step.target.get("role") == "checkbox"


def toggle_selector(toggle: Item) -> dict[str, Any]:
    if fold(toggle["text"]) and is_worth_checking(toggle["text"]):
        return {"text": steady_pattern(toggle["text"], (), True), "checked": toggle["checked"]}
    id = _steady_id(toggle["id"])
    return {"id": id, "checked": toggle["checked"]} if id else {}


def _steady_id(id: str) -> str:
    id = short_id(id)
    return "" if is_generated(id) or is_numbered(id) else pattern_of(id)


def distinct(checks: Iterable[Check]) -> list[Check]:
    found: list[Check] = []
    for check in checks:
        if check not in found:
            found.append(check)
    return found
