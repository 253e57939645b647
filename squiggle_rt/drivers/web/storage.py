"""What a site keeps in the browser: its cookies, localStorage, IndexedDB and private files."""

import json
from base64 import b64decode
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from playwright.async_api import BrowserContext, CDPSession, Error, Page

from squiggle_rt.drivers.web.site import Site
from squiggle_rt.errors import StepError
from squiggle_rt.state import AS_IT_WAS, MAX_BYTES, too_large

Devtools = Callable[[str, dict[str, Any]], Awaitable[dict[str, Any]]]

_SOURCE = (Path(__file__).with_name("page") / "storage.js").read_text(encoding="utf-8")
_READ, _SAVE, _DECODE, _WRITE = (
    f"async (given) => {{\n{_SOURCE}\nreturn {call};\n}}"
    for call in (
        "withOwnBlobs(await read())",
        "new Blob([await encode(await read(), given)])",
        "decode(JSON.parse(given))",
        "write(given)",
    )
)
_KINDS = "local_storage,indexeddb,file_systems"
_NOT_PUT_BACK = "Nor would it take back the app's data. Restore this run's id to get its start."
_PIECE = 1 << 17
"""Bytes. Playwright's time to pass on one message grows with the square of its size."""


async def open_blank(page: Page, site: Site) -> CDPSession:
    """Put a page at the site's origin, with no request sent and none of the app's code run."""
    session = await page.context.new_cdp_session(page)
    await session.send("Network.enable")
    await session.send("Network.setBypassServiceWorker", {"bypass": True})
    blank = '<link rel="icon" href="data:,">'
    await page.route("**", lambda route: route.fulfill(content_type="text/html", body=blank))
    await page.goto(f"{site.origin}/")
    return session


async def read(devtools: Devtools, context: BrowserContext) -> bytes:
    """From a page at the site's origin. The cookies are every host's: a sign-in may span several.

    The page only makes a Blob. The browser holds that, so the page is free while it is fetched.
    """
    cookies = json.dumps(await context.cookies())
    try:
        call = {"expression": f"({_SAVE})({MAX_BYTES})", "awaitPromise": True}
        made = await devtools("Runtime.evaluate", call)
        if fault := made.get("exceptionDetails"):
            raise Error(fault["exception"].get("description", fault["text"]))
        stored = await _fetch(devtools, {"objectId": made["result"]["objectId"]})
    except Error as error:
        if "too large" in error.message:
            raise too_large() from None
        raise StepError(f"the site's storage cannot be saved: {_cause(error)}.") from None
    return b'{"cookies": %b, "storage": %b}' % (cookies.encode(), stored)


async def _fetch(devtools: Devtools, blob: dict[str, Any]) -> bytes:
    stream = {"handle": f"blob:{(await devtools('IO.resolveBlob', blob))['uuid']}"}
    pieces = [await devtools("IO.read", stream | {"size": _PIECE})]
    while not pieces[-1]["eof"]:
        pieces.append(await devtools("IO.read", stream | {"size": _PIECE}))
    await devtools("IO.close", stream)
    # The page may have gone, and the Blob with it.
    with suppress(Error):
        await devtools("Runtime.releaseObject", blob)
    return b"".join(b64decode(piece["data"]) for piece in pieces)


async def restore(page: Page, site: Site, data: bytes) -> None:
    """The app's tabs are closed. What it had is held in `page` until the new data is in."""
    session, context = await open_blank(page, site), page.context

    async def put(stored: object, cookies: Any) -> None:
        await session.send(
            "Storage.clearDataForOrigin", {"origin": site.origin, "storageTypes": _KINDS}
        )
        await page.evaluate(_WRITE, stored)
        await context.clear_cookies()
        await context.add_cookies(cookies)

    earlier = None
    try:
        # One that lived on would write what it remembers over the restored data.
        await session.send("ServiceWorker.enable")
        await session.send("ServiceWorker.stopAllWorkers")
        state = await page.evaluate_handle(_DECODE, data.decode(errors="replace"))
        cookies = await state.evaluate("state => state.cookies")
        earlier = await page.evaluate_handle(_READ), await context.cookies()
        await put(await state.get_property("storage"), cookies)
    except Error as error:
        refused = f"the browser refused the state: {_cause(error)}."
        try:
            if earlier:
                await put(*earlier)
        except Error:
            raise StepError(f"{refused} {_NOT_PUT_BACK}") from None
        raise StepError(f"{refused} {AS_IT_WAS}") from None


def _cause(error: Error) -> str:
    return error.message.splitlines()[0].rpartition("Error: ")[2].rstrip(".")[:200]
