"""Connects a game server to Rankbook. It needs only Python.

RANKBOOK_API=http://127.0.0.1:8361/api/v1 RANKBOOK_TOKEN=$(rankbook token "Game server") python game_server.py
"""

import base64
import hmac
import json
import os
import sys
import time
from urllib.error import HTTPError
from urllib.request import Request, urlopen


def call(path: str, body: object = None, key: str = "") -> dict:
    """Under a key it is safe to send again, so a lost answer never counts a game twice."""
    headers = {"Authorization": f"Bearer {os.environ['RANKBOOK_TOKEN']}", "Content-Type": "application/json"}
    data = None if body is None else json.dumps(body).encode()
    for wait in (1, 5, 30, 60):
        try:
            request = Request(os.environ["RANKBOOK_API"] + path, data, headers | {"Idempotency-Key": key})
            with urlopen(request, timeout=30) as reply:
                return json.loads(reply.read() or "{}")
        except OSError as error:
            if isinstance(error, HTTPError) and error.code < 500 and error.code != 429:
                raise ValueError(json.load(error)["detail"]) from None
            time.sleep(wait)
    raise ConnectionError("Rankbook does not answer. Keep the game, and send it later under the same key.")


def webhook_event(secret: str, headers: dict, body: bytes) -> dict:
    """Give it each webhook as it arrived, and skip any `webhook-id` that you have seen before."""
    signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
    right = b"v1," + base64.b64encode(hmac.digest(base64.b64decode(secret.removeprefix("whsec_")), signed, "sha256"))
    fresh = abs(time.time() - int(headers["webhook-timestamp"])) < 300
    if not (fresh and any(hmac.compare_digest(right, each) for each in headers["webhook-signature"].encode().split())):
        raise ValueError("This is not from Rankbook.")
    return json.loads(body)


if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8")  # on Windows, a pipe or a file would not take a minus sign
    rules = call("/lists")["lists"][0]["slug"]
    # Your own account numbers keep the players the same people when they change their names.
    mei = call("/players", {"name": "Mei Example", "number": "1001", "rank": "3k"}, "account-1001")
    omar = call("/players", {"name": "Omar Sample", "number": "1002", "rank": "5k"}, "account-1002")
    terms = call(f"/lists/{rules}/matchup?one={mei['id']}&other={omar['id']}")
    white, black = (terms[colour]["line"]["player"] for colour in ("white", "black"))
    print(f"{black['name']} takes Black, with {terms['handicap'] or 'no'} stones")
    game = {"white": white["name"], "white_id": white["number"], "black": black["name"], "black_id": black["number"]}
    call("/games", game | {"result": "B+R", "handicap": terms["handicap"], "komi": terms["komi"]}, "game-1")
    call("/presence", {"players": [mei["id"], omar["id"]]})
    print(call(f"/lists/{rules}/players/{omar['id']}")["changes"][0]["detail"])
