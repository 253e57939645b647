"""A site's state, in a real browser."""

import pytest

from squiggle_rt import connect
from squiggle_rt.runs.app_actions import app_action
from tests.support import QuietHandler, chromium_program, http_server, write_settings

pytestmark = pytest.mark.slow

PAGE = """<!doctype html><meta name=viewport content="width=device-width">
<button onclick="fill()">Fill</button><button onclick="spoil()">Spoil</button>
<button onclick="lock()">Key</button><p id=shown></p><script>
const done = (call) => new Promise((resolve) => (call.onsuccess = () => resolve(call.result)));
const opening = indexedDB.open("app", 3);
opening.onupgradeneeded = () => {
  opening.result.createObjectStore("rows", { keyPath: "id" }).createIndex("tag", "tag");
  opening.result.createObjectStore("blocks");
};
const ready = done(opening);
const store = async (name) => (await ready).transaction(name, "readwrite").objectStore(name);
async function fill() {
  localStorage.token = "first";
  document.cookie = "session=first";
  await done((await store("rows")).put({ id: 1, tag: "a", $: "kept", base64: "x", at: new Date(5),
    map: new Map([[1n, new Set([NaN])]]), file: new File(["text", " ".repeat(2e6)], "a.txt"),
    none: undefined }));
  await done((await store("blocks")).put(new Uint16Array([0, 65535, 7]).subarray(1), [2, "b"]));
  const root = await navigator.storage.getDirectory();
  const file = await (await root.getFileHandle("db", { create: true })).createWritable();
  await file.write("private");
  await file.close();
  show();
}
async function spoil() {
  localStorage.token = localStorage.later = "second";
  document.cookie = "later=second";
  for (const name of ["rows", "blocks"]) await done((await store(name)).clear());
  await (await navigator.storage.getDirectory()).removeEntry("db");
  show();
}
async function lock() {
  const key = await crypto.subtle.generateKey({ name: "AES-GCM", length: 128 }, false, ["encrypt"]);
  await done((await store("blocks")).put(key, "key"));
  shown.textContent = "locked";
}
async function show() {
  const row = await done((await store("rows")).index("tag").get("a"));
  const block = await done((await store("blocks")).get([2, "b"]));
  const file = row && await (await navigator.storage.getDirectory()).getFileHandle("db");
  shown.textContent = [Object.values(localStorage), document.cookie, ...(row ? [row.$,
    +row.at, [...row.map.get(1n)], row.file.name, (await row.file.text()).trim(), "none" in row,
    block.constructor.name, block, await (await file.getFile()).text()] : ["empty"])].join(" ");
}
show();
</script>"""
FILLED = "first session=first kept 5 NaN a.txt text true Uint16Array 65535,7 private"


class Site(QuietHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(PAGE.encode())


def test_all_that_a_site_stores_comes_back_or_else_stays_as_it_was():
    chromium_program()
    write_settings(web={"profile": "profile"})  # Without one, Chrome keeps every Blob in memory.
    with http_server(Site) as site:
        site.asked = []
        with connect(f"web:{site.url}") as run:
            run.tap("Fill")
            run.wait_for(FILLED)
            app_action(run, "save_state", None, "filled").check()
            run.tap("Spoil")
            run.wait_for("second,second session=first; later=second empty")
            app_action(run, "restore_state", None, "filled").check()
            run.wait_for(FILLED)
            assert site.asked.count("/") == 2

            assert app_action(run, "stop", None, None).settled == "changed"
            app_action(run, "save_state", None, "stopped").check()
            store, owner = run.states.store, "web-127.0.0.1"
            assert store.load("stopped", owner) == store.load("filled", owner)

            filled = store.load("filled", owner)
            too_much = filled.replace(b'"first"]', b'"%b"]' % (b"x" * 6_000_000))
            for bad in (too_much, filled.replace(b'"version":3', b'"version":0'), filled[:-9]):
                store.save("bad", owner, bad)
                assert "as it was" in app_action(run, "restore_state", None, "bad").message
                run.launch()
                run.wait_for(FILLED)

            run.tap("Key")
            run.wait_for("locked")
            assert "CryptoKey" in app_action(run, "save_state", None, "key").message
            app_action(run, "restore_state", None, "filled").check()
            run.wait_for(FILLED)


def test_a_profiles_session_cookie_outlasts_a_restart_and_a_restore():
    class Site(QuietHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            if self.path == "/in":
                self.send_header("Set-Cookie", "session=1; HttpOnly")
            self.end_headers()
            self.wfile.write(b"Welcome" if self.headers["Cookie"] else b"Stranger")

    chromium_program()
    write_settings(web={"profile": "profile"})
    with http_server(Site) as site:
        with connect(f"web:{site.url}") as run:
            run.open_link(f"{site.url}/in")
            run.save_state("in")
            app_action(run, "restart", None, None).check()
            assert "Welcome" in run.snapshot()
            run.restore_state("in")
            assert "Welcome" in run.snapshot()
        with connect(f"web:{site.url}") as run:
            assert "Welcome" in run.snapshot()
