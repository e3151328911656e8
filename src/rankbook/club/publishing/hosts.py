"""The three ways to a school's web space: SFTP, FTPS and a folder. Paths are within the site, and use slashes."""

import ftplib
import logging
import os
import posixpath
import socket
import ssl
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from io import BytesIO
from pathlib import Path
from typing import Any, Protocol, TypeVar

from rankbook.model.reasons import Note, Place, Reason, Refusal

ResultT = TypeVar("ResultT")

PASSING = ("publishing.unreachable", "publishing.cut", "publishing.no_folder")
"""The troubles that may go away by themselves: no network, or a drive that is not plugged in."""
_SECONDS_TO_ANSWER = 30
_PAUSES = (0.0, 2.0, 10.0)
"""Before each new try after a cut."""


class Way(StrEnum):
    SFTP = "sftp"
    FTPS = "ftps"
    FOLDER = "folder"


PORTS = {Way.SFTP: 22, Way.FTPS: 21}


@dataclass(frozen=True)
class Destination:
    way: Way
    folder: str
    server: str = ""
    port: int = 0
    user: str = ""
    host_key: str = ""
    """The fingerprint that the owner has trusted, as OpenSSH writes it."""

    @property
    def account(self) -> str:
        return f"{self.way}://{self.user}@{self.server}:{self.port}"

    @property
    def server_and_port(self) -> str:
        """As it is typed."""
        server = f"[{self.server}]" if ":" in self.server else self.server
        return server if self.port == PORTS.get(self.way, 0) else f"{server}:{self.port}"

    def __str__(self) -> str:
        return self.folder if self.way == Way.FOLDER else f"{self.server}:{self.folder}".rstrip(":")


class Host(Protocol):
    errors: tuple[type[Exception], ...]

    def sizes(self, folder: str) -> dict[str, int | None]:
        """By name. None where the server does not say."""

    def read(self, path: str, most: int) -> bytes: ...

    def write(self, path: str, content: bytes) -> None: ...

    def rename(self, path: str, target: str) -> None:
        """Over any file that is there."""

    def remove(self, path: str) -> None: ...

    def make_folder(self, path: str) -> None: ...

    def is_connected(self) -> bool: ...

    def close(self) -> None: ...


class Connection:
    """Connects again when it is cut, and turns every failure into a refusal that says what to do."""

    def __init__(self, destination: Destination, password: str = "") -> None:
        self.destination, self._password = destination, password
        self._host: Host | None = self._connect()

    def sizes(self, folder: str) -> dict[str, int | None]:
        return self._do(folder, lambda host: host.sizes(folder))

    def read(self, path: str, most: int) -> bytes:
        return self._do(path, lambda host: host.read(path, most))

    def put(self, path: str, content: bytes, draft: str) -> None:
        """By way of the draft, so that a visitor never meets half a page."""

        def put(host: Host) -> None:
            host.write(draft, content)
            host.rename(draft, path)

        self._do(path, put)

    def remove(self, path: str) -> None:
        self._make_sure(path, lambda host: host.remove(path), is_there=False)

    def make_folder(self, path: str) -> None:
        self._make_sure(path, lambda host: host.make_folder(path), is_there=True)

    def close(self) -> None:
        if self._host:
            with suppress(*self._host.errors):
                self._host.close()
        self._host = None

    def _make_sure(self, path: str, work: Callable[[Host], None], *, is_there: bool) -> None:
        """It may have been done just before a cut."""
        try:
            self._do(path, work)
        except Refusal as refusal:
            folder, name = posixpath.split(path)
            if refusal.reason.key in PASSING or (name in self.sizes(folder)) != is_there:
                raise

    def _connect(self) -> Host:
        if self.destination.way == Way.FOLDER:
            return _Folder(self.destination)
        return (_Sftp if self.destination.way == Way.SFTP else _Ftps)(self.destination, self._password)

    def _do(self, path: str, work: Callable[[Host], ResultT]) -> ResultT:
        for pause in (0.0, *_PAUSES):
            if self._host is None:
                time.sleep(pause)
                try:
                    self._host = self._connect()
                except Refusal as refusal:
                    if refusal.reason.key not in PASSING:
                        raise
                    continue
            try:
                return work(self._host)
            except self._host.errors as error:
                if not isinstance(error, _CUTS) and self._host.is_connected():
                    reason = Reason("publishing.host_refused", cause=_cause(error))
                    raise Refusal(Note(reason, Place(posixpath.join(self.destination.folder, path)))) from error
                self.close()
        raise Refusal(Reason("publishing.cut", server=self.destination.server))


_CUTS = (ConnectionError, TimeoutError, EOFError, ssl.SSLError)


class _Folder:
    errors: tuple[type[Exception], ...] = (OSError,)

    def __init__(self, destination: Destination) -> None:
        """It is never made: a drive that is not plugged in would become a folder on this disk."""
        if not os.path.isdir(destination.folder):  # noqa: PTH112 (it never raises)
            raise Refusal(Reason("publishing.no_folder", folder=destination.folder))
        self._root = Path(destination.folder)

    def sizes(self, folder: str) -> dict[str, int | None]:
        with os.scandir(self._root / folder) as entries:
            return {entry.name: entry.stat(follow_symlinks=False).st_size for entry in entries}

    def read(self, path: str, most: int) -> bytes:
        with (self._root / path).open("rb") as file:
            return file.read(most)

    def write(self, path: str, content: bytes) -> None:
        (self._root / path).write_bytes(content)

    def rename(self, path: str, target: str) -> None:
        (self._root / path).replace(self._root / target)

    def remove(self, path: str) -> None:
        (self._root / path).unlink()

    def make_folder(self, path: str) -> None:
        (self._root / path).mkdir()

    def is_connected(self) -> bool:
        return True

    def close(self) -> None:
        pass


class _Sftp:
    def __init__(self, destination: Destination, password: str) -> None:
        import paramiko

        logging.getLogger("paramiko").setLevel(logging.CRITICAL)  # or each cut would print a traceback
        self.errors: tuple[type[Exception], ...] = (OSError, EOFError, paramiko.SSHException, paramiko.SFTPError)
        try:
            line = socket.create_connection((destination.server, destination.port), _SECONDS_TO_ANSWER)
        except (OSError, UnicodeError) as error:
            raise _unreachable(destination, error) from error
        line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._transport = paramiko.Transport(line)
        try:
            self._transport.start_client(timeout=_SECONDS_TO_ANSWER)
            _check_host_key(destination, self._transport.get_remote_server_key().fingerprint)
            self._sign_in(destination, password)
            if (sftp := self._transport.open_sftp_client()) is None or (channel := sftp.get_channel()) is None:
                raise EOFError
            channel.settimeout(_SECONDS_TO_ANSWER)
            self._sftp = sftp
            try:
                sftp.chdir(destination.folder or ".")
            except (FileNotFoundError, PermissionError, paramiko.SFTPError) as error:
                raise _wrong_folder(destination, sftp.normalize("."), sftp.listdir()) from error
        except BaseException as error:
            self.close()
            if isinstance(error, self.errors):
                raise _unreachable(destination, error) from error
            raise

    def _sign_in(self, destination: Destination, password: str) -> None:
        import paramiko

        try:
            self._transport.auth_password(destination.user, password)
        except paramiko.BadAuthenticationType:
            raise Refusal(Reason("publishing.no_passwords", server=destination.server)) from None
        except paramiko.AuthenticationException:
            if not self._transport.is_active():  # paramiko reports a cut in the same way
                raise
            raise _wrong_password(destination) from None

    def sizes(self, folder: str) -> dict[str, int | None]:
        return {entry.filename: entry.st_size for entry in self._sftp.listdir_attr(folder or ".")}

    def read(self, path: str, most: int) -> bytes:
        with self._sftp.open(path, "rb") as file:
            return file.read(most)

    def write(self, path: str, content: bytes) -> None:
        self._sftp.putfo(BytesIO(content), path)

    def rename(self, path: str, target: str) -> None:
        try:
            self._sftp.posix_rename(path, target)
        except OSError as error:
            if error.errno or isinstance(error, _CUTS):
                raise
            with suppress(FileNotFoundError):  # the server lacks OpenSSH's extension, and SFTP's own replaces nothing
                self._sftp.remove(target)
            self._sftp.rename(path, target)

    def remove(self, path: str) -> None:
        self._sftp.remove(path)

    def make_folder(self, path: str) -> None:
        self._sftp.mkdir(path, 0o755)

    def is_connected(self) -> bool:
        with suppress(*self.errors):
            return bool(self._sftp.normalize("."))
        return False

    def close(self) -> None:
        self._transport.close()


def _check_host_key(destination: Destination, fingerprint: str) -> None:
    """Before the password is sent."""
    if fingerprint != destination.host_key:
        key = "publishing.host_key_changed" if destination.host_key else "publishing.host_key_new"
        raise Refusal(Reason(key, server=destination.server, fingerprint=fingerprint))


class _FtpOverTls(ftplib.FTP_TLS):
    def ntransfercmd(self, cmd: str, rest: int | str | None = None) -> tuple[socket.socket, int | None]:
        """vsftpd and ProFTPD take data only within the TLS session of the commands, which ftplib does not resume."""
        line, size = ftplib.FTP.ntransfercmd(self, cmd, rest)
        line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        assert isinstance(self.sock, ssl.SSLSocket)
        return self.context.wrap_socket(line, server_hostname=self.host, session=self.sock.session), size


class _Ftps:
    errors: tuple[type[Exception], ...] = (*ftplib.all_errors, UnicodeError)

    def __init__(self, destination: Destination, password: str) -> None:
        self._ftp = ftp = _FtpOverTls(context=_trusting_this_computer(), timeout=_SECONDS_TO_ANSWER)
        try:
            ftp.connect(destination.server, destination.port)
            try:
                ftp.auth()
            except ftplib.error_perm:
                raise Refusal(Reason("publishing.no_tls", server=destination.server)) from None
            try:
                ftp.login(destination.user, password)
            except ftplib.error_perm:
                raise _wrong_password(destination) from None
            ftp.prot_p()
            try:
                ftp.cwd(destination.folder or ".")
            except ftplib.error_perm as error:
                raise _wrong_folder(destination, ftp.pwd(), list(self.sizes(""))) from error
        except BaseException as error:
            self.close()
            if isinstance(error, ssl.SSLCertVerificationError):
                cause = error.verify_message or _cause(error)
                raise Refusal(Reason("publishing.bad_certificate", server=destination.server, cause=cause)) from error
            if isinstance(error, self.errors):
                raise _unreachable(destination, error) from error
            raise

    def sizes(self, folder: str) -> dict[str, int | None]:
        try:
            listed = [(name, facts.get("size", "")) for name, facts in self._ftp.mlsd(folder)]
        except ftplib.error_perm as error:
            if not str(error).startswith(("500", "502")):
                raise
            listed = [(name, "") for name in self._ftp.nlst(*filter(None, [folder]))]  # vsftpd has no MLSD
        return {posixpath.basename(name): int(size) if size.isdecimal() else None for name, size in listed}

    def read(self, path: str, most: int) -> bytes:
        """To its end, since servers differ over a transfer that is broken off."""
        kept = bytearray()
        self._ftp.retrbinary(f"RETR {path}", lambda block: kept.extend(block[: most - len(kept)]))
        return bytes(kept)

    def write(self, path: str, content: bytes) -> None:
        self._ftp.storbinary(f"STOR {path}", BytesIO(content), 2**16)

    def rename(self, path: str, target: str) -> None:
        try:
            self._ftp.rename(path, target)
        except ftplib.error_perm:  # a server on Windows replaces nothing
            self._ftp.delete(target)
            self._ftp.rename(path, target)

    def remove(self, path: str) -> None:
        self._ftp.delete(path)

    def make_folder(self, path: str) -> None:
        self._ftp.mkd(path)

    def is_connected(self) -> bool:
        with suppress(*self.errors):
            return bool(self._ftp.voidcmd("NOOP"))
        return False

    def close(self) -> None:
        self._ftp.close()


def _trusting_this_computer() -> ssl.SSLContext:
    if sys.platform == "darwin":  # where Python has no certificates of its own
        import truststore

        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    return ssl.create_default_context()


def _unreachable(destination: Destination, error: BaseException) -> Refusal:
    where: dict[str, Any] = {"server": destination.server, "port": destination.port, "way": destination.way.upper()}
    return Refusal(Reason("publishing.unreachable", cause=_cause(error), **where))


def _wrong_password(destination: Destination) -> Refusal:
    return Refusal(Reason("publishing.wrong_password", server=destination.server, user=destination.user))


def _wrong_folder(destination: Destination, home: str, names: list[str]) -> Refusal:
    there = ", ".join(sorted(name for name in names if not name.startswith("."))[:12]) or "–"
    return Refusal(Reason("publishing.wrong_folder", folder=destination.folder, home=home, names=there))


def _cause(error: BaseException) -> str:
    return " ".join((getattr(error, "strerror", None) or str(error) or type(error).__name__).split())[:200]
