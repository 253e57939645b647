"""A JSON server on loopback that can be stopped and started on the same port."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.standins.rig import Dropped

STATUS = {
    "invalid argument": 400, "invalid element state": 400, "invalid session id": 404,
    "no such alert": 404, "no such element": 404, "unknown command": 404, "unauthorized": 401,
}  # fmt: skip


class Refusal(Exception):
    """A WebDriver error."""

    def __init__(self, code, message):
        self.status = STATUS.get(code, 500)
        self.value = {"error": code, "message": message, "traceback": ""}


class Front:
    """`answer(method, path, body, headers)` returns a JSON value or bytes, or raises."""

    def __init__(self, answer, port=0):
        self._answer = answer
        self.port = port
        self.start()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def start(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", self.port), _Handler)
        self._server.answer = self._answer
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        if server := self._server:
            self._server = None
            server.shutdown()
            server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def _serve(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        try:
            body = json.loads(sent or "{}")
            status, reply = 200, self.server.answer(self.command, self.path, body, self.headers)
        except Refusal as refusal:
            status, reply = refusal.status, refusal.value
        except Dropped:
            return
        data = reply if isinstance(reply, bytes) else json.dumps({"value": reply}).encode()
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(data)))
            self.send_header("Connection", "close")
            self.end_headers()
            self.wfile.write(data)

    do_GET = do_POST = do_DELETE = _serve

    def log_message(self, *_):
        pass
