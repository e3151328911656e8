"""Runs `rankbook serve` or `demo` as a process of its own, on a free port of this computer."""

import os
import re
import subprocess
import sys
import tempfile
import urllib.request
from http.cookiejar import CookieJar
from urllib.parse import urlencode

RANKBOOK = [sys.executable, "-m", "rankbook"]


def environment(**variables):
    ours = ("DATABASE_URL", "DJANGO_SETTINGS_MODULE", "RANKBOOK_")
    return {name: value for name, value in os.environ.items() if not name.startswith(ours)} | variables


def rankbook(*arguments, **variables):
    """Runs a command on a record book. Django is set up once in a process, so each needs its own."""
    command = [*RANKBOOK, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=environment(**variables), timeout=120)


def visitor():
    return urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor(CookieJar()))


def submit(url, form, browser=None):
    """The page that a form leads to."""
    browser = browser or visitor()
    token = re.search(r'csrfmiddlewaretoken" value="(\w+)', browser.open(url).read().decode())[1]
    return browser.open(url, urlencode(form | {"csrfmiddlewaretoken": token}, doseq=True).encode()).read().decode()


class Served:
    def __init__(self, *arguments, **variables):
        self.environment = environment(**variables)
        self.command = [*RANKBOOK, *map(str, arguments), "--port", "0"]

    def __enter__(self):
        self.log = tempfile.TemporaryFile("w+", encoding="utf-8")
        self.process = subprocess.Popen(
            self.command, stdout=subprocess.PIPE, stderr=self.log, encoding="utf-8", env=self.environment
        )
        self.said = ""
        for line in self.process.stdout:
            self.said += line
            if "Ctrl+C" in line:
                self.url = re.search(r"http://[\d.]+:\d+", self.said)[0]
                return self
        self.log.seek(0)
        raise AssertionError(f"The server did not start:\n{self.said}{self.log.read()}")

    def __exit__(self, *error):
        self.process.terminate()
        self.process.communicate(timeout=30)
        with self.log:
            self.log.seek(0)
            sys.stderr.write(self.log.read())

    @property
    def first_run_link(self):
        found = re.search(r"http://\S+/first-run/\S+", self.said)
        return found and found[0]
