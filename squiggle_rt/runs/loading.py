"""Waiting for a screen to finish loading, where what it will show is not known."""

from collections.abc import Callable
from contextlib import suppress

from squiggle_rt.app_map.outline import outline_of
from squiggle_rt.errors import CaptureError
from squiggle_rt.runs.base import BaseRun
from squiggle_rt.screen.rendering.view import View

AFTER_A_TAP, AFTER_A_LOAD = 0.25, 1.5
"""Seconds for which a screen must be still."""
BLANK_FOR, TO_START = 5.0, 20.0
"""The same for a screen that shows nothing of its own yet, and for an app that is starting."""
_LOADS_IN = 12
"""A screen that keeps changing is given so many times as long."""
_BETWEEN_LOOKS = 0.12
_MOST_TABS = 12


def await_loading(run: BaseRun, is_there: Callable[[], object], quiet: float, blank: float) -> None:
    """Returns as soon as `is_there`, or once the screen has been still for long enough."""
    clock = run.clock
    started = still_since = clock.monotonic()
    while not is_there():
        view, waited = run.last_look(), clock.monotonic() - started
        patience = quiet if _is_drawn(view) else blank
        if clock.monotonic() - still_since >= patience or waited >= _LOADS_IN * patience:
            return
        run.pause(_BETWEEN_LOOKS)
        # A tree is often unreadable for a moment while an app starts.
        with suppress(CaptureError):
            if outline_of(view.scene).marks != outline_of(run.look().scene).marks:
                still_since = clock.monotonic()


def _is_drawn(view: View) -> bool:
    """A page that is still loading has a spinner, nothing to press, or only its tabs and links."""
    shown, outline = view.scene.shown, outline_of(view.scene)
    around = {c.element for c in outline.controls if c.is_a_tab or c.url}
    has_its_own = any(e.words and e not in around for e in shown) or len(around) > _MOST_TABS
    is_ready = any(e.pressable for e in shown) and all(e.role != "progress" for e in shown)
    return has_its_own and is_ready
