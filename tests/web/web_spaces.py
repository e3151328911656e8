"""A real SFTP server and a real FTPS server on loopback, whose line can be cut in the middle of a file."""

import asyncio
import logging
import threading
from contextlib import contextmanager

import asyncssh
from pyftpdlib.authorizers import DummyAuthorizer
from pyftpdlib.handlers import TLS_DTPHandler, TLS_FTPHandler
from pyftpdlib.ioloop import IOLoop
from pyftpdlib.servers import FTPServer

from rankbook.club.publishing.hosts import Destination, Way

USER, PASSWORD = "school", "tr0mbone & kettle"


class WebHost:
    def __init__(self, home):
        self.home, self.www = home, home / "www"
        self.www.mkdir(parents=True)
        self.destination = None
        self.passwords, self.uploads = [], 0
        self.is_down, self._cut_at, self._stays_down = False, None, False

    def cut_after(self, uploads, *, stays_down=False):
        self._cut_at, self._stays_down = self.uploads + uploads + 1, stays_down

    def cuts(self):
        """Asked as a file's content arrives."""
        if self.uploads != self._cut_at:
            return False
        self._cut_at, self.is_down = None, self._stays_down
        return True

    @property
    def was_cut(self):
        return self._cut_at is None


@contextmanager
def sftp_server(home):
    host = WebHost(home)

    class Door(asyncssh.SSHServer):
        def connection_made(self, connection):
            if host.is_down:
                connection.abort()

        def password_auth_supported(self):
            return True

        def validate_password(self, user, password):
            host.passwords.append(password)
            return (user, password) == (USER, PASSWORD)

    class Files(asyncssh.SFTPServer):
        def __init__(self, channel):
            super().__init__(channel, chroot=bytes(home))

        def write(self, file, offset, data):
            host.uploads += not offset
            if host.cuts():
                self.connection.abort()
                data = data[: len(data) // 2]
            return super().write(file, offset, data)

    async def listen():
        return await asyncssh.listen("127.0.0.1", 0, server_factory=Door, server_host_keys=[key], sftp_factory=Files)

    key, loop = asyncssh.generate_private_key("ssh-ed25519"), asyncio.new_event_loop()
    (thread := threading.Thread(target=loop.run_forever, daemon=True)).start()
    server = asyncio.run_coroutine_threadsafe(listen(), loop).result()
    host.destination = Destination(Way.SFTP, "www", "127.0.0.1", server.get_port(), USER, key.get_fingerprint())
    try:
        yield host
    finally:
        loop.call_soon_threadsafe(server.close)
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


@contextmanager
def ftps_server(home, certificate, key):
    host, stop = WebHost(home), threading.Event()

    class Data(TLS_DTPHandler):
        def handle_read_event(self):
            super().handle_read_event()
            if self.receive and self.tot_bytes_received and host.cuts():
                self.cmd_channel.close()

    class Commands(TLS_FTPHandler):
        authorizer, dtp_handler, auth_failed_timeout = DummyAuthorizer(), Data, 0.001
        certfile, keyfile = str(certificate), str(key)
        tls_control_required = tls_data_required = True

        def handle(self):
            return self.close() if host.is_down else super().handle()

        def ftp_PASS(self, line):
            host.passwords.append(line)
            return super().ftp_PASS(line)

        def ftp_STOR(self, file, mode="w"):
            host.uploads += 1
            return super().ftp_STOR(file, mode)

    def serve():
        while not stop.is_set():
            server.serve_forever(0.01, blocking=False, handle_exit=False)
        server.close_all()

    logging.getLogger("pyftpdlib").addHandler(logging.NullHandler())  # or it would add one of its own
    Commands.authorizer.add_user(USER, PASSWORD, str(home), perm="elradfmw")
    server = FTPServer(("127.0.0.1", 0), Commands, ioloop=IOLoop())
    host.destination = Destination(Way.FTPS, "www", "127.0.0.1", server.address[1], USER)
    (thread := threading.Thread(target=serve, daemon=True)).start()
    try:
        yield host
    finally:
        stop.set()
        thread.join()
