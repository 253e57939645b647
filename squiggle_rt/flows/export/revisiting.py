"""Restarts the app after a test's last step, and finds a way to where it shows what was saved.

It tries only steps that seem to open, scroll or search, and each passes the gate like any other.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from urllib.parse import urlsplit

from rails.deny.evidence import Subject
from squiggle_rt.app_map.opening import CHOOSERS, Risk, risk_of
from squiggle_rt.app_map.outline import Control, outline_of
from squiggle_rt.app_map.vocabulary import words_in
from squiggle_rt.flows.execute.targets import Match
from squiggle_rt.flows.export.checks import Check
from squiggle_rt.flows.export.commands import literal, shortest
from squiggle_rt.flows.export.draft import Draft, as_yaml
from squiggle_rt.flows.export.recorded import Frame, Transition
from squiggle_rt.flows.export.saved import SEARCHES, Saved
from squiggle_rt.flows.export.texts import occurrence
from squiggle_rt.flows.naming import HIDDEN, selector_for
from squiggle_rt.gate.judge import Judge
from squiggle_rt.runs.going import can_scroll
from squiggle_rt.runs.loading import AFTER_A_LOAD, TO_START, await_loading
from squiggle_rt.runs.run import Run
from squiggle_rt.screen.naming import name_target, pattern_of
from squiggle_rt.screen.rendering.view import View
from squiggle_rt.screen.scene.element import Element
from squiggle_rt.screen.scene.rows import items_of
from squiggle_rt.screen.volatile import is_generated

Moves = Iterator[tuple[object, str]]
"""Commands to try, each with a key under which they are tried only once."""

_MOST_MOVES = 10
_SHORTEST_QUERY = 3


@dataclass(frozen=True)
class Stop:
    """Some commands, the screen that they led to, and what on it may show a save."""

    commands: str
    frame: Frame
    checks: list[Check]
    is_a_tab: bool


class Revisit:
    """`play` runs some commands on `run`, and says whether they passed."""

    def __init__(self, draft: Draft, run: Run, play: Callable[[str], bool]) -> None:
        self.saved = Saved(draft)
        page = self.saved.last.before
        has_left = bool(page and not page.is_like(frame_of(run)))
        self.tries_the_last_step = has_left and self.saved.only_the_last_saves
        """Whatever is saved, the last step saved it: no other can have, and it left its page."""
        self._commands, self._run, self._play = draft.commands, run, play
        self._tried: set[object] = set()
        self._stops: list[Stop] = []
        self._row_taps: set[str] = set()
        self._tab_taps: set[str] = set()
        self._query = ""
        """What has been typed into a search field, until Enter is tried too."""

    def walk(self) -> list[Stop]:
        move = self._restart()
        for _ in range(_MOST_MOVES):
            if self._play(move):
                await_loading(self._run, self._shows_it_all, AFTER_A_LOAD, TO_START)
                frame, is_a_tab = frame_of(self._run), move in self._tab_taps
                self._stops.append(Stop(move, frame, self.saved.take(frame), is_a_tab))
                if self._acted_on_a_row():
                    return self._stops[:-1]
            elif not self._stops:
                break
            if self.saved.is_shown or not (move := next(self._moves(), "")):
                break
        return self._stops

    def _acted_on_a_row(self) -> bool:
        """A tap on a record opened nothing, so it may have ticked it off."""
        *earlier, last = self._stops
        is_a_row = last.commands in self._row_taps
        return is_a_row and not last.checks and last.frame.is_like(earlier[-1].frame)

    def _shows_it_all(self) -> bool:
        """A gone row is no sign that the page has loaded."""
        frame = frame_of(self._run)
        is_complete = all(any(occurrence(v, t) for t in frame.texts) for v in self.saved.unseen)
        return is_complete and any(check.visible for check in self.saved.checks_on(frame))

    def _restart(self) -> str:
        launch: dict[str, object] = {"launchApp": {"permissions": {}}}
        if self._run.platform != "web":
            return as_yaml([launch])
        end = self.saved.steps[-1].after
        if end and self._may_open(end.url):
            self._tried.add(end.url)
            launch = {"openLink": end.url}
        # Opening an address that differs only after its # loads nothing anew.
        return as_yaml(["stopApp", launch])

    def _moves(self) -> Iterator[str]:
        """What to try next, the likeliest first. Nothing is given twice."""
        view, frame = self._run.last_look(), frame_of(self._run)
        moves = (
            self._signing_in(frame),
            self._retracing(self.saved.pages_that_showed_it(), view, frame),
            self._opening_a_row(view),
            self._scrolling(view, frame),
            self._searching(view),
            self._retracing(self.saved.pages_before(), view, frame),
            self._trying_tabs(view),
        )
        for key, move in (each for kind in moves for each in kind):
            if key not in self._tried:
                self._tried.add(key)
                yield move

    def _signing_in(self, frame: Frame) -> Moves:
        form = self.saved.sign_in
        if form and (page := form[0].before) and page.texts.keys() == frame.texts.keys():
            yield form[0], "".join(self._commands[step] for step in form)

    def _retracing(self, goals: Iterable[Frame], view: View, frame: Frame) -> Moves:
        """A step towards one of these pages: the tab of its name, the run's own, or its address."""
        for goal in goals:
            was_there = any(goal.is_like(stop.frame) for stop in self._stops)
            title = next((text for text, item in goal.texts.items() if not item["ref"]), "")
            for control in () if was_there else outline_of(view.scene).controls:
                is_named = control.label and occurrence(control.label, title)
                if is_named and control.is_a_tab and self._risk(control, view) == Risk.NONE:
                    yield from ((tap, tap) for tap in _tap(view, control.element))
            for step in self._way_to(goal):
                is_here = step.before and step.before.is_like(frame)
                if is_here and (step.kind != "tap" or (not was_there and self._opens(step, view))):
                    yield step, self._commands[step]
            was_opened = any(stop.frame.url == goal.url for stop in self._stops)
            if not was_opened and self._may_open(goal.url):
                yield goal.url, as_yaml([{"openLink": goal.url}])

    def _way_to(self, goal: Frame) -> Iterator[Transition]:
        """The steps that led towards it, the last first."""
        pages, steps = [goal], self.saved.steps
        last = max(n for n, step in enumerate(steps) if goal in (step.before, step.after))
        for step in reversed(steps[: last + (steps[last].after is goal)]):
            if step.before and step.after and any(map(step.after.is_like, pages)):
                if step in self.saved.sign_in:
                    pages.append(step.before)
                elif _may_only_open(step, steps):
                    pages.append(step.before)
                    yield step

    def _opens(self, step: Transition, view: View) -> bool:
        """A tap is judged by its words. If they do not say, it must have opened another page."""
        selector = selector_for(step.target)
        nodes = Match(selector).visible(view) if selector and "point" not in selector else []
        element = view.scene.element_of(nodes[0]) if nodes else None
        control = next((c for c in outline_of(view.scene).controls if c.element is element), None)
        left = step.before and step.after and not step.before.is_like(step.after)
        # The last step is most often the one that saves, whatever it is called.
        is_last = step is self.saved.steps[-1]
        allowed = (Risk.NONE, Risk.UNKNOWN) if left and not is_last else (Risk.NONE,)
        if control is None or (is_last and control.is_a_row):
            return False
        return self._risk(control, view) in allowed

    def _opening_a_row(self, view: View) -> Moves:
        """A list shows a record's name, and the record's own page the rest."""
        for value, control in product(self.saved.seen, outline_of(view.scene).controls):
            element = control.element
            is_named = any(occurrence(value, text) for text in element.words)
            if not (self.saved.unseen and is_named and view.scene.is_shown(element)):
                continue
            # A tap on a task may tick it off.
            row = items_of(view.scene).get(element)
            ticks = row and any(each.checked is not None for each in row.members)
            if self._risk(control, view) <= (Risk.NONE if ticks else Risk.UNKNOWN):
                for tap in _tap(view, element):
                    self._row_taps.add(tap)
                    yield ("open", value), tap

    def _scrolling(self, view: View, frame: Frame) -> Moves:
        """A phone's tree has only what is in view, and a new row may be the last."""
        for value in self.saved.unseen:
            texts = (text for element in outline_of(view.scene).elements for text in element.words)
            found = next(filter(None, (occurrence(value, text) for text in texts)), None)
            may_be_below = self._run.platform != "web" and can_scroll(view)
            was_here = any(map(frame.is_like, self.saved.pages_that_showed_it()))
            if found or (may_be_below and was_here):
                element = f".*{pattern_of(found[0] if found else value)}.*"
                yield ("scroll", value), as_yaml([{"scrollUntilVisible": {"element": element}}])

    def _searching(self, view: View) -> Moves:
        """For part of a value, so that neither the field nor "No results for" has all of it."""
        if self._query:
            yield "enter", as_yaml([{"pressKey": "Enter"}])
        value = next((value for value in self.saved.unseen if words_in(value)), "")
        query = max(value.split(), key=len) if " " in value else value[:-1]
        if self._query or self.saved.seen or len(query) < _SHORTEST_QUERY:
            return
        controls = [c for c in outline_of(view.scene).controls if view.scene.is_shown(c.element)]
        for field in (c.element for c in controls if c.element.role == "field"):
            if SEARCHES.search(f"{field.name} {field.node.id} {field.node.kind}"):
                for tap in _tap(view, field):
                    self._query = query
                    yield "search", tap + as_yaml([{"inputText": literal(query)}])
        for control in controls:
            says_search = (words_in(control.label) or (control.element.icon,)) == ("search",)
            if says_search and self._risk(control, view) == Risk.NONE:
                yield from (("open search", tap) for tap in _tap(view, control.element))

    def _trying_tabs(self, view: View) -> Moves:
        for control in outline_of(view.scene).controls:
            is_open = control.element.node.selected or not view.scene.is_shown(control.element)
            if control.is_a_tab and not is_open and self._risk(control, view) == Risk.NONE:
                for tap in _tap(view, control.element):
                    self._tab_taps.add(tap)
                    yield tap, tap

    def _risk(self, control: Control, view: View) -> Risk:
        is_blocked = self._run.verdict_on(view, control.element).blocked
        return Risk.NEVER if is_blocked else risk_of(control, outline_of(view.scene))

    def _may_open(self, url: str) -> bool:
        """Not an address that holds a secret, that will be another next time, or is blocked."""
        differs = HIDDEN.search(url) or "${" in url or is_generated(urlsplit(url).path)
        if differs or not url.startswith("http"):
            return False
        return not Judge(self._run.project).verdict([Subject(words=(url,), kind="link")]).blocked


def frame_of(run: Run) -> Frame:
    return Frame(**run.last_look().tree())


def _may_only_open(step: Transition, steps: list[Transition]) -> bool:
    """As far as its recording tells. A tap on a form that has been filled in may send it."""
    if step.wrote or not step.before:
        return False
    if step.kind == "swipe":
        return step.step.action.get("direction") in ("up", "down")
    typed_on = (each.before for each in steps[: steps.index(step)] if each.kind == "type")
    may_send = any(page and page.is_like(step.before) for page in typed_on)
    is_a_tap = step.kind == "tap" and step.target.get("role") not in ("field", *CHOOSERS)
    return step.kind == "scroll_to" or (is_a_tap and not may_send)


def _tap(view: View, element: Element) -> Iterator[str]:
    """Nothing, if only its place or a secret would find it."""
    target = name_target(view, element)
    names = " ".join(map(str, (target["selector"] or {}).values()))
    if (selector := selector_for(target)) and view.redact(names) == names:
        yield as_yaml([{"tapOn": shortest(selector)}])
