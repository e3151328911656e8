"""Runs schemathesis against a small club that it serves itself: on SQLite, or on an empty DATABASE_URL.

    pip install schemathesis
    python fuzz/api.py --max-examples 100

Options go to `schemathesis run`. A request may be refused; a server error, or an answer that the OpenAPI document does
not describe, is a fault.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from http.client import HTTPConnection
from pathlib import Path

RANKBOOK = [sys.executable, "-m", "rankbook"]
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
PLAYERS = range(1, 13)
# Without real ids, names and slugs, nearly every request would end at a 404 or a refusal.
CONFIG = """
dictionaries.ids.values = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
dictionaries.results.values = ["1-0", "0-1", "1/2-1/2", "B+R", "bye"]
generation.dictionaries.integer = { dictionary = "ids", probability = 0.8 }
[[operations]]
include-name = "POST /api/v1/games"
parameters = { "body.result" = { dictionary = "results", probability = 0.9 } }
[[operations]]
include-path-regex = "/lists/"
parameters = { slug = "glicko-2" }
[[operations]]
include-path-regex = "/ladders/"
parameters = { slug = "nines" }
"""


def fill(address: str, token: str) -> None:
    def post(path: str, **body: object) -> None:
        connection = HTTPConnection(address)
        connection.request("POST", f"/api/v1{path}", json.dumps(body), {"Authorization": f"Bearer {token}"})
        if (reply := connection.getresponse()).status != 201:
            sys.exit(f"{path}: {reply.read().decode()}")

    post("/ladders", name="Nines", size=9)
    for n in PLAYERS:
        post("/players", name=f"Player {n}", rank=f"{n}k", rating=1500, deviation=100, games=5)
        post("/ladders/nines/members", player=n)
    for n in PLAYERS[1::2]:
        post("/games", white=f"Player {n}", black=f"Player {n - 1}", result="1-0", event="Spring", round=1)
        post("/ladders/nines/challenges", challenger=n, defender=n - 1)


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        token = subprocess.check_output([*RANKBOOK, "token", "Fuzz", "--data", folder], encoding="utf-8").strip()
        Path(folder, "schemathesis.toml").write_text(CONFIG, "utf-8")
        serve = [*RANKBOOK, "serve", "--data", folder, "--port", "0"]
        with subprocess.Popen(serve, stdout=subprocess.PIPE, encoding="utf-8") as server:
            try:
                assert server.stdout
                address = re.findall(r"127\.0\.0\.1:\d+", server.stdout.readline())[0]
                fill(address, token)
                run = ["schemathesis", "run", f"http://{address}/api/v1/openapi.json", "--checks", CHECKS]
                run += ["--header", f"Authorization: Bearer {token}", *sys.argv[1:]]
                found = subprocess.call(run, cwd=folder, env=os.environ | {"no_proxy": "127.0.0.1"})
            finally:
                server.terminate()
        return subprocess.call([*RANKBOOK, "verify", "--data", folder]) or found


if __name__ == "__main__":
    sys.exit(main())
