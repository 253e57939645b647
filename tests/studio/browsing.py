"""A person at a browser: catches the link that Studio opens, and follows it in Chromium.

Import the `person` fixture. It sets BROWSER, which child processes inherit:

    page = person.follow_link()
    page.get_by_role("button", name="Approve once").click()
"""

import shlex
from contextlib import contextmanager

import pytest

from tests.support import chromium_program, eventually

CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


class LinkCatcher:
    """A program to name in BROWSER, which only notes each link that it is given."""

    def __init__(self, folder):
        self._file = folder / "links.txt"
        self._file.touch()
        self._taken = 0
        self.command = folder / "browser"
        self.command.write_text(f'#!/bin/sh\necho "$1" >> {shlex.quote(str(self._file))}\n')
        self.command.chmod(0o755)

    def all(self):
        return self._file.read_text().splitlines()

    def next(self):
        eventually(lambda: len(self.all()) > self._taken, seconds=60)
        self._taken += 1
        return self.all()[self._taken - 1]


class Person:
    def __init__(self, browser, links):
        self.links = links
        self.tabs = browser.new_context(viewport={"width": 1280, "height": 800})
        self.faults = []
        self.tabs.on("weberror", lambda fault: self.faults.append(str(fault.error)))

    def open(self, url):
        page = self.tabs.new_page()
        page.goto(url)
        return page

    def follow_link(self):
        """The page behind the next link that was sent to the browser."""
        return self.open(self.links.next())

    def approve(self):
        """Follow the next link, click Approve, and return the page."""
        page = self.follow_link()
        page.get_by_role("button", name="Approve once").click()
        return page


@contextmanager
def chromium():
    executable = chromium_program()
    api = pytest.importorskip("playwright.sync_api")
    api.expect.set_options(timeout=30_000)
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=CHROMIUM_FLAGS)
        try:
            yield browser
        finally:
            browser.close()


def catch_links(folder, monkeypatch):
    catcher = LinkCatcher(folder)
    monkeypatch.setenv("BROWSER", str(catcher.command))
    return catcher


@pytest.fixture
def person(scratch, tmp_path, monkeypatch):
    with chromium() as browser:
        yield Person(browser, catch_links(tmp_path, monkeypatch))
