"""What saved state costs in Chromium, on a site that keeps little and on one that keeps much."""

import time
from statistics import median
from unittest import mock

from benchmarks.kit.scratch import scratch
from squiggle_rt import connect
from squiggle_rt.runs.states import RunStates
from tests.support import QuietHandler, http_server, write_settings

PAGE = """<meta name=viewport content="width=device-width"><p id=said>Empty</p>
<button onclick="document.body.append('Added')">Next</button><button id=fill>Fill</button>
<button onclick="said.remove()">Hide</button>
<script>fill.onclick = () => {
  const opening = indexedDB.open("app");
  opening.onupgradeneeded = () => {
    const store = opening.result.createObjectStore("blocks");
    for (let key = 0; key < %d; key++) store.put(crypto.getRandomValues(new Uint8Array(1e4)), key);
  };
  opening.onsuccess = () => (said.textContent = "Filled");
};</script>"""
ROUNDS = 5
TAPS = [("Next", 0), ("Next", 1), ("Hide", 1)]
"""Each with the seconds that an agent thinks before it. A line that goes is sought in storage."""


def timed(work, *arguments):
    started = time.monotonic()
    work(*arguments)
    return time.monotonic() - started


def first_tap(address, button, after):
    with connect(address) as run:
        time.sleep(after)
        return timed(run.tap, button)


def measure(blocks):
    class Site(QuietHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write((PAGE % blocks).encode())

    with scratch(), http_server(Site) as site:
        write_settings(web={"profile": "profile"})
        with connect(address := f"web:{site.url}") as run:
            run.tap("Fill")
            run.wait_for("Filled")
            save = median(timed(run.save_state, "full") for _ in range(ROUNDS))
            restore = median(timed(run.restore_state, "full") for _ in range(ROUNDS))
        print(f"{blocks / 100:g} MB: save {save:.2f} s, restore and launch {restore:.2f} s.")
        for button, after in TAPS:
            saving, plain = [], []
            for _ in range(ROUNDS):
                saving.append(first_tap(address, button, after))
                with mock.patch.object(RunStates, "keep_start"):
                    plain.append(first_tap(address, button, after))
            ratio = median(saving) / median(plain)
            print(
                f"  A first tap on {button} after {after} s takes {ratio:.2f} times",
                f"its {median(plain):.2f} s with no saving.",
            )


if __name__ == "__main__":
    for blocks in (50, 1000):
        measure(blocks)
