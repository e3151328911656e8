"""Gathers a Windows Python, the locked dependencies and Rankbook into one folder, and has NSIS wrap it."""

import argparse
import io
import json
import re
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Iterable
from importlib.metadata import distributions
from pathlib import Path
from tempfile import TemporaryDirectory

import typst
from PIL import Image
from uv import find_uv_bin

from rankbook import __version__

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PYTHON = "3.12"
RUNTIME = "rankbook-runtime"
"""The installer and the uninstaller empty this folder, so it has a name that nobody else would choose."""
MOST_BYTES = 90_000_000

_LEFT_OUT_OF_PYTHON = ("test", "idlelib", "tkinter", "turtledemo", "ensurepip", "lib2to3", "pydoc_data", "venv")
_LEFT_OUT_OF_DLLS = ("*test*", "_tkinter*", "xx*", "_wmi*")
"""`platform` does without _wmi, which crashes Wine."""
_UNUSED_PACKAGES = {"ca-certificates", "packaging", "pip", "setuptools", "tk", "tzdata", "vc", "vcomp14", "wheel"}
_LIBRARIES = ("ffi-*", "libbz2", "libcrypto-*", "libexpat", "liblzma", "libssl-*", "sqlite3", "zlib")
_LEFT_OUT_OF_PACKAGES = ("bin", "numpy/**/tests", "django/contrib/admin", "django/contrib/gis", "django/**/*.po")
_LICENCE_FILE = re.compile(r"LICEN[CS]E|^COPYING|^NOTICE|^OFL", re.IGNORECASE)
_NOT_PLAIN_TEXT = (".docx", ".rtf")
"""Microsoft's licence comes in these forms too."""
_ABOVE_THE_LICENCES = f"""\
Rankbook, and the programs and libraries that come with it

Rankbook uses paramiko, which is under the GNU Lesser General Public License. Its whole source, unchanged, is in
{RUNTIME}\\Lib\\site-packages\\paramiko. You may change it there, or replace it with another version."""


def run(*command: object) -> None:
    subprocess.run(list(map(str, command)), check=True, stdin=subprocess.DEVNULL)


def remove(paths: Iterable[Path]) -> None:
    for path in list(paths):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def add_python(conda: Path, runtime: Path) -> None:
    """With the C runtime beside it, and deaf to any other Python's settings on the computer."""
    channel = ("--override-channels", "--channel", "conda-forge", "--platform", "win-64")
    run("micromamba", "create", "--yes", "--quiet", "--prefix", conda, *channel, f"python={PYTHON}")
    shutil.copytree(conda / "Lib", runtime / "Lib", ignore=shutil.ignore_patterns("__pycache__", "site-packages"))
    remove(runtime / "Lib" / name for name in _LEFT_OUT_OF_PYTHON)
    shutil.copytree(conda / "DLLs", runtime / "DLLs", ignore=shutil.ignore_patterns(*_LEFT_OUT_OF_DLLS))
    own = ("python*.exe", "python*.dll", "vcruntime*.dll", "msvcp140.dll", "ucrtbase.dll")
    for pattern in (*own, *(f"Library/bin/{name}.dll" for name in _LIBRARIES)):
        if not (found := list(conda.glob(pattern))):
            sys.exit(f"This build of Python has no {pattern}.")
        for file in found:
            shutil.copy(file, runtime)
    (runtime / f"python{PYTHON.replace('.', '')}._pth").write_text("Lib\nDLLs\nLib\\site-packages\n.\n")


def add_packages(packages: Path) -> None:
    install = (find_uv_bin(), "pip", "install", "--quiet", "--no-deps", "--link-mode", "copy", "--target", packages)
    windows = ("--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON, "--only-binary", ":all:")
    run(*install, "--python", sys.executable, *windows, "--require-hashes", "-r", ROOT / "requirements" / "run.txt")
    run(*install, "--python", sys.executable, "--reinstall", ROOT)
    for pattern in (*_LEFT_OUT_OF_PACKAGES, "*.dist-info/direct_url.json", "*.dist-info/uv_*.json"):
        remove(packages.glob(pattern))


def add_command(conda: Path, target: Path) -> None:
    """As pip makes one: its launcher, the line that names Python, and a zipped script."""
    with zipfile.ZipFile(script := io.BytesIO(), "w") as archive:
        archive.writestr("__main__.py", "from rankbook.cli import main\nif __name__ == '__main__':\n    main()\n")
    launcher = next(conda.glob("**/pip/_vendor/distlib/t64.exe")).read_bytes()
    target.write_bytes(launcher + f"#!<launcher_dir>\\{RUNTIME}\\python.exe\r\n".encode() + script.getvalue())


def add_icon(target: Path) -> None:
    logo = ROOT / "src" / "rankbook" / "web" / "shell" / "static" / "shell" / "logo.svg"
    page = (
        b"#set page(width: 256pt, height: 256pt, margin: 0pt, fill: none)\n#image(bytes(sys.inputs.logo), width: 100%)"
    )
    drawn = typst.compile(page, format="png", ppi=72, sys_inputs={"logo": logo.read_text()})
    assert isinstance(drawn, bytes)
    Image.open(io.BytesIO(drawn)).save(target, sizes=[(size, size) for size in (16, 32, 48, 256)], bitmap_format="bmp")


def licences(conda: Path, packages: Path) -> str:
    """Of everything in the installer. A part with no licence to show stops the build."""
    parts: dict[str, tuple[str, list[Path]]] = {}
    for record in map(json.loads, map(Path.read_text, (conda / "conda-meta").glob("*.json"))):
        files = sorted((Path(record["extracted_package_dir"]) / "info" / "licenses").rglob("*"))
        if record["name"] not in _UNUSED_PACKAGES:
            parts[f"{record['name']} {record['version']}"] = record.get("license", ""), files
    parts["The launcher in rankbook.exe, from distlib"] = "PSF-2.0", list(conda.glob("**/distlib/LICENSE*"))
    for package in distributions(path=[str(packages)]):
        stated = [package.metadata.get(field) or "" for field in ("License-Expression", "License")]
        stated += [line for line in package.metadata.get_all("Classifier", []) if line.startswith("License")]
        named = (file for file in package.files or () if _LICENCE_FILE.search(file.name))
        parts[f"{package.name} {package.version}"] = next(filter(None, stated), ""), [packages / file for file in named]
    texts = []
    for name, (stated_as, files) in sorted(parts.items(), key=lambda part: part[0].lower()):
        plain = (file for file in files if file.is_file() and file.suffix.lower() not in _NOT_PLAIN_TEXT)
        said = [stated_as, *(file.read_text("utf-8", "replace") for file in plain)]
        if not any(said):
            sys.exit(f"{name} states no licence.")
        if any("\0" in text for text in said):
            sys.exit(f"A licence of {name} is not plain text.")
        texts.append("\n\n".join(["=" * 79, name, *said]))
    return "\n\n".join([_ABOVE_THE_LICENCES, *texts])


def gather(work: Path) -> Path:
    """Returns the folder whose contents are installed."""
    conda, folder = work / "conda", work / "Rankbook"
    add_python(conda, folder / RUNTIME)
    add_packages(packages := folder / RUNTIME / "Lib" / "site-packages")
    add_command(conda, folder / "rankbook.exe")
    add_icon(folder / RUNTIME / "rankbook.ico")
    (folder / "Rankbook licences.txt").write_text(licences(conda, packages), "utf-8-sig", newline="\r\n")
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(prog="packaging/windows/build", description="Makes the Windows installer.")
    parser.add_argument("out", metavar="OUT.exe", type=Path)
    out = parser.parse_args().out.resolve()
    for program, remedy in (("micromamba", "See mamba.readthedocs.io."), ("makensis", "On Debian it is in nsis.")):
        if not shutil.which(program):
            sys.exit(f"The build needs {program}. {remedy}")
    out.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix="rankbook-installer-") as work:
        given = {"VERSION": __version__, "RUNTIME": RUNTIME, "FOLDER": gather(Path(work)), "OUT": out}
        run(
            "makensis",
            "-V2",
            "-INPUTCHARSET",
            "UTF8",
            *(f"-D{k}={v}" for k, v in given.items()),
            HERE / "installer.nsi",
        )
    if (size := out.stat().st_size) > MOST_BYTES:
        sys.exit(f"{out} has {size / 1e6:.1f} MB, and may have {MOST_BYTES / 1e6:.0f}.")
    print(f"{out}: Rankbook {__version__}, {size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
