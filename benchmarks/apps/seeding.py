"""Regressions, brought about from outside an app. The exporter knows of none of them."""

import re
from base64 import b64decode, b64encode
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from unittest import mock

from benchmarks.apps.job import Approved, Fill, Tap
from squiggle_rt.drivers import inputs
from squiggle_rt.drivers.web.driver import BrowserDriver
from squiggle_rt.network.exchange import Exchange

DAY = 24 * 3600


def seeded(job, store, before, after, last_press):
    """Each one's name, and its context. `before` and `after` are what the job's server stored."""
    yield "does nothing", presses(ignored=last_press)
    if job.gains or job.loses:
        lost = on_the_server(store, lambda _: before) if before else in_the_browser(None)
        yield "lost save", lost
    moves = (move.move if isinstance(move, Approved) else move for move in job.moves)
    for move in dict.fromkeys(move for move in moves if isinstance(move, Fill | Tap)):
        value = (move.value if isinstance(move, Fill) else move.name).strip()
        right, wrong = _as_stored(value)
        is_new = not _holds(before, right) if before else isinstance(move, Fill)
        if value in repr(job.gains) and is_new:
            assert not before or _holds(after, right), f"{value} is not stored as {right}"

            def corrupt(stored, right=right, wrong=wrong):
                return {name: data.replace(right, wrong) for name, data in stored.items()}

            name = f"wrong {value!r}"
            yield name, on_the_server(store, corrupt) if before else in_the_browser(corrupt)


def _holds(stored, value):
    return any(value in data for data in stored.values())


def _as_stored(value):
    """Its bytes, and wrong ones of the same length, so that a database file stays whole."""
    if re.fullmatch(r"\d{4}-\d\d-\d\d", value):
        # Gitea keeps a date as its last second, which SQLite writes in four bytes.
        end = int(datetime.fromisoformat(f"{value}T23:59:59").timestamp())
        return end.to_bytes(4), (end + DAY).to_bytes(4)
    return value.encode(), f"{value[:1]}q{value[2:]}".encode()


@contextmanager
def presses(ignored=0):
    """Counts taps and Enters until the app is stopped after one.

    The app never hears of the `ignored` one, as if it had no handler.
    """
    send, counted, stops = BrowserDriver.send, [], []

    def sending(driver, input):
        if isinstance(input, inputs.Stop) and counted:
            stops.append(input)
        if not stops and (isinstance(input, inputs.Touch) or input == inputs.Key("enter")):
            counted.append(input)
            if len(counted) == ignored:
                return
        send(driver, input)

    with mock.patch.object(BrowserDriver, "send", sending):
        yield counted


@contextmanager
def on_the_server(store, change):
    """Changes what is stored before the app hears that a write is done, and before it stops."""
    finish, send = Exchange.finish, BrowserDriver.send

    def tamper():
        if (changed := change(stored := store.read())) != stored:
            store.write(changed)

    def finishing(exchange, *more, **named):
        if exchange.request.method not in ("GET", "PROPFIND", "WS"):
            tamper()
        finish(exchange, *more, **named)

    def sending(driver, input):
        if isinstance(input, inputs.Stop):
            tamper()
        send(driver, input)

    with mock.patch.object(Exchange, "finish", finishing):
        with mock.patch.object(BrowserDriver, "send", sending):
            yield
        tamper()


@contextmanager
def in_the_browser(change):
    """Changes the site's binary data once it has stopped. With no `change`, it loses all news."""
    send, restored = BrowserDriver.send, []

    def changed(found):
        return b64encode(change({"": b64decode(found[0])})[""])

    def sending(driver, input):
        send(driver, input)
        if isinstance(input, inputs.RestoreState):
            restored.append(input)
        elif isinstance(input, inputs.Stop):
            start = restored[0]
            now = change and re.sub(rb'(?<="base64":")[^"]*', changed, driver.app_data(start.app))
            send(driver, replace(start, data=now or start.data))

    with mock.patch.object(BrowserDriver, "send", sending):
        yield
