"""A tab's touches. The page checks each as it arrives: see `page/arrival.js`."""

import asyncio
import math
from collections.abc import Awaitable, Callable
from contextlib import suppress

from playwright.async_api import Error, Frame, Mouse

from squiggle_rt.drivers.inputs import Gesture, Touch
from squiggle_rt.drivers.web.documents import Documents, ask
from squiggle_rt.errors import TargetError
from squiggle_rt.screen.geometry import Point

FRAME_SECONDS = 0.016
DOUBLE_TAP_GAP_SECONDS = 0.06
_TAP_SLOP = 40
_MOUSE_STEPS = 10
_FEWEST_MOVES = 12
# Many libraries take a cancelled touch for a lifted one, and then go by its last speed. So the
# finger slows down on its way back, and rests for longer than they look back.
_RETURN_STEPS = 12
_REST_SECONDS = 0.15

_Motion = Callable[[], Awaitable[None]]


class Touchscreen:
    def __init__(
        self, documents: Documents, mouse: Mouse, devtools: Callable[..., Awaitable[object]]
    ) -> None:
        self._documents = documents
        self._mouse = mouse
        self._devtools = devtools
        self._finger_down = False

    async def touch(self, touch: Touch) -> bool:
        """False if the second half of a double tap was left out."""
        frame, _ = await self._documents.follow("expectTouch", touch.point)
        await self._tap(frame, touch)
        if touch.count == 2:
            await asyncio.sleep(DOUBLE_TAP_GAP_SECONDS)
            try:
                await ask(frame, "expectSecondTouch", touch.point)
            except (TargetError, Error):
                return False
            try:
                await self._tap(frame, touch)
            except TargetError:
                return False
        return True

    async def follow(self, gesture: Gesture) -> None:
        path = gesture.paths[0]
        if gesture.hold_ms:
            await self._documents.follow("checkTouch", path[-1])
        if gesture.hold_ms or math.dist(path[0], path[-1]) < _TAP_SLOP:
            frame, _ = await self._documents.follow("expectTouch", path[0])
            if gesture.hold_ms and (await ask(frame, "draggable", path[0]))["draggable"]:
                return await self._drag_with_the_mouse(frame, gesture)
            await self._put_down(frame, gesture)
        else:
            frame = await self._begin_swipe(gesture)
        await asyncio.sleep(gesture.hold_ms / 1000)
        clock = asyncio.get_running_loop().time
        # A busy machine makes the gesture slower, not coarser: a row ignores the first move.
        most = max(1 / _FEWEST_MOVES, FRAME_SECONDS * 1000 / max(gesture.duration_ms, 1))
        began, done = clock(), 0.0
        while done < 1:
            due = (clock() - began + FRAME_SECONDS) * 1000 / max(gesture.duration_ms, 1)
            done = min(1, due, done + most)
            await self._move_to(gesture, done)
        await asyncio.sleep(gesture.rest_ms / 1000)
        return await _lift_or(
            gesture, lambda: self._finger("touchEnd"), lambda: self._carry_back(frame, gesture)
        )

    async def _begin_swipe(self, gesture: Gesture) -> Frame:
        """A swipe presses nothing where it starts, so it may start on a page that is moving."""
        frame = self._documents.main_frame
        with suppress(TargetError):
            frame, _ = await self._documents.follow("expectSwipe", gesture.paths[0][0])
        await self._finger("touchStart", *(path[0] for path in gesture.paths))
        await self._documents.refusal(frame)
        return frame

    async def _put_down(self, frame: Frame, gesture: Gesture) -> None:
        await self._finger("touchStart", *(path[0] for path in gesture.paths))
        if refusal := await self._documents.refusal(frame):
            await self._finger("touchCancel")
            raise TargetError(refusal)

    async def _carry_back(self, frame: Frame, gesture: Gesture) -> None:
        await self._glide(gesture, 1, 0)
        if not gesture.hold_ms and (width := gesture.paths[0][-1][0] - gesture.paths[0][0][0]):
            # A row starts to follow only once the finger has gone some way, so the finger's own
            # start lies past the row's, where Ionic opens the actions of the other side.
            with suppress(Error):
                overshoot = -(await ask(frame, "pushed"))["by"] / width
                if 0 < overshoot < 1:
                    await self._glide(gesture, 0, overshoot)
        await asyncio.sleep(_REST_SECONDS)
        await self._finger("touchCancel")

    async def _glide(self, gesture: Gesture, start: float, end: float) -> None:
        """From one share of the path to another, ever more slowly."""
        for steps_left in reversed(range(_RETURN_STEPS)):
            await self._move_to(gesture, end + (start - end) * (steps_left / _RETURN_STEPS) ** 3)

    async def _move_to(self, gesture: Gesture, done: float) -> None:
        await asyncio.sleep(FRAME_SECONDS)
        await self._finger("touchMove", *(_along(path, done) for path in gesture.paths))

    async def _drag_with_the_mouse(self, frame: Frame, gesture: Gesture) -> None:
        """A phone's Chrome starts HTML's own drag and drop on a long press. This one does not."""
        mouse, (start, *_, end) = self._mouse, gesture.paths[0]

        async def carry_back() -> None:
            await mouse.move(*start, steps=2)
            await mouse.up()

        await mouse.move(*start)
        await mouse.down()
        if refusal := await self._documents.refusal(frame):
            await mouse.up()
            raise TargetError(refusal)
        await mouse.move(*end, steps=_MOUSE_STEPS)
        # A drop is taken only after a `dragover` at that place.
        await mouse.move(*end)
        await _lift_or(gesture, mouse.up, carry_back)

    async def _tap(self, frame: Frame, touch: Touch) -> None:
        await self._finger("touchStart", touch.point)
        await asyncio.sleep(touch.hold_ms / 1000)
        await self._finger("touchEnd")
        if refusal := await self._documents.refusal(frame):
            raise TargetError(refusal)

    async def _finger(self, phase: str, *points: tuple[float, float]) -> None:
        if self._finger_down and phase == "touchStart":
            # A gesture was cut short. Lifting that finger now would finish its tap.
            await self._finger("touchCancel")
        self._finger_down = bool(points)
        # The narrowest finger, since Chrome moves a tap onto any control that the finger touches.
        fingers = [
            {"id": id, "x": x, "y": y, "radiusX": 0, "radiusY": 0}
            for id, (x, y) in enumerate(points)
        ]
        await self._devtools("Input.dispatchTouchEvent", {"type": phase, "touchPoints": fingers})


def _along(path: tuple[Point, ...], done: float) -> tuple[float, float]:
    leg = min(int(done * (len(path) - 1)), len(path) - 2)
    share, (x, y), (to_x, to_y) = done * (len(path) - 1) - leg, path[leg], path[leg + 1]
    return x + (to_x - x) * share, y + (to_y - y) * share


async def _lift_or(gesture: Gesture, lift: _Motion, carry_back: _Motion) -> None:
    try:
        # Asked on another thread, since the answer reads the page through this one.
        lifts = gesture.may_lift is None or await asyncio.to_thread(gesture.may_lift)
    except Exception:
        await carry_back()
        raise
    await (lift() if lifts else carry_back())
