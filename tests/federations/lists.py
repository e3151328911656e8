"""Small lists as each federation writes them, and a server of our own to fetch them from."""

import threading
from contextlib import contextmanager
from datetime import date
from http.server import BaseHTTPRequestHandler, HTTPServer

from rankbook.club.federations import loading

TODAY = date(2026, 11, 20)
FIDE_HEADER = (
    f"{'ID Number':15}{'Name':61}Fed Sex Tit  WTit OTit           FOA SRtng SGm SK RRtng RGm Rk BRtng BGm BK B-day Flag"
)


def fide(*players):
    """Each is a number, a name, a federation, a rating and a year of birth."""
    lines = (
        f"{number:<15}{name:61}{country} F   WFM{'':26}{rating:<6}4   40 1650  0   40{'':14}{born:<6}w"
        for number, name, country, rating, born in players
    )
    return "\r\n".join([FIDE_HEADER, *lines, ""]).encode()


def egd(*players, day="2 Nov 2026"):
    """Each is a PIN, a name, a country, a club, a rank and a rating."""
    lines = (
        f" {pin}  {name:37} {country}  {club}   {rank:>3}   --   {rating:>4}    12  T240529C"
        for pin, name, country, club, rank, rating in players
    )
    return "\n".join(["<html><body><pre>", f"  All players ({day})", *lines, "</pre></body></html>"]).encode("latin-1")


def load(data, name="list.txt", today=TODAY):
    """The outcome's key."""
    loading.start_loading(name, [data], today).join()
    return loading.loading().outcome.key


@contextmanager
def serving(data, status=200, length=None):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(status)
            self.send_header("Content-Length", str(length or len(data)))
            self.end_headers()
            self.wfile.write(data)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/list"
        finally:
            server.shutdown()
