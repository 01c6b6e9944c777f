"""Programs from conda-forge, kept in the tool's cache."""

import shutil
import subprocess

from labs.runtime.envs import cache_folder
from labs.storage.locks import locked


def tool(program, *arguments, **options):
    """Run a program that the tests need, and return its output."""
    assert shutil.which(program), f"Install {program}: see docs/platforms.md."
    done = subprocess.run(
        [program, *arguments],
        capture_output=True,
        errors="replace",
        timeout=900,
        **options,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def conda_folder(package, platform=None):
    """The folder of a package, such as `python=3.12`. The first call installs it."""
    name = "-".join(filter(None, [*package.split("="), platform]))
    folder = cache_folder() / "conda-1" / name
    with locked(folder.with_name(f"{name}.lock")):
        if not (folder / "ready").exists():
            shutil.rmtree(folder, ignore_errors=True)  # left by a stopped install
            options = ["--quiet", "--yes", "--prefix", folder]
            options += ["--override-channels", "--channel", "conda-forge"]
            options += ["--platform", platform] if platform else []
            tool("micromamba", "create", *options, package)
            (folder / "ready").touch()
    return folder
