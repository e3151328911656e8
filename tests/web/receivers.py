"""A web server and a mail server on loopback, which keep what they are sent."""

import asyncio
import email
import email.policy
import json
import shutil
import ssl
import subprocess
import threading
import time
from contextlib import contextmanager
from functools import partial
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

import pytest
from aiosmtpd.smtp import SMTP, AuthResult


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


class _Mailbox:
    """aiosmtpd's handler. `answers` has its refusals by verb, and `verdicts` those of the next texts."""

    def __init__(self):
        self.got, self.sign_ins, self.answers, self.verdicts, self.encrypted = [], [], {}, [], []

    def sign_in(self, server, session, envelope, mechanism, given):
        self.sign_ins.append((given.login.decode(), given.password.decode()))
        return AuthResult(success="AUTH" not in self.answers, handled=False, message=self.answers.get("AUTH"))

    async def handle_MAIL(self, server, session, envelope, address, options):
        envelope.mail_from = address
        return self.answers.get("MAIL", "250 fine")

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return self.answers.get("RCPT", "250 fine")

    async def handle_DATA(self, server, session, envelope):
        if self.verdicts:
            return self.verdicts.pop(0)
        self.got.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        self.encrypted.append(bool(server.transport.get_extra_info("ssl_object")))
        return "250 fine"

    async def handle_QUIT(self, server, session, envelope):
        return self.answers.get("QUIT", "221 bye")


@contextmanager
def mail_receiver(tls=None, starttls=None):
    """Either is a server's context: for TLS from the first byte, or for STARTTLS, which it then insists on."""
    mailbox, loop = _Mailbox(), asyncio.new_event_loop()
    secure = {"tls_context": starttls, "require_starttls": True} if starttls else {"auth_require_tls": False}
    session = partial(SMTP, mailbox, hostname="mail.test", authenticator=mailbox.sign_in, loop=loop, **secure)
    server = loop.run_until_complete(loop.create_server(session, "127.0.0.1", 0, ssl=tls))
    mailbox.port = server.sockets[0].getsockname()[1]
    (thread := threading.Thread(target=loop.run_forever, daemon=True)).start()
    try:
        yield mailbox
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        server.close()
        for task in asyncio.all_tasks(loop):
            task.cancel()
        loop.run_until_complete(asyncio.sleep(0.01))
        loop.close()


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
