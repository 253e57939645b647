"""One browser tab, as a phone's screen: its tree, its touches and its keys."""

import asyncio
import re
from collections.abc import Awaitable
from dataclasses import asdict
from typing import Any, TypeVar

from playwright.async_api import CDPSession, Dialog, Error, FileChooser, Frame, Page

from squiggle_rt.drivers.diagnostics import Crash, Performance
from squiggle_rt.drivers.inputs import Attach, Erase, Reveal, SetValue, Text, Touch
from squiggle_rt.drivers.web.documents import Documents, ask
from squiggle_rt.drivers.web.keyboard import Keyboard
from squiggle_rt.drivers.web.touchscreen import Touchscreen
from squiggle_rt.drivers.web.tree import DIALOG_CANCEL, DIALOG_OK, chooser_tree, dialog_tree
from squiggle_rt.errors import StepError
from squiggle_rt.screen.geometry import Point, Rect
from squiggle_rt.screen.model import Node

T = TypeVar("T")

BUNDLE_QUERY = re.compile(r"(?<=\.bundle)\?[^\s:]*")
"""Metro repeats its options in every frame of a stack."""
_FIGURES = """() => [
  performance.getEntriesByName("first-contentful-paint")[0]?.startTime,
  performance.memory.usedJSHeapSize,
]"""
_NO_SECOND_TAP = "the second tap was left out: the first changed what lay under it"
_NO_CLICK = "the page changed under the finger while it was down, so the tap clicked nothing"


class Tab:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.dialog: Dialog | None = None
        self._typed = ""
        """What the field of a `prompt()` holds."""
        self.chooser: FileChooser | None = None
        self._documents = Documents(page)
        self._dialog_opened = asyncio.Event()
        self._session: CDPSession | None = None
        self.touchscreen = Touchscreen(self._documents, page.mouse, self.devtools)
        self.keyboard = Keyboard(self._documents, page.keyboard)
        self.notes: tuple[str, ...] = ()
        """What the agent should know of the last input."""
        self.uncaught: Crash | None = None
        """The last error that nothing caught, since the page loaded."""
        page.on("dialog", self._on_dialog)
        page.on("filechooser", lambda chooser: setattr(self, "chooser", chooser))
        page.on("pageerror", self._on_error)
        page.on("framenavigated", self._on_navigated)

    async def tree(self) -> Node:
        root = None if self.dialog else await self.until_dialog(self._documents.read())
        if self._documents.click_stopped:
            self.notes = (_NO_CLICK,)
        size = self.page.viewport_size or {"width": 0, "height": 0}
        frame = Rect(0, 0, size["width"], size["height"])
        if self.dialog:
            return dialog_tree(self.dialog.type, self.dialog.message, self._typed, frame)
        return chooser_tree(frame) if self.chooser else root or Node()

    async def until_dialog(self, work: Awaitable[T]) -> T | None:
        """A dialog stops the page, so `work` would wait until somebody answered it."""
        task = asyncio.ensure_future(work)
        opened = asyncio.ensure_future(self._dialog_opened.wait())
        try:
            await asyncio.wait([task, opened], return_when=asyncio.FIRST_COMPLETED)
            return task.result() if task.done() else None
        finally:
            # Cancelled, so that the rest of a gesture never reaches the page behind the dialog.
            task.cancel()
            opened.cancel()

    async def answer_dialog(self, dialog: Dialog, point: Point) -> None:
        if DIALOG_OK.holds(point) or (DIALOG_CANCEL.holds(point) and dialog.type != "alert"):
            self.dialog = None
            self._dialog_opened.clear()
            await (dialog.accept(self._typed) if DIALOG_OK.holds(point) else dialog.dismiss())

    def edit_prompt(self, input: Text | Erase) -> None:
        if isinstance(input, Erase):
            self._typed = self._typed[: max(0, len(self._typed) - input.count)]
        elif "\n" in input.text:
            raise StepError("A prompt takes one line. Type it, then tap OK.")
        else:
            self._typed += input.text

    async def answer_chooser(self, chooser: FileChooser, input: Touch | Attach) -> None:
        if isinstance(input, Attach):
            self.chooser = None
            await chooser.set_files(input.path)
        elif DIALOG_CANCEL.holds(input.point):
            self.chooser = None

    async def touch(self, touch: Touch) -> None:
        if not await self.touchscreen.touch(touch):
            self.notes = (_NO_SECOND_TAP,)

    def url_of(self, handle: str) -> str:
        """Of the document that holds a node."""
        return self._documents.holding(handle).url

    async def set_value(self, input: SetValue) -> None:
        await ask(self._documents.holding(input.handle), "setValue", asdict(input))

    async def attach(self, input: Attach) -> None:
        await (await self._documents.element(input.handle)).set_input_files(input.path)

    async def reveal(self, input: Reveal) -> None:
        frame = self._documents.holding(input.handle) if input.handle else self.page.main_frame
        await ask(frame, "reveal", asdict(input))

    async def performance(self) -> Performance:
        painted, heap = await self.page.evaluate(_FIGURES)
        note = "Launch is the page's first paint, and memory its JavaScript heap. No frame counts."
        return Performance(painted and round(painted), heap / 10**6, note=note)

    async def devtools(self, method: str, params: dict[str, Any]) -> dict[str, Any]:
        self._session = self._session or await self.page.context.new_cdp_session(self.page)
        return await self._session.send(method, params)

    def _on_error(self, error: Error) -> None:
        lines = (BUNDLE_QUERY.sub("", line.strip()) for line in (error.stack or "").splitlines())
        frames = tuple(line for line in lines if line.startswith("at "))
        self.uncaught = Crash("crash", error.message, frames)

    def _on_navigated(self, frame: Frame) -> None:
        if frame is self.page.main_frame:
            self.uncaught = self.chooser = None

    def _on_dialog(self, dialog: Dialog) -> None:
        self.dialog, self._typed = dialog, dialog.default_value
        self._dialog_opened.set()
