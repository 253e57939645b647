"""A browser of the run's own, with a phone's size, and what each input means in it."""

import asyncio
import json
import os
from collections import deque
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from playwright.async_api import Browser as Chrome
from playwright.async_api import (
    BrowserContext,
    ConsoleMessage,
    Download,
    Error,
    Page,
    ViewportSize,
    async_playwright,
)

from squiggle_rt._util.text import quoted
from squiggle_rt.drivers import inputs
from squiggle_rt.drivers.diagnostics import Crash
from squiggle_rt.drivers.web import storage
from squiggle_rt.drivers.web.documents import startup_script
from squiggle_rt.drivers.web.profile import Profile
from squiggle_rt.drivers.web.site import Site
from squiggle_rt.drivers.web.tab import BUNDLE_QUERY, Tab
from squiggle_rt.errors import StepError

PORTRAIT = ViewportSize(width=390, height=844)
LANDSCAPE = ViewportSize(width=844, height=390)
MAX_LOG_LINES = 1000
FIRST_PAINT_MS = 5000

_Typing = inputs.Text | inputs.Erase
_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-sync"]
_KEYS = {
    "enter": "Enter", "center": "Enter", "backspace": "Backspace", "tab": "Tab",
    "escape": "Escape", "up": "ArrowUp", "down": "ArrowDown", "left": "ArrowLeft",
    "right": "ArrowRight",
}  # fmt: skip
_PERMISSIONS = {
    "camera": "camera", "microphone": "microphone", "location": "geolocation",
    "notifications": "notifications",
}  # fmt: skip
_ADVICE = {
    "CERT_AUTHORITY": (
        "Chrome does not trust its certificate, as with a self-signed one. Serve it with one from "
        "`mkcert -install && mkcert localhost 127.0.0.1`, or use its http:// address."
    ),
    "CERT_COMMON_NAME": "Its certificate is for another host. Use a name that the certificate has.",
    "CERT_": "Its certificate has expired or is not valid. Make a new one, as with `mkcert`.",
    "SSL_PROTOCOL": "Its server does not speak HTTPS. Use its http:// address.",
    "": "Start its server, as with `npx expo start --web`.",
}
"""By a part of Chrome's name for the error. The first that fits is given."""
_PAINTED = """() => document.body?.innerText.trim()
  || document.querySelector("input, img, svg, canvas, #error-overlay, #error-toast")"""
# A dialog stops the page's JavaScript, and a link that cannot answer would refuse its buttons.
_OFFER_LINK = """if (location.origin === %s && !globalThis.SquiggleLinkPort) {
  globalThis.SquiggleLinkPort = %d;
  for (const name of ["alert", "confirm", "prompt"]) {
    const show = window[name].bind(window);
    window[name] = (...words) => (globalThis.squiggleLink?.hangUp(), show(...words));
  }
  globalThis.squiggleLink?.dial();
}"""


class Browser:
    def __init__(self, site: Site, context: BrowserContext, profile: Profile | None) -> None:
        self._site = site
        self._context = context
        self._profile = profile
        self._tabs: list[Tab] = []
        self._opening_page = asyncio.Lock()
        self._opened_meanwhile: list[Page] = []
        self._offer: asyncio.Task[None] | None = None
        self._granted: set[str] = set()
        self._viewport = PORTRAIT
        self.dark = self.offline = False
        self.log: deque[str] = deque(maxlen=MAX_LOG_LINES)
        self.crashes: list[Crash] = []
        self.downloads: list[str] = []
        """A note for each one since the last input. Its tab may have closed at once."""
        for page in context.pages:
            self._adopt(page)
        context.on("page", self._adopt)
        context.on("console", self._on_console)
        context.on("weberror", lambda fault: self._note("error", fault.error.stack or fault.error))

    @classmethod
    async def start(
        cls, site: Site, program: str, headless: bool, folder: Path | None, cleanup: AsyncExitStack
    ) -> "Browser":
        profile = cleanup.enter_context(Profile(folder)) if folder else None
        chromium = (await cleanup.enter_async_context(async_playwright())).chromium
        launch: dict[str, Any] = {
            "executable_path": program,
            "args": _FLAGS,
            "chromium_sandbox": not (hasattr(os, "geteuid") and os.geteuid() == 0),
        }
        if profile:
            # The user agent holds the version, and must be given at the launch.
            if not (version := profile.last_version()):
                async with await chromium.launch(**launch) as chrome:
                    version = chrome.version
            context = await chromium.launch_persistent_context(
                profile.folder, headless=headless, **launch, **_as_a_phone(site, version)
            )
            cleanup.push_async_callback(context.close)
            await profile.restore_cookies(context)
            cleanup.push_async_callback(profile.keep_cookies, context)
        else:
            chrome = await chromium.launch(headless=headless, **launch)
            cleanup.push_async_callback(chrome.close)
            context = await chrome.new_context(**_as_a_phone(site, chrome.version))
        context.set_default_timeout(0)
        await context.add_init_script(startup_script(headless))
        return cls(site, context, profile)

    @property
    def chrome(self) -> Chrome:
        assert self._context.browser
        return self._context.browser

    async def front(self) -> Tab:
        """The newest tab: a link that opens one brings it to the front, as on a phone."""
        self._tabs = [tab for tab in self._tabs if not tab.page.is_closed()]
        if not self._tabs:
            self._adopt(await self._new_page())
            if self.dark or self._viewport != PORTRAIT:
                await self._dress()
        return self._tabs[-1]

    async def keep_login(self) -> None:
        """Called at each read, so that a run which is killed loses nothing."""
        if self._profile:
            await self._profile.keep_cookies(self._context)

    async def open(self) -> None:
        tab = await self.front()
        await tab.until_dialog(self._visit(tab, self._site.url))

    async def offer_link(self, port: int) -> None:
        script = _OFFER_LINK % (json.dumps(self._site.origin), port)
        tab = await self.front()

        async def offer() -> None:
            await self._context.add_init_script(script)
            await tab.page.evaluate(script)

        # Chrome takes no script while a dialog is open, so the offer goes on once it is answered.
        self._offer = asyncio.create_task(offer())
        self._offer.add_done_callback(lambda task: task.cancelled() or task.exception())
        await tab.until_dialog(asyncio.shield(self._offer))

    async def app_data(self) -> bytes:
        tab = await self.front()
        if self._site.holds(tab.page.url) and not tab.dialog:
            # A page that navigates meanwhile fails here, and is read from outside.
            with suppress(StepError):
                if data := await tab.until_dialog(storage.read(tab.devtools, self._context)):
                    return data
        async with self._own_page() as page:
            session = await storage.open_blank(page, self._site)
            return await storage.read(session.send, self._context)

    @asynccontextmanager
    async def _own_page(self) -> AsyncIterator[Page]:
        """One that is no tab of the app's, so it is never read or touched."""
        page = await self._new_page()
        try:
            yield page
        finally:
            await page.close()

    async def _new_page(self) -> Page:
        """Until it is open, it cannot be told from a tab that the app opens at that moment."""
        async with self._opening_page:
            page = await self._context.new_page()
        opened, self._opened_meanwhile = self._opened_meanwhile, []
        for other in opened:
            if other is not page:
                self._adopt(other)
        return page

    async def send(self, input: inputs.Input) -> None:
        tab = await self.front()
        tab.notes, self.downloads = (), []
        if isinstance(input, inputs.Stop | inputs.ClearState):
            await self._stop(clear=isinstance(input, inputs.ClearState))
        elif isinstance(input, inputs.RestoreState):
            await self._stop(clear=False)
            async with self._own_page() as page:
                await storage.restore(page, self._site, input.data)
        elif not (tab.dialog or tab.chooser):
            await tab.until_dialog(self._perform(input, tab))
        elif tab.dialog and isinstance(input, inputs.Touch):
            await tab.answer_dialog(tab.dialog, input.point)
        elif tab.dialog and tab.dialog.type == "prompt" and isinstance(input, _Typing):
            tab.edit_prompt(input)
        elif tab.chooser and not tab.dialog and isinstance(input, inputs.Touch | inputs.Attach):
            await tab.until_dialog(tab.answer_chooser(tab.chooser, input))
        else:
            raise StepError("The page is showing a dialog. Tap one of its buttons first.")

    async def _perform(self, input: inputs.Input, tab: Tab) -> None:
        match input:
            case inputs.Touch():
                await tab.touch(input)
            case inputs.Drag(start, end, duration_ms):
                await tab.touchscreen.follow(inputs.Gesture(((start, end),), duration_ms))
            case inputs.Gesture():
                await tab.touchscreen.follow(input)
            case inputs.Text(text):
                await tab.keyboard.type(text)
            case inputs.Erase(count):
                await tab.keyboard.erase(count)
            case inputs.Key("back"):
                await self._back(tab)
            case inputs.Key(name) if name in _KEYS:
                await tab.keyboard.press(_KEYS[name])
            case inputs.SetValue():
                await tab.set_value(input)
            case inputs.Attach():
                await tab.attach(input)
            case inputs.Reveal():
                await tab.reveal(input)
            case inputs.Link(url):
                await self._visit(tab, self._site.resolve(url))
            case inputs.Launch(_, arguments):
                await self._launch(tab, dict(arguments))
            case inputs.Rotate(orientation):
                self._viewport = LANDSCAPE if "landscape" in orientation else PORTRAIT
                await self._dress()
            case inputs.DarkMode(on):
                self.dark = on
                await self._dress()
            case inputs.AirplaneMode(on):
                self.offline = on
                await self._context.set_offline(on)
            case inputs.Location(latitude, longitude):
                await self._context.set_geolocation({"latitude": latitude, "longitude": longitude})
            case inputs.Permissions(_, states):
                await self._permit(dict(states))
            case inputs.HideKeyboard() | inputs.ClearKeychain():
                pass
            case _:
                what = f"the {input.name} key" if isinstance(input, inputs.Key) else "this step"
                raise StepError(f"A web page has nothing like {what}. Use an emulator for it.")

    async def _visit(self, tab: Tab, url: str) -> None:
        try:
            await tab.page.goto(url)
        except Error as error:
            if "Download is starting" in error.message:
                if not self.downloads:
                    with suppress(Error):
                        await tab.page.wait_for_event("download", timeout=FIRST_PAINT_MS)
                return
            if "net::" not in error.message:
                raise
            cause = error.message.partition("net::")[2].split()[0]
            advice = next(advice for mark, advice in _ADVICE.items() if mark in cause)
            raise StepError(f"{url} did not load ({cause}). {advice}") from None
        with suppress(Error):
            await tab.page.wait_for_function(_PAINTED, timeout=FIRST_PAINT_MS)

    async def _launch(self, tab: Tab, arguments: dict[str, object]) -> None:
        if arguments:
            url, mark, fragment = self._site.url.partition("#")
            query = f"{'&' if '?' in url else '?'}{urlencode(arguments)}"
            await self._visit(tab, url + query + mark + fragment)
        elif not self._site.holds(tab.page.url):
            await self._visit(tab, self._site.url)

    async def _back(self, tab: Tab) -> None:
        if len(self._tabs) > 1 and await tab.page.evaluate("history.length") == 1:
            await tab.page.close()
        else:
            await tab.page.go_back()

    async def _stop(self, clear: bool) -> None:
        # Chrome drops a profile's session cookies as its last tab closes, so a blank one is first.
        closing, self._tabs = self._tabs, []
        await self.front()
        for tab in closing:
            await tab.page.close()
        if clear:
            await self._context.clear_cookies()
            await (await self.front()).devtools(
                "Storage.clearDataForOrigin", {"origin": self._site.origin, "storageTypes": "all"}
            )

    async def _permit(self, states: dict[str, inputs.PermissionState]) -> None:
        for name, in_chrome in _PERMISSIONS.items():
            if state := states.get(name, states.get("all")):
                (self._granted.add if state == "allow" else self._granted.discard)(in_chrome)
        await self._context.clear_permissions()
        await self._context.grant_permissions(sorted(self._granted), origin=self._site.origin)

    async def _dress(self) -> None:
        for tab in self._tabs:
            await tab.page.set_viewport_size(self._viewport)
            await tab.page.emulate_media(color_scheme="dark" if self.dark else "light")

    def _adopt(self, page: Page) -> None:
        if self._opening_page.locked():
            self._opened_meanwhile.append(page)
            return
        self._tabs.append(Tab(page))
        page.on("crash", self._on_crash)
        page.on("download", self._on_download)

    def _on_download(self, download: Download) -> None:
        note = f"the page started a download, {quoted(download.suggested_filename, 120)}"
        self.downloads.append(f"{note}, which was not saved")
        self._note("info", note)

    def _on_crash(self, _page: Page) -> None:
        self._note("error", "The page crashed.")
        self.crashes.append(Crash("crash", "the browser's process for the page ended"))

    def _on_console(self, message: ConsoleMessage) -> None:
        self._note(message.type, message.text)

    def _note(self, level: str, text: object) -> None:
        self.log.append(f"{level}: {BUNDLE_QUERY.sub('', str(text)):.2000}")


def _as_a_phone(site: Site, version: str) -> dict[str, Any]:
    return {
        "viewport": PORTRAIT,
        "is_mobile": True,
        "has_touch": True,
        "accept_downloads": False,
        # The app link lets in only the origin that is named here.
        "user_agent": (
            "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) "
            f"Chrome/{version} Mobile Safari/537.36 Squiggle (+{site.origin})"
        ),
        "http_credentials": site.login
        and {"username": site.login[0], "password": site.login[1], "origin": site.origin},
    }
