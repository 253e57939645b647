"""A session with an Appium server, a Grid or a cloud, on appium-python-client's connection."""

import json
import logging
import re
import time
from collections import deque
from contextlib import suppress
from typing import Any
from urllib.parse import ParseResult

from appium.webdriver.appium_connection import HEADER_IDEMOTENCY_KEY, AppiumConnection
from appium.webdriver.client_config import AppiumClientConfig
from selenium.webdriver.common.proxy import Proxy, ProxyType
from urllib3.exceptions import ConnectTimeoutError, HTTPError, ProxyError, ReadTimeoutError

from squiggle_rt.drivers.appium.capabilities import Capabilities
from squiggle_rt.drivers.webdriver.address import Server
from squiggle_rt.drivers.webdriver.session import Body, Fault, Session, never_connected, session_id
from squiggle_rt.errors import CaptureError, StepError

# Appium builds WebDriverAgent on first use, and a cloud queues for a device.
_START_SECONDS = 600
_LOG_LINES = 20_000
_ADVICE = "Check that it is running, its log, and the capabilities in .squiggle/config.jsonc."


class _Connection(AppiumConnection):
    @classmethod
    def get_remote_connection_headers(
        cls, parsed_url: ParseResult, keep_alive: bool = True
    ) -> dict[str, Any]:
        headers = super().get_remote_connection_headers(parsed_url, keep_alive)
        # The key is kept on the class, so two runs in one process could be given one session.
        headers.pop(HEADER_IDEMOTENCY_KEY, None)
        return headers | {"X-Appium-Is-Sensitive": "true"}


class AppiumSession(Session):
    def __init__(self, server: Server, capabilities: Capabilities, settings: Body) -> None:
        secrets = (*server.secrets, *capabilities.secrets)
        super().__init__(f"Appium at {server.shown}", _ADVICE, secrets)
        self.capabilities = capabilities
        self._settings = settings
        self._started = False
        self._replaced = False
        self._last_request = 0.0
        self._logs: dict[str, deque[str]] = {}
        # At DEBUG, Selenium logs each request's body.
        logging.getLogger("selenium.webdriver.remote.remote_connection").setLevel(logging.INFO)
        config = AppiumClientConfig(
            server.url,
            username=server.user,
            password=server.password,
            proxy=Proxy({"proxyType": ProxyType.DIRECT}) if server.local else None,
            init_args_for_pool_manager={"init_args_for_pool_manager": {"retries": False}},
        )
        self._connection: Any = _Connection(client_config=config)

    def start(self, seconds: float) -> None:
        if self._started:
            values, patience = self.capabilities.resuming(), 6 * seconds
        else:
            values, patience = self.capabilities.values, _START_SECONDS
        wanted = {"capabilities": {"alwaysMatch": values, "firstMatch": [{}]}}
        self.id = session_id(self.request("POST", "/session", wanted, patience))
        self._replaced, self._started = self._started, True
        settings = {"settings": self._settings}
        self.request("POST", f"/session/{self.id}/appium/settings", settings, seconds)

    def request(self, method: str, path: str, body: Body | None, seconds: float) -> Any:
        params = dict(body or {})
        # The client keeps every command that it is taught, so none holds a session's id.
        if within := re.match(r"/session/([^/]+)(.*)", path):
            path, params["sessionId"] = f"/session/$sessionId{within[2]}", within[1]
        self._connection.add_command(f"{method} {path}", method, path)
        self._connection.client_config.timeout = seconds
        self._last_request = time.monotonic()
        try:
            return _value(self._connection.execute(f"{method} {path}", params))
        except ReadTimeoutError:
            raise Fault("silent", f"no reply in {seconds:g} s") from None
        except (HTTPError, ValueError, TypeError) as error:
            unsent = isinstance(error, ConnectTimeoutError | ProxyError)
            if unsent or any(map(never_connected, error.args)):
                raise Fault("unreachable", f"cannot connect ({error.__cause__ or error})") from None
            raise Fault("silent", f"the connection broke ({error})") from None

    def query(self, name: str, arguments: Body, seconds: float) -> Any:
        """A `mobile:` command that changes nothing."""
        return self.ask("POST", "/execute/sync", _script(name, arguments), seconds)

    def command(self, name: str, arguments: Body, seconds: float, *, touch: bool = False) -> Any:
        """A `mobile:` command that is an input."""
        return self.do("/execute/sync", _script(name, arguments), seconds, touch=touch)

    def uninstall(self, key: str, app: str, seconds: float) -> None:
        """Both of Appium's drivers report a failure here as a plain false."""
        if not self.command("removeApp", {key: app}, seconds):
            raise StepError(f"{self.peer} did not remove {app}. Check that it is installed.")

    def log(self, kind: str, seconds: float) -> list[str]:
        """The session's latest lines of this kind. The server gives each line only once."""
        try:
            entries = self.ask("POST", "/se/log", {"type": kind}, seconds)
        except CaptureError:
            raise StepError(
                f"{self.peer} keeps no {kind} for this session. Take skipLogCapture or "
                "skipLogcatCapture out of the capabilities, or look in your cloud's dashboard."
            ) from None
        lines = self._logs.setdefault(kind, deque(maxlen=_LOG_LINES))
        lines.extend(line for entry in entries for line in str(entry["message"]).splitlines())
        return list(lines)

    def notes(self) -> tuple[str, ...]:
        """For the next screen, once."""
        replaced, self._replaced = self._replaced, False
        note = "Appium lost the session. This is a new one; on a grid, maybe on another device"
        return (note,) if replaced else ()

    def keep_alive(self, seconds: float) -> None:
        limit = self.capabilities.get("newCommandTimeout")
        idle = min(15, limit / 4) if isinstance(limit, int | float) and limit > 0 else 15
        if self.id and time.monotonic() - self._last_request >= idle:
            with suppress(Fault):
                self.request("GET", f"/session/{self.id}/appium/settings", None, min(seconds, 5))

    def close(self, seconds: float) -> None:
        super().close(seconds)
        self._connection.close()


def _script(name: str, arguments: Body) -> Body:
    return {"script": f"mobile: {name}", "args": [arguments]}


def _value(reply: Body) -> Any:
    """Selenium hands back a failed request's status and text in place of its JSON."""
    status, value = reply.get("status"), reply.get("value")
    if not status:
        return value
    if status in (401, 403, 407):
        raise Fault("unreachable", f"it refused the user name and key (HTTP {status})")
    try:
        fault = Fault.from_reply(json.loads(str(value))["value"])
    except (ValueError, KeyError, TypeError):
        raise Fault("silent", f"HTTP {status}, which is not WebDriver's answer") from None
    # These come from the second hop, between Appium and its agent on the device.
    if re.search("cannot be proxied|Could not proxy.*ECONNREFUSED", str(fault)):
        raise Fault("lost", str(fault))
    if re.search("Could not proxy|unexpectedly shut down|adbExec.*timed out", str(fault)):
        raise Fault("silent", str(fault))
    raise fault
