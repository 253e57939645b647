"""Takes a run to a screen of the map. Every step passes the gate, and each screen is checked."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, field, replace

from squiggle_rt._util.text import quoted
from squiggle_rt.app_map.graph import AppMap
from squiggle_rt.app_map.model import MapScreen, Way
from squiggle_rt.app_map.opening import Risk, risk_of, way_out
from squiggle_rt.app_map.outline import Control, Outline, outline_of
from squiggle_rt.drivers import inputs
from squiggle_rt.errors import InputError, StepError, TargetError, nearest
from squiggle_rt.gate.outcome import Outcome
from squiggle_rt.gate.steps.aimed import Step
from squiggle_rt.gate.steps.commands import Command
from squiggle_rt.gate.steps.keyboard import HideKeyboard, Press
from squiggle_rt.gate.steps.swipe import Swipe
from squiggle_rt.gate.steps.touch import Tap
from squiggle_rt.runs.actions import perform_all
from squiggle_rt.runs.base import BaseRun
from squiggle_rt.runs.loading import AFTER_A_LOAD, BLANK_FOR, TO_START, await_loading
from squiggle_rt.runs.mapping import origin_of
from squiggle_rt.runs.reaching import scrolling_to
from squiggle_rt.screen.geometry import Direction
from squiggle_rt.screen.model import Node
from squiggle_rt.screen.rendering.view import View
from squiggle_rt.screen.scene.scrolling import scrolls_along
from squiggle_rt.screen.selectors import Found, Selector

_MOST_RETREATS = 6
_MOST_SWIPES = 6
_TO_ARRIVE = 4.0
"""Seconds for which a screen must be still where a known one is expected instead."""
_MOST_LISTED = 200


Plan = tuple[float, MapScreen | None, list[Way]]
"""Its cost, the screen to open by a link if any, and the ways from there."""


class LostError(TargetError):
    """The app is not as the map says."""


@dataclass(frozen=True)
class Marked:
    """A control, by its mark in the map."""

    mark: str
    row: int = 0
    name: str = ""
    text = id = ref = None

    def __str__(self) -> str:
        return quoted(self.name or "a control", 60)

    def control(self, view: View) -> Control | None:
        return outline_of(view.scene).find(self.mark, self.row)

    def matches(self, view: View) -> list[Node]:
        return [control.element.node] if (control := self.control(view)) else []

    def find(self, view: View) -> Found:
        if not (nodes := self.matches(view)):
            raise TargetError("it is no longer on the screen.")
        return Found(nodes[0])


@dataclass
class Navigator:
    run: BaseRun
    map: AppMap
    explores: bool = False
    """It may lose what is unsaved, and follow a way that writes."""
    most_risk: Risk = Risk.UNKNOWN
    """A control that the map calls a way is still judged as it is now."""
    site: str = ""
    uses_links: bool = True
    """False for an app that forgets who is signed in when it is loaded."""
    link_cost: float = 1.5
    """In taps: a link loads the page anew."""
    previous: MapScreen | None = None
    """The screen that the last tap left, if the explorer says."""
    taken: list[str] = field(default_factory=list)
    """The screens that it has passed."""

    def outline(self) -> Outline:
        return outline_of(self.run.last_look().scene)

    def where(self) -> MapScreen | None:
        view = self.run.last_look()
        if not self.run.mapping.is_in_app(view):
            return None
        self.site = origin_of(view.screen.url) if view.screen.platform == "web" else ""
        return self.map.recognise(self.outline())

    def distances(self, here: MapScreen | None) -> dict[str, float]:
        """In taps, to each screen that has a known way."""
        return {id: cost for id, (cost, _, _) in self._plans(here).items()}

    def steps_to(self, target: MapScreen) -> Iterator[Step]:
        """Raises LostError where the app has changed, having corrected the map."""
        _, linked, ways = yield from self._get_a_plan(target)
        here = self.where()
        if linked:
            yield from self.open(self.site + _address(linked))
            here = self.at_rest(_TO_ARRIVE, blank=TO_START)
            if here is not linked:
                address, linked.linked, self.map.changed = _address(linked), False, True
                raise LostError(f"{address} no longer shows {quoted(linked.name)}.")
            self.taken.append(linked.name)
        for way in ways:
            assert here
            here = yield from self._follow(here, way)

    def _get_a_plan(self, target: MapScreen) -> Generator[Step, None, Plan]:
        """Go back until a known way leads there. The last resort is to restart the app."""
        for _ in range(_MOST_RETREATS):
            here = self.where()
            plan = self._plans(here).get(target.id)
            if plan and not (plan[1] and self._is_quick_to_leave(here, target)):
                return plan
            if not (yield from self.retreat()):
                if plan:
                    return plan
                break
        yield from self.restart()
        if plan := self._plans(self.at_rest(AFTER_A_LOAD)).get(target.id):
            return plan
        raise LostError(f"no known way leads to {quoted(target.name)}.")

    def _is_quick_to_leave(self, here: MapScreen | None, target: MapScreen) -> bool:
        """Closing it, or going back one page, is quicker than loading the whole app anew."""
        outline = self.outline()
        if outline.layer == "dialog":
            return True
        is_next_to_it = bool(here and here.parent == target.id and self.previous is target)
        return is_next_to_it and bool(way_out(outline) or (here and here.route != target.route))

    def open(self, url: str) -> Iterator[Step]:
        self.previous = None
        yield Command(inputs.Link(url))
        if self.run.last_look().screen.has_browser_dialog and self.explores:
            yield Tap(
                Selector("OK" if "Leave site?" in self.run.last_look().render() else "Cancel")
            )

    def reach(self, target: Marked) -> Generator[Step, None, Control | None]:
        """Scroll until the control is in view."""
        if self.run.last_look().scene.keyboard:
            yield HideKeyboard()
        directions: tuple[Direction, ...] = ("up", "down")
        for direction in directions if self.run.platform != "web" else ():
            for _ in range(_MOST_SWIPES):
                view = self.run.last_look()
                if target.control(view) or not can_scroll(view):
                    break
                yield Swipe(direction, duration_ms=600)
                if not view.differs_from(self.run.last_look()):
                    break
        yield from scrolling_to(self.run, target)
        return target.control(self.run.last_look())

    def retreat(self) -> Generator[Step, None, bool]:
        """Close what is open, or go back. False if nothing changes the screen."""
        view = self.run.last_look()
        for step in self._ways_back(view):
            yield step
            if outline_of(view.scene).marks != self.outline().marks:
                return True
        return False

    def restart(self) -> Iterator[Step]:
        start = self.map.screens.get(self.map.start)
        if self.site and self._may_open_links() and start and _address(start):
            yield from self.open(self.site + _address(start))
            if self.at_rest(_TO_ARRIVE) is start:
                return
        app = self.run.app_or(self.run.mapping.app)
        yield Command(inputs.Stop(app))
        yield Command(inputs.Launch(app))

    def _may_open_links(self) -> bool:
        return self.uses_links and not self.run.last_look().screen.has_browser_dialog

    def _ways_back(self, view: View) -> Iterator[Step]:
        platform, outline = view.screen.platform, outline_of(view.scene)
        if not self.run.mapping.is_in_app(view):
            yield from [Press("back")] if platform != "ios" else []
            yield Command(inputs.Launch(self.run.app_or(self.run.mapping.app)))
            return
        out = way_out(outline)
        verdict = next((i.verdict for i in view.items if out and i.element is out.element), None)
        if out and verdict and not verdict.blocked and _only_leaves(out, outline, platform):
            yield Tap(Marked(out.mark, name=out.label))
        if platform == "web" and outline.layer != "page":
            yield Press("escape")
        elif platform == "web":
            here, earlier, self.previous = self.where(), self.previous, None
            yield from [Press("back")] if here and earlier and here.route != earlier.route else []
        elif platform == "ios":
            frame = view.screen.frame
            yield Swipe(start=(1, frame.centre[1]), end=(frame.right * 3 // 4, frame.centre[1]))
        elif self.where() is not self.map.screens.get(self.map.start):
            yield from [Press("back")] * (2 if view.scene.keyboard else 1)

    def _plans(self, here: MapScreen | None) -> dict[str, Plan]:
        plans: dict[str, Plan] = {}
        for id, ways in self.map.routes_from(here, self.explores).items() if here else ():
            plans[id] = len(ways), None, ways
        if not self._may_open_links():
            return plans
        screens = self.map.screens.values()
        linked = [screen for screen in screens if _address(screen) and (self.site or screen.url)]
        for id, (origin, ways) in self.map.routes_from_any(linked, self.explores).items():
            if id not in plans or self.link_cost + len(ways) < plans[id][0]:
                plans[id] = self.link_cost + len(ways), origin, ways
        return plans

    def _follow(self, here: MapScreen, way: Way) -> Generator[Step, None, MapScreen]:
        target, expected = Marked(way.mark, way.row, way.tap), self.map.screens[way.to]
        control = yield from self.reach(target)
        if control is None or risk_of(control, self.outline()) > self.most_risk:
            self.map.disconnect(here, way)
            raise LostError(f"{target} is no longer on {quoted(here.name)}.")
        before = self.outline()
        yield Tap(target)
        if (now := self.at_rest(AFTER_A_LOAD, here)) is expected:
            self.taken.append(expected.name)
            return expected
        self.map.disconnect(here, way)
        view = self.run.last_look()
        if self.run.mapping.is_in_app(view):
            now = self.map.arrive(self.outline(), view.screen.url, (here, before, control))
            self.map.connect(here, control, now, way.writes)
        opened = quoted(now.name) if now and now is not here else "nothing"
        raise LostError(f"{target} now opens {opened}, and not {quoted(expected.name)}.")

    def at_rest(
        self, quiet: float, left: MapScreen | None = None, blank: float = BLANK_FOR
    ) -> MapScreen | None:
        """The screen, once it is a known one other than `left`, or has been still for a while."""
        await_loading(self.run, lambda: self.where() not in (None, left), quiet, blank)
        return self.where()


def _only_leaves(out: Control, outline: Outline, platform: str) -> bool:
    """On a web page, a Close may shut anything."""
    says_close = "close" in f"{out.label} {out.element.icon}".lower()
    return not (says_close and platform == "web" and outline.layer == "page")


def can_scroll(view: View) -> bool:
    lists = (node for node in view.screen.nodes if node.scrolls and not node.fits)
    return any(scrolls_along(node, "y") and view.scene.open_areas(node) for node in lists)


def _address(screen: MapScreen) -> str:
    """Where it was last seen or, in a map from git, a path that holds no data."""
    if not screen.linked:
        return ""
    return screen.url or ("" if "*" in screen.route else screen.route or "/")


def going_to(run: BaseRun, wanted: str, passed: list[str] | None = None) -> Iterator[Step]:
    """The steps to a screen, by its name or by a text on it."""
    view = run.look()
    run.mapping.catch_up()
    map = run.mapping.opened(view)[1]
    navigator = Navigator(run, map, taken=passed if passed is not None else [])
    if not (found := map.named(wanted)):
        raise InputError(_unknown(map, wanted))
    distances = navigator.distances(here := navigator.at_rest(0))
    target = here if here in found else None
    target = target or min(found, key=lambda screen: distances.get(screen.id, len(map.screens)))
    try:
        yield from navigator.steps_to(target)
        navigator.taken[:] = navigator.taken or [target.name]
    except LostError as error:
        now = navigator.where()
        on = quoted(now.name) if now else "a screen that the map lacks"
        raise StepError(f"{error} It stopped on {on}, and the map is corrected.") from None
    finally:
        run.mapping.catch_up()


def go_to(run: BaseRun, wanted: str | None) -> Outcome:
    """With no name, list the screens."""
    if not wanted:
        run.mapping.catch_up()
        map = run.mapping.opened(run.last_look())[1]
        names = sorted((screen.name for screen in map.screens.values()), key=str.casefold)
        more = f"\nand {len(names) - _MOST_LISTED} more" if len(names) > _MOST_LISTED else ""
        return run.redacted(Outcome("done", "\n".join(names[:_MOST_LISTED]) + more or _NO_MAP))
    passed: list[str] = []
    told = run.shown.last_described
    outcome = perform_all(run, going_to(run, wanted, passed))
    if outcome.status == "done" and not outcome.crashes:
        by = f", by way of {', '.join(quoted(name) for name in passed[:-1])}" if passed[1:] else ""
        outcome = replace(outcome, message=f"On {quoted(passed[-1])}{by}.")
    if isinstance(outcome.error, InputError) or run.ending:
        return outcome
    run.describe(view := run.last_look())
    return run.redacted(replace(outcome, changes=view.changes_since(told)))


_NO_MAP = "The map is empty. `squiggle explore` makes one, and every run adds to it."


def _unknown(map: AppMap, wanted: str) -> str:
    if not map.screens:
        return _NO_MAP
    near = nearest(wanted, [screen.name for screen in map.screens.values()])
    advice = (
        f"Did you mean {quoted(near)}?" if near else "`go_to` or `squiggle go-to` alone lists them."
    )
    return f"no screen of the map is called {quoted(wanted, 80)}, or shows it. {advice}"
