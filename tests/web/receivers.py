"""A web server and a mail server on loopback, which keep what they are sent."""

import email
import email.policy
import json
import shutil
import ssl
import subprocess
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler
from socketserver import StreamRequestHandler, ThreadingTCPServer

import pytest


def tls_for_loopback(folder):
    """A server's context, and the file of its certificate, which nobody trusts."""
    if not shutil.which("openssl"):
        pytest.skip("needs openssl")
    key = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem"
    command = f"openssl req -x509 {key} -out cert.pem -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "cert.pem", folder / "key.pem")
    return context, str(folder / "cert.pem")


@contextmanager
def _running(handler, tls):
    with ThreadingTCPServer(("127.0.0.1", 0), handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.got, server.port, server.daemon_threads = [], server.server_address[1], True
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class _Web(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.got.append(({name.lower(): value for name, value in self.headers.items()}, body))
        if self.server.status == "drip":
            return self._drip()
        self.send_response(self.server.status)
        self.send_header("Location", self.server.location)
        return self.end_headers()

    do_GET = do_POST

    def _drip(self):
        for byte in b"HTTP/1.1" + b" " * 2000 + b"200 OK\r\n\r\n":
            try:
                self.wfile.write(bytes([byte]))
            except OSError:
                return
            time.sleep(0.01)

    def log_message(self, *arguments):
        pass


@contextmanager
def web_receiver(tls=None):
    with _running(_Web, tls) as server:
        server.status, server.location, server.url = 204, "", f"http://127.0.0.1:{server.port}/hook"
        server.events = lambda: [json.loads(body) for _, body in server.got]
        yield server


class _Mail(StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 ready\r\n")
        for line in self.rfile:
            verb = line[:4].upper()
            if verb == b"DATA":
                self.wfile.write(b"354 go on\r\n")
                text = b"".join(iter(self.rfile.readline, b".\r\n"))
                self.server.got.append(email.message_from_bytes(text, policy=email.policy.default))
                if self.server.verdicts:
                    self.wfile.write(self.server.verdicts.pop(0) + b"\r\n")
                    continue
            if verb == b"AUTH":
                self.server.sign_ins.append(line.split()[-1])
            self.wfile.write(self.server.answers.get(verb, b"250 fine") + b"\r\n")


@contextmanager
def mail_receiver(tls=None):
    with _running(_Mail, tls) as server:
        server.answers = {b"EHLO": b"250-hello\r\n250 AUTH PLAIN", b"AUTH": b"235 welcome"}
        server.sign_ins, server.verdicts = [], []
        yield server


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
