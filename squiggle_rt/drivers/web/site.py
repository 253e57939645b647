"""The address of the app under test, and the links that lead into it."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from squiggle_rt._util.text import quoted
from squiggle_rt.errors import InputError

_DEFAULT_PORTS = {"http": 80, "https": 443}
_LINK = re.compile(r"(?P<scheme>[A-Za-z][\w+.-]*)://+(?P<path>.*)")
_WEB_LINK = re.compile(r"(?P<place>https?://[^/?#]+)(?P<rest>.*)")
_BROWSER_SCHEMES = ("about", "chrome", "devtools")


@dataclass(frozen=True)
class Site:
    url: str
    """With no credentials."""
    origin: str
    """As the browser writes it."""
    login: tuple[str, str] | None = field(repr=False)

    @classmethod
    def parse(cls, name: str) -> "Site":
        try:
            parts = urlsplit(name if "://" in name else f"http://{name}")
            host, port = (parts.hostname or "").encode("idna").decode(), parts.port
        except ValueError:
            host = ""
        if not host or parts.scheme not in _DEFAULT_PORTS:
            raise InputError(
                "A web device is an http or https address, such as web:http://localhost:8081, "
                "where `npx expo start --web` serves an app."
            )
        place = f"[{host}]" if ":" in host else host
        if port not in (None, _DEFAULT_PORTS[parts.scheme]):
            place += f":{port}"
        login = (unquote(parts.username), unquote(parts.password or "")) if parts.username else None
        return cls(parts._replace(netloc=place).geturl(), f"{parts.scheme}://{place}", login)

    def holds(self, url: str) -> bool:
        return url.startswith(f"{self.origin}/")

    def path_of(self, link: str) -> str | None:
        """All that follows the origin, or None if the link leads elsewhere."""
        if (found := _WEB_LINK.fullmatch(link)) is not None:
            with suppress(InputError):
                return found["rest"] if Site.parse(found["place"]).origin == self.origin else None
        return None

    def resolve(self, link: str) -> str:
        """Where a link leads. `shop://cart` is the site's `/cart`, as Expo Router has it."""
        parts = _LINK.fullmatch(link)
        if not parts or parts["scheme"].lower() in _BROWSER_SCHEMES:
            raise InputError(
                f"{quoted(link, 80)} cannot be opened on a web device. Use an http or https "
                "address, or the app's own scheme, as in shop://cart."
            )
        return (
            link if parts["scheme"].lower() in _DEFAULT_PORTS else f"{self.origin}/{parts['path']}"
        )
