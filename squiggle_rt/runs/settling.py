"""Waiting, after an input, for the screen to come to rest and for its requests to be answered."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass

from squiggle_rt._util.clock import Clock
from squiggle_rt.drivers import inputs
from squiggle_rt.errors import CaptureError, DeviceError, StepError
from squiggle_rt.gate.outcome import Settled
from squiggle_rt.gate.poller import PATIENCE, QUIET, ScreenPoller
from squiggle_rt.gate.steps.aimed import AimedStep
from squiggle_rt.gate.traffic import Traffic
from squiggle_rt.screen.rendering.view import View
from squiggle_rt.screen.scene.focus import focused

WATCH = 1.0
"""How long to wait for an input to change anything."""
FEWEST_READS = 3
"""However slow they are, before a screen is called moving: one in motion, and two alike."""
APPROVED_PATIENCE = 8.0
"""How long to wait for the answer to a request that a person approved."""
_POLL = 0.01


@dataclass(frozen=True)
class Settling:
    poller: ScreenPoller
    traffic: Traffic
    clock: Clock
    platform: str

    def wait(
        self,
        before: View | None,
        on_change: Callable[[View], object],
        expects_change: bool,
        covered: bool,
    ) -> Settled:
        """It never raises. A `covered` step is given time to send the request that it is for."""
        traffic, started = self.traffic, self.clock.monotonic()

        def is_busy() -> bool:
            waited = self.clock.monotonic() - started
            # An app may animate first and send afterwards, which would be a second question.
            may_yet_send = covered and traffic.sources and not traffic.covered and waited < WATCH
            if any(judged.exchange.seconds is None for judged in traffic.under_a_yes()):
                return waited < APPROVED_PATIENCE
            return waited < PATIENCE and bool(may_yet_send or traffic.in_flight())

        live = self.poller.live_texts()
        settled = self._for_screen(before, on_change, expects_change, live)
        while is_busy():
            while is_busy():
                self.clock.sleep(_POLL)
            self.clock.sleep(QUIET)
            settled = self._for_screen(before, on_change, False, live)
        traffic.stop_waiting()
        if settled == "unreadable":
            self.poller.expect_change()
            return settled
        try:
            self.poller.complete_glance()
        except (CaptureError, DeviceError, StepError):
            return "unreadable"
        return settled

    def is_blank(self) -> bool:
        """Whether a browser shows nothing. A phone is not read: it has a home screen to draw."""
        with suppress(CaptureError, DeviceError, StepError):
            return self.platform == "web" and self.poller.read().is_blank
        return False

    def has_taken(self, aimed: AimedStep) -> bool:
        """Whether one read shows that a field has the focus or its value, and nothing loads."""
        try:
            before, after = aimed.view, self.poller.read()
            if before is None or self.traffic.in_flight() or _is_loading(before, after):
                return False
            return before.differs_from(after) and _shows_effect(aimed, before, after)
        except (CaptureError, DeviceError, StepError):
            return False

    def _for_screen(
        self,
        before: View | None,
        on_change: Callable[[View], object],
        expects_change: bool,
        live: set[Hashable],
    ) -> Settled:
        """The `live` texts were changing before the input, so they are not waited for."""
        poller, started = self.poller, self.clock.monotonic()
        changed, reads = False, 0
        while True:
            reads, earlier = reads + 1, poller.latest
            try:
                view = poller.glance()
            except CaptureError:
                # The tree is often unreadable for a moment while one window replaces another.
                view = None
            except (DeviceError, StepError):
                return "unreadable"
            elapsed = self.clock.monotonic() - started
            moved = view and (before is None or before.differs_from(view))
            if poller.is_instant:
                return "unreadable" if view is None else "changed" if moved else "no change"
            if view and moved and not changed and not _only_plays(before, earlier, view, live):
                changed = True
                on_change(view)
            rests = poller.at_rest or (reads > 1 and _only_rewrites(earlier, view, live))
            if view and changed and rests and not _is_loading(before, view):
                return "changed"
            if view and not changed and ((elapsed >= WATCH and reads > 1) or not expects_change):
                return "no change"
            if elapsed >= PATIENCE and reads >= FEWEST_READS:
                return "still moving" if view else "unreadable"
            poller.pause(failed=view is None)


def _only_plays(before: View | None, earlier: View | None, now: View, live: set[Hashable]) -> bool:
    """Whether all that differs is a slider or a live text, and it is still moving."""
    if not (before and earlier):
        return False
    is_alike = now.screen.rests_like(before.screen) or _only_rewrites(before, now, live)
    return is_alike and now.screen.signature != earlier.screen.signature


def _only_rewrites(earlier: View | None, now: View | None, live: set[Hashable]) -> bool:
    if not (live and earlier and now):
        return False
    rewritten = now.screen.rewritten_since(earlier.screen)
    return rewritten is not None and rewritten <= live


def _shows_effect(aimed: AimedStep, before: View, after: View) -> bool:
    if isinstance(aimed.input, inputs.Text | inputs.Erase):
        return aimed.check_result is not None and not aimed.check_result(after)
    if not (isinstance(aimed.input, inputs.Touch) and aimed.target):
        return isinstance(aimed.input, inputs.SetValue)
    target, scene = aimed.target, after.scene
    in_place = [element for element in scene.shown if element.node.area == target.node.area]
    if target.role != "field":
        states = {element.checked for element in in_place}
        return target.checked is not None and (not target.checked) in states
    # A keyboard that is about to come up will move the next field.
    keyboard_rests = after.screen.platform == "web" or bool(before.scene.keyboard)
    return keyboard_rests and focused(scene) in in_place


def _is_loading(before: View | None, now: View) -> bool:
    """A spinner turns without changing the tree, and a page is blank until its script draws it."""

    def spinners(view: View | None) -> int:
        nodes = view.screen.nodes if view else []
        return sum(
            n.role == "progress" and n.shown and n.area.width < 2 * n.area.height for n in nodes
        )

    return now.is_blank or spinners(now) > spinners(before)
