"""Which site a flow with a `url` is played on: the command line's, or else its own."""

import subprocess
import sys

import pytest

from tests.support import (
    QuietHandler,
    chromium_program,
    http_server,
    squiggle,
    write,
    write_settings,
)

pytestmark = pytest.mark.slow


class Site(QuietHandler):
    def do_GET(self):
        self.server.asked += [] if "favicon" in self.path else [self.path]
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(b"<p>Hello")


@pytest.fixture
def sites():
    chromium_program()
    with http_server(Site) as own, http_server(Site) as other:
        own.asked, other.asked = [], []
        links = f"- openLink: {own.url}/cart?a=1\n- openLink: {own.url}?b\n"
        write("test_it.yaml", f"url: {own.url}/shop\n---\n- launchApp\n{links}")
        yield own, other


def pytest_on(*arguments):
    command = [sys.executable, "-m", "pytest", "-q", "test_it.yaml", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


def test_a_named_site_stands_for_the_flows_own(sites):
    own, other = sites
    done = squiggle("run", "test_it.yaml", "--device", f"web:{other.url}")
    assert f"The run is at {other.url}, which stands for the flow's {own.url}." in done.stdout
    assert pytest_on(f"--squiggle-device=web:{other.url}").returncode == done.returncode == 0
    assert (own.asked, other.asked) == ([], 2 * ["/", "/shop", "/cart?a=1", "/?b"])


def test_a_flows_own_site_comes_before_the_projects(sites):
    own, other = sites
    write_settings(device=f"web:{other.url}")
    assert squiggle("run", "test_it.yaml").returncode == pytest_on().returncode == 0
    assert (own.asked.count("/cart?a=1"), other.asked) == (2, [])


def test_a_variable_after_the_origin_stays_out_of_the_runs_address(sites):
    own, _ = sites
    write("test_it.yaml", "url: ${BASE}/in?token=${TOKEN}\n---\n- launchApp\n")
    done = squiggle("run", "test_it.yaml", "-e", f"BASE={own.url}", "-e", "TOKEN=s3cr3t-t0ken")
    assert f" on web:{own.url}\n" in done.stdout and own.asked[-1] == "/in?token=s3cr3t-t0ken"
