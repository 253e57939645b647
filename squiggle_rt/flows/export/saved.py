"""What a run should have saved, and the checks that show it on a screen after a restart."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, takewhile

from squiggle_rt.flows.export.checks import Check, acts, distinct, ticks, value_checks
from squiggle_rt.flows.export.draft import PREPARES, Draft
from squiggle_rt.flows.export.recorded import Frame, Transition
from squiggle_rt.flows.export.texts import is_a_sum, occurrence
from squiggle_rt.screen.patterns import matcher, unescaped

SEARCHES = re.compile(r"search|filter", re.IGNORECASE)
_MOST_VALUES = 6


class Saved:
    """It offers no check that held on the same page before the run changed it."""

    def __init__(self, draft: Draft) -> None:
        self.steps = steps = list(draft.commands)
        self.sign_in = _sign_in(steps)
        """The steps of a sign-in that came before what the run was for."""
        self.entered = [step.typed for step in steps if step.typed]
        prepared = len(list(takewhile(lambda step: step.kind in PREPARES, steps)))
        self.opening = steps[: steps.index(self.sign_in[-1]) + 1 if self.sign_in else prepared]
        """The steps that only make the app ready."""
        rest = steps[len(self.opening) :]
        entries = [step for step in rest if _enters_data(step, steps)][-_MOST_VALUES:]
        checks = [(check, step) for step in rest for check in draft.checks.get(step, ())]
        removals = [(check, step) for check, step in checks if check.of_a_row]
        undone = {entry: check for entry in entries for check in _undoing(entry, removals)}
        self.undone = list(undone.values())
        """That rows have gone which the run itself had made. The app began without them too."""
        left = (step for step in entries if not (step in undone or _is_erased(step, steps)))
        self.unseen = {step.typed: step for step in left}
        """The typed values that no screen has shown since the restart."""
        self.seen: list[str] = []
        sent = {_next_act(step, steps) for step in entries}
        self._saves = [step for step in rest if step.wrote or step in sent]
        # Where no request is seen, a sign-in is known only by its secret.
        self._saves += [_next_act(step, steps) for step in rest if _types_a_secret(step)]
        self.last = last = next(reversed(draft.checks), steps[-1])
        """The step that the run was for."""
        self._checks = [
            (check, step)
            for check, step in checks
            if step in self._saves or step is last or "checked" in check.selector or check.of_a_row
        ]
        self._on_the_way = [c for c, step in removals if not (step in self._saves or step is last)]
        """That rows have gone before the last step. They are checked, but end no search."""
        self._taken: list[Check] = []

    @property
    def is_shown(self) -> bool:
        return self.has_a_result(self._taken) and not self.unseen

    @property
    def only_the_last_saves(self) -> bool:
        return all(step is self.last for step in (*self._saves, *(s for _, s in self._checks)))

    def has_a_result(self, checks: Iterable[Check]) -> bool:
        return any(check not in self._on_the_way for check in checks)

    def checks_on(self, frame: Frame) -> list[Check]:
        """Those that are not yet taken."""
        found = chain(*self._values_on(frame).values(), self._results_on(frame))
        return [check for check in distinct(found) if check not in self._taken]

    def take(self, frame: Frame) -> list[Check]:
        """The checks to make on this screen, which are not looked for again."""
        found = self.checks_on(frame)
        for value in self._values_on(frame):
            self.seen.append(value)
            del self.unseen[value]
        self._taken += found
        return found

    def pages_that_showed_it(self) -> Iterator[Frame]:
        """Where the run saw what is still sought, once it had left the form."""
        for value, entry in self.unseen.items():
            later = self.steps[self.steps.index(entry) :]
            on_form = [n for n, step in enumerate(later) if _is_on(step, entry.before)]
            frames = (step.after for step in reversed(later[max(on_form, default=0) :]))
            yield from (f for f in frames if f and any(occurrence(value, t) for t in f.texts))
        if not self.has_a_result(self._taken):
            yield from (step.after for _, step in reversed(self._checks) if step.after)

    def pages_before(self) -> Iterator[Frame]:
        """Where the run was before it saved: its forms, which may open filled in, and others."""
        unfound = () if self.has_a_result(self._taken) else reversed(self.steps)
        earlier = [*unfound, *self.unseen.values()]
        return (step.before for step in earlier if step.before and step not in self.sign_in)

    def _values_on(self, frame: Frame) -> dict[str, list[Check]]:
        found = {}
        for value, entry in self.unseen.items():
            texts = [text for text in (*frame.texts, *frame.fields) if occurrence(value, text)]
            alone = ((text, value_checks(value, [text], self.entered)[0]) for text in texts)
            new = [text for text, check in alone if self._is_new(check, frame, entry)]
            if new:
                found[value] = value_checks(value, new, self.entered)
        return found

    def _results_on(self, frame: Frame) -> Iterator[Check]:
        """The flow's own checks that hold here, and that did not before their step."""
        for check, step in self._checks:
            is_data = "checked" in check.selector or is_a_sum(
                unescaped(check.selector.get("text", ""))
            )
            was, after = self.as_it_was(frame, step), step.after
            is_its_page = after and (frame.is_like(after) or (frame.url and frame.url == after.url))
            tells = is_data or (is_its_page and (was or step in self._saves))
            holds = tells and check.holds_on(frame)
            if holds and (check in self.undone or self._is_new(check, frame, step)):
                # A page that the run had not seen may have been the same all along.
                yield replace(check, tentative=not was)

    def _is_new(self, check: Check, frame: Frame, step: Transition) -> bool:
        """Whether it would have failed here before this step."""
        was = self.as_it_was(frame, step)
        pages = [was or self.steps[0].before]
        if check.visible and not was and frame.url:
            pages += (s.before for s in self._up_to(step) if s.before and s.before.url == frame.url)
        return not any(page is None or check.holds_on(page) for page in pages)

    def as_it_was(self, frame: Frame, step: Transition) -> Frame | None:
        """The same page as the run first saw it, if that was before this step."""
        earlier = (each.before for each in self._up_to(step) if each.before)
        return next(filter(frame.is_like, earlier), None)

    def _up_to(self, step: Transition) -> list[Transition]:
        return self.steps[: self.steps.index(step) + 1]


def _undoing(entry: Transition, removals: list[tuple[Check, Transition]]) -> Iterator[Check]:
    """A ticked row has only moved to another list."""
    for check, step in removals:
        is_later = step.step.number > entry.step.number
        if is_later and not ticks(step) and matcher(check.selector["text"])(entry.typed):
            yield check


def _is_erased(entry: Transition, steps: Sequence[Transition]) -> bool:
    later = (step.before for step in steps[steps.index(entry) :] if step.kind == "erase")
    return any(frame and frame.focus.get("value") == entry.typed for frame in later)


def _sign_in(steps: Sequence[Transition]) -> list[Transition]:
    """A form with two secrets signs up, or changes a password."""
    first = next((n for n, step in enumerate(steps) if _types_a_secret(step)), None)
    if first is None:
        return []
    page, start, end = steps[first].before, first, first
    while start and steps[start - 1].kind in ("tap", "type") and _is_on(steps[start - 1], page):
        start -= 1
    while end + 1 < len(steps) and _is_on(steps[end + 1], page):
        end += 1
    form = list(steps[start : end + 1])
    is_plain = sum(map(_types_a_secret, form)) == 1 and not any(s.step.decision for s in form)
    return form if is_plain and any(map(acts, steps[end + 1 :])) else []


def _types_a_secret(step: Transition) -> bool:
    return step.kind == "type" and step.step.action["text"] is None


def _enters_data(step: Transition, steps: Sequence[Transition]) -> bool:
    """A query is not saved, and nor is a name that signs in or a word that confirms a deletion."""
    if not step.typed or SEARCHES.search(f"{step.target.get('id')} {step.target.get('text')}"):
        return False
    sent = _next_act(step, steps)
    on_form = steps[steps.index(step) : steps.index(sent)]
    # A form of settings may ask for the password too, but has more than a name beside it.
    is_short = not sent.before or len(sent.before.fields) <= 1
    signs_in = is_short and any(map(_types_a_secret, on_form))
    return not (sent.step.decision or signs_in)


def _next_act(step: Transition, steps: Sequence[Transition]) -> Transition:
    return next(filter(acts, steps[steps.index(step) :]), steps[-1])


def _is_on(step: Transition, page: Frame | None) -> bool:
    return bool(step.before and page and step.before.is_like(page))
