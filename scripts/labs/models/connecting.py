"""Point a project at an endpoint: its client, its settings, and a first request."""

import os
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from labs.errors import LabsError
from labs.models.env_file import ADDRESS, KEY, read_env, write_env
from labs.models.providers import Provider
from labs.output import say
from labs.runtime.envs import cached_python, venv_python
from labs.runtime.venvs import fix_venv
from labs.storage.files import read_file

# A model on a computer with no graphics card can need minutes for a long prompt.
LOCAL_DEFAULTS = {"RESOLVER_TEMPERATURE": "0", "RESOLVER_TIMEOUT": "300"}


@dataclass(frozen=True)
class Connection:
    """All that the project must know to reach a model."""

    provider: Provider
    model: str
    constrained: bool
    key: str = field(default="", repr=False)

    def settings(self) -> dict[str, str]:
        """The lines for `.env`. An empty key retires the key of another provider."""
        return {
            ADDRESS: self.provider.address,
            "RESOLVER_MODEL": self.model,
            "RESOLVER_API": self.provider.api,
            "RESOLVER_CONSTRAINED": "yes" if self.constrained else "no",
            KEY: self.key,
        }


def refuse_obstacles(folder: Path, connection: Connection) -> None:
    """Stop before any change, if the new settings would not be the ones in use."""
    read_env(folder)
    # Release 1 has no version, and its code would send the shell's key to any address.
    if b"version" not in (read_file(folder, "pyproject.toml") or b""):
        raise LabsError(
            "This project is from an earlier release. Update it, then run the same "
            "command again:\n  labs update"
        )
    settings = connection.settings()
    if not any(name.upper() == ADDRESS for name in os.environ):
        del settings[
            KEY
        ]  # The project sends the shell's key only to the shell's address.
    if names := _overridden(settings):
        remove = "Remove-Item Env:" if sys.platform == "win32" else "unset "
        raise LabsError(
            f"Your shell sets {', '.join(names)}, and that wins over .env. A ticket "
            "or a key could go to the wrong place, so nothing was changed. Run this, "
            "then the same command again:" + "".join(f"\n  {remove}{n}" for n in names)
        )


def _overridden(settings: Mapping[str, str]) -> list[str]:
    return [
        name
        for name, value in os.environ.items()
        if value.strip() and settings.get(name.upper(), value.strip()) != value.strip()
    ]


def connect(folder: Path, connection: Connection, served: bool = False) -> bool:
    """Install the client, save the settings, and say whether `endpoint` passes."""
    python, saved = _install_client(folder), read_env(folder)
    settings = connection.settings()
    if served:
        settings |= {n: v for n, v in LOCAL_DEFAULTS.items() if n not in saved}
    elif (
        saved.get(ADDRESS) != settings[ADDRESS]
        and LOCAL_DEFAULTS.items() <= saved.items()
    ):
        settings |= dict.fromkeys(
            LOCAL_DEFAULTS, ""
        )  # Some models refuse a temperature.
    replaced = write_env(folder, settings)
    say(f"Wrote .env, for {connection.model} at {connection.provider.address}")
    if replaced:
        say("The values that it replaced are still in the file, as comments.")
    if not connection.provider.is_local:
        say(f"With --model live, tickets and records go to {connection.provider.host}.")
    say("\nA check: python -m resolver endpoint\n")
    return subprocess.call([python, "-m", "resolver", "endpoint"], cwd=folder) == 0


def _install_client(folder: Path) -> Path:
    requirements = folder / "requirements-live.txt"
    if os.environ.get("LABS_CACHED_ENVS") == "1":
        return cached_python(requirements)
    if fix_venv(folder, requirements):
        say("Installed requirements-live.txt in .venv.")
    return venv_python(folder / ".venv")
