"""A teacher's browser and a game server's program, on this computer."""

import html
import json
import re
from contextlib import closing
from http.client import HTTPConnection, HTTPException, IncompleteRead
from http.cookies import SimpleCookie
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

from trials.club import PATIENCE

_BOUNDARY = "between-the-parts"


class Reply(NamedTuple):
    status: int
    """0 where no whole answer came."""
    body: bytes = b""
    location: str = ""

    @property
    def text(self) -> str:
        return self.body.decode(errors="replace")


class Client:
    def __init__(self, token: str, session: str = "") -> None:
        self.port = 0
        self._token = token
        self._cookies = SimpleCookie({"rankbook_session": session} if session else {})

    def api(self, method: str, path: str, body: object = None, key: str = "") -> Reply:
        headers = {"Authorization": f"Bearer {self._token}", "Idempotency-Key": key}
        return self._ask(method, f"/api/v1{path}", json.dumps(body) if body else "", headers)

    def get(self, path: str) -> Reply:
        return self._browse("GET", path, "", "text/plain")

    def post(self, path: str, **fields: object) -> Reply:
        return self._browse("POST", path, urlencode(fields, doseq=True), "application/x-www-form-urlencoded")

    def upload(self, file: Path, path: str = "/imports/", field: str = "results") -> Reply:
        head = f'--{_BOUNDARY}\r\nContent-Disposition: form-data; name="{field}"; filename="{file.name}"\r\n\r\n'
        body = head.encode() + file.read_bytes() + f"\r\n--{_BOUNDARY}--\r\n".encode()
        return self._browse("POST", path, body, f"multipart/form-data; boundary={_BOUNDARY}")

    def hidden(self, path: str) -> dict[str, str]:
        """The hidden fields of a page's forms, such as the version of what it shows."""
        fields = re.findall(r'<input type="hidden" name="([^"]+)" value="([^"]*)"', self.get(path).text)
        return {name: html.unescape(value) for name, value in reversed(fields)}

    def _browse(self, method: str, path: str, body: str | bytes, content_type: str) -> Reply:
        cookies = {name: cookie.coded_value for name, cookie in self._cookies.items()}
        headers = {"Content-Type": content_type, "X-CSRFToken": cookies.get("rankbook_csrf", "")}
        return self._ask(method, path, body, headers | {"Cookie": "; ".join(map("=".join, cookies.items()))})

    def _ask(self, method: str, path: str, body: str | bytes, headers: dict[str, str]) -> Reply:
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)) as connection:
            try:
                connection.request(method, path, body.encode() if isinstance(body, str) else body, headers)
                answer = connection.getresponse()
                for cookie in answer.headers.get_all("Set-Cookie", ()):
                    self._cookies.load(cookie)
                return Reply(answer.status, answer.read(), answer.headers.get("Location", ""))
            except IncompleteRead as cut:
                return Reply(0, cut.partial)
            except (ConnectionError, HTTPException):
                return Reply(0)
