"""A run's delivered steps, each with the screens before and after it, read from its recording."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any
from urllib.parse import unquote, urlsplit

from rails.requests.cover import saves
from rails.requests.request import Request
from squiggle_rt._util.text import fold
from squiggle_rt.flows.naming import HIDDEN
from squiggle_rt.history.records import StepRecord
from squiggle_rt.history.store import History
from squiggle_rt.screen.geometry import Rect
from squiggle_rt.screen.patterns import matcher
from squiggle_rt.screen.volatile import VOLATILE

Item = dict[str, Any]

NO_INPUTS = ("request", "policy", "lost")
"""Steps that only record what came of another."""
_READS = ("GET", "HEAD", "OPTIONS", "PROPFIND")
_SAVES_AFTER = (0.5, 5.0)
"""Seconds after an input. A step waits for an earlier request itself."""
_TALLEST_ROW = 0.15
_TAB_BAR = 0.85
"""Of the screen's height."""
_FEWEST_TABS = 3
_SAME_SCREEN = 0.6
"""Two screens are one page if each has this share of the other's texts."""


@dataclass(frozen=True, eq=False)
class Frame:
    items: list[Item]
    app: str
    url: str
    size: Sequence[int] = (0, 0)

    @cached_property
    def texts(self) -> dict[str, Item]:
        """What it says outside its text fields, in reading order."""
        found: dict[str, Item] = {}
        for item in self.items:
            chosen = [item["value"]] if "value" in item and item["role"] != "field" else []
            for text in (*item["words"], *chosen):
                found.setdefault(text, item)
        return found

    @cached_property
    def fields(self) -> dict[str, Item]:
        """The text fields that are not empty, by what they hold."""
        return {i["value"]: i for i in self.items if "value" in i and i["role"] == "field"}

    @cached_property
    def toggles(self) -> list[Item]:
        return [item["toggle"] for item in self.items if "toggle" in item]

    @cached_property
    def state(self) -> object:
        """Equal for two screens that differ only in their times and their focus."""
        said = [VOLATILE.sub("", f"{item['label']} {item['text']}") for item in self.items]
        return self.url, said, self.toggles

    @cached_property
    def _own_texts(self) -> set[str]:
        """A tab bar is on every page."""
        controls = [item for item in self.items if item["ref"] and self.size[1]]
        low = [item for item in controls if item["bounds"][1] >= _TAB_BAR * self.size[1]]
        bar = [item for item in low if item["bounds"][1] == low[-1]["bounds"][1]]
        tabs = [item for item in bar if len(bar) >= _FEWEST_TABS or item["role"] == "tab"]
        return {fold(text) for text, item in self.texts.items() if item not in tabs}

    @property
    def focus(self) -> Item:
        return next((item for item in self.items if item.get("focused")), {})

    def shows(self, pattern: str) -> bool:
        """Whether a flow's `assertVisible` would pass on it."""
        labels = (item["label"] for item in self.items)
        return any(map(matcher(pattern), (*self.texts, *self.fields, *labels)))

    def has_words_at(self, percent: Sequence[float]) -> bool:
        """Whether a text or a row is there. A large view with a label may be a canvas."""
        x, y = (int(share * length / 100) for share, length in zip(percent, self.size, strict=True))
        boxes = (Rect(*item["bounds"]) for item in self.items if item["words"])
        return any(box.holds((x, y)) and box.height < _TALLEST_ROW * self.size[1] for box in boxes)

    def is_like(self, other: "Frame") -> bool:
        ours, theirs = self._own_texts, other._own_texts
        return len(ours & theirs) >= _SAME_SCREEN * max(len(ours), len(theirs)) - 1 > -1


@dataclass(frozen=True, eq=False)
class Transition:
    step: StepRecord
    before: Frame | None
    after: Frame | None
    """The screen as the next step found it, by when a slow app has caught up."""
    wrote: bool
    """It was approved, or sent a request that may have stored something."""

    @property
    def kind(self) -> str:
        return str(self.step.action["do"])

    @property
    def target(self) -> Item:
        return dict(self.step.action.get("target", {}))

    @property
    def is_an_input(self) -> bool:
        return self.kind not in ("wait", "mock", "save_state")

    @property
    def typed(self) -> str:
        """Empty if it typed nothing, or a secret."""
        text = (self.kind == "type" and self.step.action["text"]) or ""
        return "" if HIDDEN.search(text) else text.strip()

    @property
    def changed_nothing(self) -> bool:
        same = self.before and self.after and self.before.state == self.after.state
        return bool(same) and not self.wrote and self.step.frame_before == self.step.frame_after


def late_save(history: History, last: StepRecord) -> str:
    """The request by which the app saved a moment after this step, as a flow would name it."""
    for sent in history.requests.of(last.run):
        is_late = sent.step >= last.number and _SAVES_AFTER[0] < sent.at - last.at < _SAVES_AFTER[1]
        stores = sent.method == "DELETE" or saves(Request(sent.method, sent.url))
        if is_late and stores and sent.method not in _READS and 200 <= (sent.status or 0) < 400:
            parts = unquote(urlsplit(sent.url).path).split("/")
            path = "/".join(part if re.fullmatch(r"[a-z_.-]*|v\d", part) else "*" for part in parts)
            return f"{sent.method} {path}"
    return ""


def transitions(history: History, run: str) -> list[Transition]:
    @cache
    def frame(number: int | None) -> Frame | None:
        tree = history.recordings.tree(run, number) if number else None
        # A recording from before trees had a `url` does not say which words a flow can find.
        return Frame(**tree) if tree and "url" in tree else None

    writers = {sent.step for sent in history.requests.of(run) if sent.method not in _READS}
    found: list[Transition] = []
    met, wrote = history.recordings.latest_frame(run), False
    for step in reversed(history.steps(run)):
        kind = step.action.get("do")
        wrote = wrote or step.number in writers or bool(step.decision)
        if step.status == "done" and kind not in NO_INPUTS:
            after = frame(met or step.frame_after)
            found.append(Transition(step, frame(step.frame_before), after, wrote))
        if kind in ("wait", "mock", *NO_INPUTS):
            met = met or step.frame_after
        elif step.status != "blocked" or not met:
            met, wrote = step.frame_before, wrote and step.status != "done"
    return found[::-1]
