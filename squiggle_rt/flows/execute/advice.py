"""For a selector that finds nothing, the likeliest control and the line that would name it."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from difflib import SequenceMatcher
from typing import Any

from squiggle_rt._util.text import fold
from squiggle_rt.errors import HistoryError
from squiggle_rt.flows.execute.selectors import Selector, long_form
from squiggle_rt.flows.naming import command_line
from squiggle_rt.history.store import History
from squiggle_rt.runs.base import BaseRun
from squiggle_rt.screen.model import short_id
from squiggle_rt.screen.patterns import matcher, unescaped
from squiggle_rt.screen.queries import RELATIONS
from squiggle_rt.screen.rendering.view import View
from squiggle_rt.screen.scene.element import Element
from squiggle_rt.screen.scene.rows import beside

_TAPS = ("tapOn", "doubleTapOn", "longPressOn")
_TAKE_A_SELECTOR = (*_TAPS, "assertVisible", "copyTextFrom")
_CHECKS = ("assertVisible", "extendedWaitUntil")
_KINDS = ("button", "btn", "field", "input", "link", "id")
_LEAST_LIKENESS = 0.6
_SHARES_ITS_WORDS = 0.75
_LONGEST_NAME = 100
_MOST_COMPARED = 500
_RUNS_SEARCHED = 30


def advice(run: BaseRun, command: str, selector: Selector, view: View) -> str:
    """Empty if nothing is likely. It is only ever said: the flow still fails."""
    wanted = long_form(selector)
    shown = [item.element for item in view.items][:_MOST_COMPARED]

    def rank(element: Element) -> tuple[float, ...]:
        is_pressed = element.control and command in _TAPS
        return _likeness(wanted, element), _in_its_row(wanted, view, element), is_pressed

    best = max(shown, key=rank, default=None)
    if best is None or _likeness(wanted, best) < _LEAST_LIKENESS:
        best = None
        with suppress(HistoryError), History(run.project.shared_folder) as history:
            best = next(_in_its_place(history, wanted, view), None)
    if best is None:
        return ""
    line = command_line(command if command in _TAKE_A_SELECTOR else "", view, best)
    # An assertion that fails may have found the very regression that it is there for.
    is_a_check = command in _CHECKS
    case = "If the app is right, and the test is not" if is_a_check else "If that is it"
    return f" The likeliest is {view.describe(best)}. {case}, write: {line}"


def _likeness(wanted: Mapping[str, Any], element: Element) -> float:
    sought = [_words(unescaped(wanted[key])) for key in ("text", "id", "icon") if key in wanted]
    names = [*element.words, short_id(element.node.id), element.icon]
    return max((_alike(a, b) for a in sought for b in map(_words, names) if a and b), default=0)


def _words(name: str) -> list[str]:
    """`saveButton`, `save-btn` and "Save" have the same."""
    spaced = fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:_LONGEST_NAME]))
    return [word for word in re.findall(r"[^\W_]+", spaced) if word not in _KINDS]


def _alike(ours: list[str], theirs: list[str]) -> float:
    ratio = SequenceMatcher(None, " ".join(ours), " ".join(theirs)).ratio()
    fewer, more = sorted((set(ours), set(theirs)), key=len)
    is_within = fewer <= more and len(more) <= 3 * len(fewer)
    return max(ratio, _SHARES_ITS_WORDS + ratio / 10) if is_within else ratio


def _in_its_row(wanted: Mapping[str, Any], view: View, element: Element) -> float:
    anchors = [long_form(wanted[key]).get("text", "") for key in RELATIONS if key in wanted]
    row = map(_words, beside(view.scene, element) if anchors else ())
    return max((_alike(_words(unescaped(a)), words) for words in row for a in anchors), default=0)


def _in_its_place(history: History, wanted: Mapping[str, Any], view: View) -> Iterator[Element]:
    """The new control that stands where an earlier run found this one, on a page much like it."""
    tests = [(key, matcher(wanted[key])) for key in ("text", "id") if key in wanted]
    now = {
        (r["id"], r["label"], r["text"]): i.element for i in view.items for r in [view.record(i)]
    }
    for run in history.runs(_RUNS_SEARCHED) if tests else ():
        for step in history.steps(run.id):
            target = step.action.get("target", {})
            names = {"text": target.get("text", ""), "id": short_id(target.get("id", ""))}
            if not ("at" in target and step.frame_before and all(t(names[k]) for k, t in tests)):
                continue
            tree = history.recordings.tree(run.id, step.frame_before) or {"items": []}
            then = {(item["id"], item["label"], item["text"]) for item in tree["items"]}
            frame, (across, down) = view.screen.frame, target["at"]
            point = int(across * frame.width / 100), int(down * frame.height / 100)
            if 2 * len(then & now.keys()) >= len(then) > 0:
                new = (element for key, element in now.items() if key not in then)
                yield from (e for e in new if e.role == target["role"] and e.node.area.holds(point))
