"""Installs the last commit as a user would, outside the checkout, and tries it there.

python -m trials.installed [--python PATH ...] [--source wheel|git|lowest ...]
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import urllib.request
from pathlib import Path
from tempfile import TemporaryDirectory

from uv import find_uv_bin

ROOT = Path(__file__).resolve().parents[1]
GIT_URL = f"git+{ROOT.as_uri()}"
SOURCES = ["wheel", "git", "lowest"]
SIGN_IN = {"en": "Password", "fr": "Mot de passe", "zh-Hans": "密码", "zh-TW": "密碼"}


def run(*command: object, folder: Path) -> None:
    done = subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, encoding="utf-8", errors="replace")
    require(done.returncode == 0, f"{command}:\n{done.stdout}{done.stderr}")


def require(holds: object, complaint: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {complaint}")


def install(python: str, source: str, folder: Path) -> Path:
    """With the newest or the lowest dependencies that pyproject.toml allows. Returns the command."""
    run(python, "-m", "venv", "venv", folder=folder)
    programs = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
    if source == "lowest":
        lowest = ("--resolution", "lowest-direct", "--only-binary", ":all:", "--no-binary", "rankbook")
        run(
            find_uv_bin(), "pip", "install", "--python", programs / "python", *lowest, "--editable", ROOT, folder=folder
        )
        return programs / "rankbook"
    if source == "wheel":
        run(programs / "pip", "wheel", "--no-deps", GIT_URL, folder=folder)
    run(programs / "pip", "install", next(folder.glob("*.whl"), GIT_URL), folder=folder)
    return programs / "rankbook"


def try_printing(rankbook: Path, folder: Path) -> None:
    shutil.copytree(ROOT / "examples", folder, dirs_exist_ok=True)
    files = ("go-tournament.csv", "--players", "children.csv", "--school", "school.toml")
    run(rankbook, "certify", *files, "--pdf", "证书 1.pdf", folder=folder)
    require((folder / "证书 1.pdf").read_bytes().startswith(b"%PDF"), "certify printed no PDF")


def try_demo(rankbook: Path, folder: Path) -> None:
    def fetch(path: str, language: str = "en") -> str:
        asking = urllib.request.Request(url + path, headers={"Accept-Language": language})
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(asking) as answer:
            return str(answer.read().decode())

    command = [str(rankbook), "demo", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, encoding="utf-8") as demo:
        try:
            addresses = (re.search(r"http://[\d.]+:\d+", line) for line in demo.stdout or ())
            url = next((found[0] for found in addresses if found), "")
            require(url, "the demo did not start")
            for language, word in SIGN_IN.items():
                require(word in fetch("/account/sign-in/", language), f"no page in {language}")
            assets = re.findall(r'"(/static/[^"#]+)', fetch("/account/sign-in/"))
            require(any(".css" in asset for asset in assets) and all(map(fetch, assets)), "no styles")
            require("Maple Hill" in fetch("/public/"), "no public pages")
        finally:
            demo.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--python", nargs="+", default=[sys.executable])
    parser.add_argument("--source", nargs="+", choices=SOURCES, default=SOURCES)
    options = parser.parse_args()
    for python in options.python:
        for source in options.source:
            with TemporaryDirectory(prefix="rankbook é ", ignore_cleanup_errors=True) as name:
                rankbook = install(python, source, Path(name))
                try_printing(rankbook, Path(name))
                try_demo(rankbook, Path(name))
            print(f"From {source}, on {python}: certify prints, and the demo serves its styles and languages.")


if __name__ == "__main__":
    main()
