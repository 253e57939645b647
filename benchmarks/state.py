"""What saved state costs in Chromium, on a site that keeps little and on one that keeps much."""

import time
from statistics import median
from unittest import mock

from benchmarks.kit.scratch import scratch
from squiggle_rt import connect
from squiggle_rt.runs.states import RunStates
from tests.support import QuietHandler, http_server, write_settings

PAGE = """<meta name=viewport content="width=device-width"><p id=said>Empty</p>
<button onclick="said.textContent = Math.random()">Next</button><button id=fill>Fill</button>
<script>fill.onclick = () => {
  const opening = indexedDB.open("app");
  opening.onupgradeneeded = () => {
    const store = opening.result.createObjectStore("blocks");
    for (let key = 0; key < %d; key++) store.put(crypto.getRandomValues(new Uint8Array(1e4)), key);
  };
  opening.onsuccess = () => (said.textContent = "Filled");
};</script>"""
ROUNDS = 5
AGENT_THINKS = 1


def timed(work, *arguments):
    started = time.monotonic()
    work(*arguments)
    return time.monotonic() - started


def first_tap(address, after):
    with connect(address) as run:
        time.sleep(after)
        return timed(run.tap, "Next")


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
        for after in (0, AGENT_THINKS):
            saving, plain = [], []
            for _ in range(ROUNDS):
                saving.append(first_tap(address, after))
                with mock.patch.object(RunStates, "keep_start"):
                    plain.append(first_tap(address, after))
            print(
                f"  A first tap after {after} s takes {median(saving) / median(plain):.2f} times",
                f"its {median(plain):.2f} s with no saving.",
            )


if __name__ == "__main__":
    for blocks in (50, 1000):
        measure(blocks)
