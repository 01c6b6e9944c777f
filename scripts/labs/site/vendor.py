"""Fetches the pinned third-party files of a full build. None of them is committed."""

import base64
import hashlib
import json
import shutil
import sys
import tarfile
import tempfile
from dataclasses import dataclass
from pathlib import Path

from labs.curriculum.course import PACKAGE
from labs.curriculum.steps import Files
from labs.errors import LabsError
from labs.runtime.envs import cache_folder, find_uv, run_installer
from labs.site.changes import zipped
from labs.storage.locks import locked


@dataclass(frozen=True)
class Package:
    """An npm package, the SHA-512 of its archive, and the files that are used."""

    pin: str
    sha512: str
    files: list[str]


PACKAGES = {
    "reveal": Package(
        "reveal.js@6.0.2",
        "JYIg5D9aoxoaLeb84O+OvAwsKWdIavVgEDScxtYEXFCT6t6TQrhNtSgogcjdCpdL"
        "sWglhJn3zyE3fUOwiH5KEg==",
        ["dist/reveal.js", "dist/reveal.css", "dist/plugin/notes.js", "LICENSE"],
    ),
    "mermaid": Package(
        "@mermaid-js/tiny@11.17.2",
        "PmFr1c5cSfNf5AngLLR98DrbvR4U5KeD7I+hQkGqG5w5Veu3QT4dG0qu9f99cpn/"
        "sKj2XxRBK0q7EL6hr9NY/A==",
        ["dist/mermaid.tiny.js", "LICENSE"],
    ),
    "minisearch": Package(
        "minisearch@7.2.0",
        "dqT2XBYUOZOiC5t2HRnwADjhNS2cecp9u+TJRiJ1Qp/f5qjkeT5APcGPjHw+bz89"
        "Ms8Jp+cG4AlE+QZ/QnDglg==",
        ["dist/umd/index.js", "LICENSE.txt"],
    ),
    "ace": Package(
        "ace-builds@1.45.2",
        "a0IADaETGBnBW5CIkniUJn7F+NyTuHWKqlv1A8FXaMmFflJsMGnU3TzkiyslInqI"
        "Z3odfcVKOdXBGIKBefzFDA==",
        [
            "src-min-noconflict/ace.js",
            "src-min-noconflict/ext-searchbox.js",
            "src-min-noconflict/mode-python.js",
            "LICENSE",
        ],
    ),
    "pyodide": Package(
        "pyodide@314.0.8",
        "74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46"
        "AdnGo0oq7YHSVUpHsoarLQ==",
        [
            "pyodide.mjs",
            "pyodide.asm.mjs",
            "pyodide.asm.wasm",
            "pyodide-lock.json",
            "python_stdlib.zip",
            "package.json",  # It names the licence and the source.
        ],
    ),
}
# The Python inside that version of Pyodide.
TARGET = ["--python-platform", "wasm32-pyemscripten_2026_0", "--python-version", "3.14"]
WHEELS = PACKAGE / "site/browser/requirements.txt"


def vendor_files() -> Files:
    """Everything under vendor/ on the site."""
    files = {
        f"vendor/{folder}/{name}": content
        for folder, package in PACKAGES.items()
        for name, content in npm_files(package).items()
    }
    files["vendor/pyodide/packages.zip"] = _wheels()
    sizes = {  # for the progress bar
        name: len(files[f"vendor/pyodide/{name}"])
        for name in ("pyodide.asm.wasm", "python_stdlib.zip", "packages.zip")
    }
    return files | {"vendor/pyodide/sizes.json": json.dumps(sizes).encode()}


def npm_files(package: Package) -> Files:
    """A package's files by name. npm fetches it once, and runs none of its code."""
    digest = base64.b64decode(package.sha512)
    kept = cache_folder() / "site-vendor-v1" / f"{digest.hex()[:24]}.tgz"
    with locked(kept.with_suffix(".lock")):
        if not kept.exists():
            npm = shutil.which("npm")
            if npm is None:
                raise LabsError(
                    "--full needs npm, which comes with Node.js. Install it, or run "
                    "the same command without --full."
                )
            with tempfile.TemporaryDirectory(dir=kept.parent) as folder:
                _fetch([npm, "pack", "--ignore-scripts", package.pin], folder)
                next(Path(folder).glob("*.tgz")).replace(kept)
        if hashlib.sha512(kept.read_bytes()).digest() != digest:
            kept.unlink()
            raise LabsError(
                f"The download of {package.pin} does not have the pinned checksum, so "
                "it was not used. Check npm's registry setting, then try again."
            )
    wanted = {f"package/{name}" for name in package.files}
    with tarfile.open(kept) as archive:
        return {
            Path(member.name).name: file.read()
            for member in archive
            if member.name in wanted and (file := archive.extractfile(member))
        }


def _wheels() -> bytes:
    """The Python packages that the checks import, installed and packed as one file."""
    key = hashlib.sha256(WHEELS.read_bytes() + repr(TARGET).encode()).hexdigest()[:24]
    kept = cache_folder() / "site-vendor-v1" / f"{key}.zip"
    with locked(kept.with_suffix(".lock")):
        if not kept.exists():
            with tempfile.TemporaryDirectory(dir=kept.parent) as folder:
                command = [find_uv(), "pip", "install", "--python", sys.executable]
                command += ["--target", "lib", "--only-binary", ":all:", *TARGET]
                _fetch([*command, "-r", str(WHEELS)], folder)
                lib, packed = Path(folder, "lib"), Path(folder, "packages.zip")
                files = {
                    path.relative_to(lib).as_posix(): path.read_bytes()
                    for path in lib.rglob("*")
                    # A script in bin/ holds the path of this computer's Python.
                    if path.is_file() and not path.is_relative_to(lib / "bin")
                }
                packed.write_bytes(zipped(files))
                packed.replace(kept)
    return kept.read_bytes()


def _fetch(command: list[str], folder: str) -> None:
    if said := run_installer(command, folder):
        raise LabsError(
            f"Cannot fetch the files for --full. {Path(command[0]).stem} said:\n{said}"
            "The first full build needs the network. A build without --full does not "
            "need these files."
        )
