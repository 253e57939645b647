"""Plain HTTP to a Studio that the test started."""

import json
from contextlib import closing
from http.client import HTTPConnection
from types import SimpleNamespace


class Client:
    def __init__(self, studio):
        self.port = studio.port
        self.key = studio.link().partition("key=")[2]
        self.token = None

    def sign_in(self):
        self.token = self.post("/api/session", key=self.key).json["token"]
        return self

    def get(self, path):
        return self.send("GET", path)

    def post(self, path, **body):
        return self.send("POST", path, json.dumps(body))

    def send(self, method, path, body=None, **headers):
        """A header given as None is left out."""
        usual = {
            "Origin": f"http://127.0.0.1:{self.port}",
            "Authorization": self.token and f"Bearer {self.token}",
        }
        sent = {name: value for name, value in (usual | headers).items() if value}
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, path, body, sent)
            response = connection.getresponse()
            content = response.read()
        parsed = json.loads(content) if "json" in response.getheader("content-type", "") else None
        return SimpleNamespace(status=response.status, headers=response.headers, json=parsed)
