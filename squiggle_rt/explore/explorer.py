"""The walk: open the cheapest thing that is left, and note where it leads."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from io import BytesIO
from math import inf
from statistics import median

from PIL import Image

from squiggle_rt.app_map.graph import AppMap, marks_in
from squiggle_rt.app_map.model import Finding, MapScreen
from squiggle_rt.app_map.opening import Risk, risk_of, without_choices
from squiggle_rt.app_map.outline import Control, Outline
from squiggle_rt.app_map.store import MapStore
from squiggle_rt.errors import BlockedError, CaptureError, InputError, StepError, TargetError
from squiggle_rt.explore import findings
from squiggle_rt.explore.filling import filling_steps
from squiggle_rt.explore.frontier import SCROLL, Frontier, Task
from squiggle_rt.gate.outcome import Outcome
from squiggle_rt.gate.steps.aimed import Step
from squiggle_rt.gate.steps.keyboard import HideKeyboard
from squiggle_rt.gate.steps.swipe import Swipe
from squiggle_rt.gate.steps.touch import Tap
from squiggle_rt.gate.traffic import JudgedRequest
from squiggle_rt.runs.base import BaseRun
from squiggle_rt.runs.going import LostError, Marked, Navigator, can_scroll
from squiggle_rt.runs.loading import AFTER_A_LOAD, AFTER_A_TAP, TO_START
from squiggle_rt.runs.mapping import origin_of

_MOST_TRIES = 2
_MOST_SCROLLS = 4
_SLOWEST_LOAD = 5
"""In taps."""
_PICTURE = (360, 780)
_STEP_FAULTS = (StepError, BlockedError, CaptureError, InputError)


@dataclass
class Explorer:
    run: BaseRun
    map: AppMap
    store: MapStore
    frontier: Frontier
    sign_in: Callable[[], bool]
    """Signs in again if the app asks for that, and says whether it did."""
    progress: Callable[[MapScreen | None], None]
    """Hears of each step, with the screen if it is new."""
    has_time: Callable[[], bool]
    requests: list[JudgedRequest] = field(default_factory=list)
    """Those that have ended since the last look at them."""
    _links: dict[Task, tuple[Outline, Control]] = field(default_factory=dict)
    _taps: list[float] = field(default_factory=list)
    _loads: list[float] = field(default_factory=list)
    """The seconds that each took."""

    def __post_init__(self) -> None:
        most_risk = max(self.frontier.most_risk, Risk.UNKNOWN)
        self.navigator = Navigator(self.run, self.map, True, most_risk)

    def walk(self) -> bool:
        """True if it has seen everything."""
        started = self.run.clock.monotonic()
        self.navigator.at_rest(AFTER_A_LOAD, blank=TO_START)
        self._loads.append(self.run.clock.monotonic() - started - AFTER_A_LOAD)
        if not self.run.mapping.is_in_app(self.run.last_look()):
            raise StepError(
                "the app is not in front, so nothing was pressed. Answer or close what is."
            )
        self._note_step(self._arrive(), None, ())
        while self.has_time():
            here = self.navigator.where()
            self._connect_known_links()
            distances = self.navigator.distances(here)
            if not (task := self.frontier.next(here, distances, self.navigator.link_cost)):
                return True
            try:
                self._do(task, here, distances.get(task.screen.id, inf))
            except _STEP_FAULTS as error:
                if self.run.ending:
                    raise
                self._recover(task, error)
        return False

    def _connect_known_links(self) -> None:
        for task in [task for task in self.frontier.tasks if task.url and not task.picks_a_view]:
            if screen := self.map.at(task.url):
                self._connect(task, *self._links[task], screen, writes=False)
                self.frontier.drop(task)

    def _do(self, task: Task, here: MapScreen | None, distance: float) -> None:
        target = Marked(task.mark, task.row, task.name)
        if task.url and self._is_quicker_to_load(task, here, distance):
            if self.run.last_look().screen.has_browser_dialog:
                self._perform(self.navigator.retreat())
            self._open(task, *self._links[task], self.navigator.open(task.url))
            return
        self._perform(self.navigator.steps_to(task.screen))
        if task.mark == SCROLL:
            self._scroll(task)
            return
        self._perform(self.navigator.reach(target))
        before = self.navigator.outline()
        control = before.find(task.mark, task.row)
        if control is None or (risk := risk_of(control, before)) > self.frontier.most_risk:
            self.frontier.done(task, found_more=False)
            return
        if risk is Risk.CHANGES:
            self._perform(filling_steps(self.run, before, control))
            self._perform(self.navigator.reach(target))
            before = self.navigator.outline()
        self._open(task, before, control, iter([Tap(target)]))
        self.navigator.previous = task.screen

    def _is_quicker_to_load(self, task: Task, here: MapScreen | None, distance: float) -> bool:
        if self.navigator.outline().layer == "dialog":
            distance = min(distance, 1 if here and here.parent == task.screen.id else 2)
        can_tap = task.is_in_view and task.tries == 1 and distance + 1 < self.navigator.link_cost
        return self.navigator.uses_links and not can_tap

    def _time(self, step: Step, seconds: float) -> None:
        """A page from a server loads as quickly as a tap settles, and a large script does not."""
        (self._taps if isinstance(step, Tap) else self._loads).append(seconds)
        if self._loads and self._taps:
            ratio = median(self._loads) / max(median(self._taps), 0.05)
            self.navigator.link_cost = min(max(ratio, Navigator.link_cost), _SLOWEST_LOAD)

    def _open(self, task: Task, before: Outline, control: Control, steps: Iterator[Step]) -> None:
        self.requests.clear()
        first, known, started = next(steps), len(self.map.screens), self.run.clock.monotonic()
        outcome = self.run.perform(first)
        self._perform(steps)
        if outcome.settled is None and not outcome.crashes:
            self.frontier.done(task, found_more=False)
            outcome.check()
        # An app that was slow to answer is slow to finish drawing.
        self.navigator.at_rest(max(AFTER_A_TAP, (self.run.clock.monotonic() - started) / 3))
        self._time(first, self.run.clock.monotonic() - started)
        wrote = self.run.wrote
        was_refused = wrote and self.frontier.most_risk < Risk.CHANGES
        # What a refused write leaves behind is our doing, and no screen of the app.
        self._note_step(task.screen, control, () if was_refused else [outcome])
        now = self.navigator.outline()
        is_an_error = (
            outcome.crashes or (was_refused and now.layer == "dialog") or self._is_missing()
        )
        if self.run.mapping.is_in_app(self.run.last_look()) and not is_an_error:
            screen = self._arrive((task.screen, before, control))
            self._connect(task, before, control, screen, wrote or task.risk is Risk.CHANGES)
        self.frontier.done(task, found_more=len(self.map.screens) > known)

    def _connect(
        self, task: Task, before: Outline, control: Control, to: MapScreen, writes: bool
    ) -> None:
        if control not in before.hidden_links:
            self.map.connect(task.screen, control, to, writes)

    def _is_missing(self) -> bool:
        """Whether the page itself was answered with an error."""
        url = self.run.last_look().screen.url.partition("#")[0]
        failed = (j.exchange for j in self.requests if (j.exchange.status or 0) >= 400)
        return any(exchange.request.url == url for exchange in failed)

    def _scroll(self, task: Task) -> None:
        screen, before = task.screen, self.run.last_look()
        if task.row or before.scene.keyboard:
            self._perform([Swipe("up", duration_ms=600) if task.row else HideKeyboard()])
        outline = self.navigator.outline()
        new = outline.marks - marks_in(screen.marks) - marks_in(screen.below)
        screen.below = " ".join(sorted(marks_in(screen.below) | new))
        self.map.note_texts(screen, outline)
        self._survey(
            screen, outline, [c for c in outline.controls if c.mark in new or not task.row]
        )
        if new and 0 < task.row < _MOST_SCROLLS and before.differs_from(self.run.last_look()):
            self.frontier.add_scroll(screen, task.row + 1)

    def _arrive(self, came_from: tuple[MapScreen, Outline, Control] | None = None) -> MapScreen:
        view, outline, known = self.run.last_look(), self.navigator.outline(), len(self.map.screens)
        screen = self.map.arrive(outline, view.screen.url, came_from)
        if len(self.map.screens) == known:
            self.progress(None)
            return screen
        is_a_menu, controls = screen.layer == "menu", [*outline.controls]
        if came_from and is_a_menu:
            earlier = {control.mark for control in came_from[1].controls}
            controls = without_choices([c for c in controls if c.mark not in earlier])
        self._survey(screen, outline, controls)
        if view.scene.keyboard and not is_a_menu:
            self.frontier.add_scroll(screen, 0)
        if self.run.platform != "web" and can_scroll(view):
            self.frontier.add_scroll(screen, 1)
        with suppress(*_STEP_FAULTS):
            picture = Image.open(BytesIO(self.run.screenshot())).convert("RGB")
            picture.thumbnail(_PICTURE)
            picture.save(jpeg := BytesIO(), "JPEG", quality=80)
            self.store.save_picture(screen, jpeg.getvalue())
        self.store.save_locally(self.map, self.run.secrets.redact, self.run.id, screen.id)
        self.progress(screen)
        return screen

    def _survey(self, screen: MapScreen, outline: Outline, controls: list[Control]) -> None:
        view = self.run.last_look()
        verdicts = {c.element: self.run.verdict_on(view, c.element) for c in controls}
        first_rows = [c for c in controls if c.row == 0 or verdicts[c.element].blocked]
        found = findings.of_controls(view, first_rows, verdicts.__getitem__, self.map.content)
        self._report(screen, found)
        site = origin_of(view.screen.url)
        free = [c for c in controls if not verdicts[c.element].blocked]
        free = [c for c in free if not c.url or origin_of(c.url) == site]
        hidden = [c for c in outline.hidden_links if origin_of(c.url) == site]
        for task, control in self.frontier.add(screen, outline, [*free, *hidden]):
            if task.url:
                task.is_in_view = view.scene.is_shown(control.element)
                self._links[task] = outline, control

    def _note_step(
        self, screen: MapScreen, control: Control | None, outcomes: Iterable[Outcome]
    ) -> None:
        content = self.map.content
        name = findings.name_of(control, content) if control else ""
        crashes = (crash for outcome in outcomes for crash in outcome.crashes)
        self._report(screen, (findings.of_crash(crash, name, content) for crash in crashes))
        self._report(
            screen, filter(None, (findings.of_request(r, control, content) for r in self.requests))
        )

    def _report(self, screen: MapScreen, found: Iterable[Finding]) -> None:
        for finding in found:
            if finding not in screen.findings:
                screen.findings.append(finding)

    def _perform(self, steps: Iterable[Step]) -> None:
        for step in steps:
            if not self.has_time():
                raise StepError("its time is up.")
            self.run.perform(step).check()
            self.progress(None)

    def _recover(self, task: Task, error: Exception) -> None:
        """A way that failed is now out of the map, so a second try takes another."""
        if not self.has_time():
            return
        is_lost = isinstance(error, TargetError)
        if is_lost and task.tries < _MOST_TRIES:
            self.frontier.tasks.append(task)
        elif isinstance(error, LostError):
            self.frontier.give_up(task.screen)
        with suppress(*_STEP_FAULTS):
            self.run.look()
            # Something that was opened earlier may be in the way.
            here = self.navigator.where()
            if here is None and self.sign_in():
                self.navigator.uses_links = False
            elif is_lost and (here is None or not isinstance(error, LostError)):
                self._perform(self.navigator.restart())
                if self.navigator.at_rest(AFTER_A_LOAD) is None:
                    self.sign_in()
