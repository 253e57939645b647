"""Of the checks after a restart, keeps those that fail on the app without the test's steps."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice, zip_longest

from squiggle_rt._util.text import quoted
from squiggle_rt.flows.export.checks import Check, toggle_selector
from squiggle_rt.flows.export.draft import comment
from squiggle_rt.flows.export.recorded import Frame
from squiggle_rt.flows.export.revisiting import Stop, frame_of
from squiggle_rt.flows.export.saved import Saved
from squiggle_rt.flows.export.texts import is_a_sum, is_worth_checking, occurrence, steady_pattern
from squiggle_rt.runs.loading import AFTER_A_LOAD, TO_START, await_loading
from squiggle_rt.runs.run import Run
from squiggle_rt.screen.patterns import matcher, unescaped

RESTART = comment("It is still so after a restart.")
_MOST_DIFFERENCES = 2
_NOT_SEEN = "Not seen after the restart, so it is lost already or its loss would go unnoticed"
KEPT_BY_A_SERVER = (
    "Those after the restart hold without the flow's steps too, so a lost save would go "
    "unnoticed. If a server keeps what an earlier play did, give a setup flow that resets it."
)


def screens_at(stops: Sequence[Stop], run: Run, play: Callable[[str], bool]) -> list[Frame]:
    """What the same commands lead to on this run, until a check fails there or a command does."""
    frames: list[Frame] = []
    for stop in stops:
        if not play(stop.commands):
            # Nothing shows on a page that cannot be reached.
            return [*frames, Frame([], "", "")]
        await_loading(run, partial(_shows, run, stop.frame), AFTER_A_LOAD, TO_START)
        frames.append(frame_of(run))
        if not all(check.holds_on(frames[-1]) for check in stop.checks):
            break
    return frames


def proof(
    saved: Saved, stops: Sequence[Stop], unsaved: Sequence[Frame]
) -> tuple[list[str | Check], str]:
    """The end of the flow, and what it cannot show. `unsaved` is from `screens_at`, or empty."""
    pairs = list(zip_longest(stops, unsaved))
    checks = [[c for c in s.checks if c in saved.undone or _tells(c, frame)] for s, frame in pairs]
    for number, (stop, frame) in enumerate(pairs):
        if frame and frame.items and not saved.has_a_result(chain(*checks)):
            others = (c for c in _differences(stop.frame, frame, saved) if c not in checks[number])
            checks[number] += islice(others, _MOST_DIFFERENCES)
    values = ", ".join(quoted(value, 40) for value in saved.unseen)
    doubt = values and f"{_NOT_SEEN}: {values}."
    if not any(checks):
        # They will tell where the server starts empty, as in CI.
        checks = [[c for c in stop.checks if _has_one_of(saved.seen, c)] for stop in stops]
        doubt = KEPT_BY_A_SERVER if any(checks) else doubt
    parts: list[str | Check] = [RESTART]
    needed, on_an_idle_tab = 0, False
    for (stop, frame), found in zip(pairs, checks, strict=True):
        if on_an_idle_tab and stop.is_a_tab:
            parts.pop()
        was = frame or saved.as_it_was(stop.frame, saved.steps[-1])
        parts += [stop.commands, *(made := _in_order(found, stop.frame, was, saved))]
        needed, on_an_idle_tab = len(parts) if made else needed, stop.is_a_tab and not made
    return parts[:needed], doubt


def _shows(run: Run, frame: Frame) -> bool:
    return frame_of(run).state == frame.state


def _tells(check: Check, unsaved: Frame | None) -> bool:
    if unsaved is None:
        return not check.tentative
    return not (unsaved.items and check.holds_on(unsaved))


def _has_one_of(values: Sequence[str], check: Check) -> bool:
    return any(occurrence(value, unescaped(check.selector.get("text", ""))) for value in values)


def _differences(now: Frame, unsaved: Frame, saved: Saved) -> Iterator[Check]:
    """Switches and sums first, then what the run picked, then anything else."""
    picked = {step.target.get("text") for step in saved.steps}

    def ranked(frame: Frame) -> Iterator[str]:
        texts = filter(is_worth_checking, frame.texts)
        for text in sorted(texts, key=lambda text: (not is_a_sum(text), text not in picked)):
            yield steady_pattern(text, saved.entered)

    found = [
        *map(Check, filter(None, map(toggle_selector, now.toggles))),
        *(Check({"text": pattern}) for pattern in ranked(now)),
        *(Check({"text": pattern}, visible=False) for pattern in ranked(unsaved)),
    ]
    return (check for check in found if check.holds_on(now) and not check.holds_on(unsaved))


def _in_order(checks: list[Check], now: Frame, was: Frame | None, saved: Saved) -> list[Check]:
    """On a page that is still loading anything is absent, so something visible comes first."""
    ordered = [replace(c, decisive=True) for c in sorted(checks, key=lambda c: not c.visible)]
    if not ordered or ordered[0].visible:
        return ordered
    # The text that stood next after what has gone loads no sooner than that would.
    order, is_gone = list(was.texts) if was else [], matcher(ordered[0].selector["text"])
    place = next((number for number, text in enumerate(order) if is_gone(text)), 0)
    for text in (*order[place:], *reversed(order[:place]), *now.texts):
        if text in now.texts and is_worth_checking(text):
            return [Check({"text": steady_pattern(text, saved.entered)}), *ordered]
    return []
