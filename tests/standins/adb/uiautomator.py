"""uiautomator2's server as u2.jar runs it, and Android's own `uiautomator dump`."""

import json
import re
import threading
from contextlib import suppress
from functools import partial

from squiggle_rt.drivers import inputs
from tests.standins.adb.replies import Failure, NotUnderstood
from tests.standins.rig import Dropped

_SERVER_PID = 7001
_REGISTERED = (
    "java.lang.IllegalStateException: UiAutomationService android.accessibilityservice."
    "IAccessibilityServiceClient$Stub$Proxy@5deffd5already registered!"
)


def app_process(android, session, args):
    if args != ["/", "com.wetest.uia2.Main", "-p", "9008"]:
        raise NotUnderstood
    android.rig.serve("other", "app_process", lambda: None)
    if not android.files.get(session.classpath, b"").startswith(b"PK") or not android.server_starts:
        raise Failure("Aborted", 134)
    if android.other_client or android.server_running:
        raise Failure(f"[server] INFO: [UiAutomator2Server] Starting Server\n{_REGISTERED}")
    ended = threading.Event()

    def stop():
        if not ended.is_set():
            android.server_running = False
            ended.set()

    android.stop_server = stop
    android.server_running = True
    session.stream.on_hang_up.append(stop)
    with suppress(Dropped):
        session.stream.write(b"[server] INFO: http server listening on *:9008\n")
        ended.wait()
    stop()


def uiautomator(android, session, args):
    verb, path = args
    if verb != "dump":
        raise NotUnderstood
    if android.other_client or android.server_running:
        raise Failure("Killed", 137)
    if android.animating:
        raise Failure("ERROR: could not get idle state.", 0)
    tree = android.rig.serve("read", "uiautomator dump", partial(android.hierarchy, False))
    android.files[path] = tree.encode()
    return f"{tree if path == '/dev/tty' else ''}UI hierchary dumped to: {path}\n"


def serve_http(android, stream):
    head = stream.read_until(b"\r\n\r\n").decode()
    length = re.search(r"(?i)content-length: (\d+)", head)
    # NanoHTTPD takes a body with no charset to be ASCII.
    body = stream.read(int(length[1]) if length else 0).decode("ascii", "replace")
    status, reply = "200 OK", ""
    match head.split()[:2]:
        case ["GET", "/ping"]:
            reply = "pong"
        case ["GET", "/stop"]:
            android.stop_server()
        case ["POST", "/jsonrpc/0"]:
            android.log("UIAutomatorStub", f"URI: /jsonrpc/0, files: {body}", _SERVER_PID, "D")
            reply = json.dumps(_answer(android, json.loads(body)), ensure_ascii=False)
        case request:
            android.rig.rejected.append(" ".join(request))
            status = "404 Not Found"
    data = reply.encode()
    stream.write(f"HTTP/1.1 {status}\r\nContent-Length: {len(data)}\r\n\r\n".encode() + data)


def _answer(android, request):
    envelope = {"jsonrpc": "2.0", "id": request["id"]}
    if android.server_errors:
        trace = android.server_errors.pop(0)
        return envelope | {"error": {"code": -32001, "message": trace.split(":")[0], "data": trace}}
    method, serve = request["method"], android.rig.serve
    match [method, *request["params"]]:
        case ["dumpWindowHierarchy", bool(), int()]:
            result = serve("read", method, partial(android.hierarchy, True))
        case ["setClipboard", str() | None, str(text)]:
            android.log("uidumper", f"clipboard changes to:{text}", _SERVER_PID)
            result = serve("other", method, partial(setattr, android, "clipboard", text))
        case ["getClipboard"]:
            result = serve("other", method, lambda: android.clipboard)
        case ["pasteClipboard"]:
            result = serve(
                "input", method, partial(android.receive, inputs.Text(android.clipboard))
            )
        case _:
            android.rig.rejected.append(f"JSON-RPC {method}")
            return envelope | {"error": {"code": -32601, "message": "method not found"}}
    return envelope | {"result": result}
