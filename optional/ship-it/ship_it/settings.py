"""The settings. Each is a variable with SHIP_ before its name, or a line of .env."""

import secrets
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from resolver.errors import UserError

PRACTICE_SECRET = "practice-only-never-a-real-secret"


def private_address(address: str) -> str:
    parts = urlsplit(address)
    own_machine = parts.scheme == "http" and parts.hostname == "127.0.0.1"
    if not (own_machine or (parts.scheme == "https" and parts.hostname)):
        raise ValueError("it must start with https://")
    return address


Address = Annotated[str, AfterValidator(private_address)]
Secret = Annotated[SecretStr, Field(min_length=32)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="SHIP_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",  # The model's own settings may be in the same file.
    )

    # These have no default, so nobody can run on a well-known one by accident.
    public_url: Address
    issuer: Address
    client_id: str
    client_secret: SecretStr
    session_secret: Secret
    webhook_secret: Secret
    model: str

    help_desk_url: Address | None = None  # Without it, people pass the answers on.
    folder: Path = Path("work")
    database_url: SecretStr | None = None  # PostgreSQL, for several machines.
    machine: str | None = None  # With it: this machine's own, lasting name.
    spans_url: str | None = None  # An OpenTelemetry collector. Without it: a file.
    workers: int = Field(default=2, ge=1, le=32)
    deadline_seconds: float = Field(default=60, gt=0, le=3600)
    daily_cents: int = Field(default=2000_00, ge=0)
    daily_tokens: int = Field(default=5_000_000, ge=0)
    requests_a_minute: int = Field(default=600, ge=1)  # From one address.

    def url(self, path: str) -> str:
        return self.public_url.rstrip("/") + path


def read_settings(**given: Any) -> Settings:
    try:
        settings = Settings(**given)
    except ValidationError as error:
        # Pydantic's whole message would show the values, and some are secrets.
        faults = [
            f"  SHIP_{str(fault['loc'][0]).upper()}: "
            + ("not set" if fault["type"] == "missing" else fault["msg"])
            for fault in error.errors()
        ]
        advice = "Set these as .env.example shows. To practise: python -m ship_it --dev"
        raise UserError("\n".join(["Cannot start.", *faults, advice])) from None
    if settings.webhook_secret.get_secret_value() == PRACTICE_SECRET and not given:
        raise UserError("Everyone knows that SHIP_WEBHOOK_SECRET. Make a new one.")
    if settings.database_url and not settings.machine:
        raise UserError("With SHIP_DATABASE_URL, give each machine a SHIP_MACHINE.")
    return settings


def practice_settings(port: int, **changes: Any) -> Settings:
    """For --dev. Anyone can sign in there, so it never gets real data or secrets."""
    address = f"http://127.0.0.1:{port}"
    practice = {
        "public_url": address,
        "issuer": f"{address}/provider",
        "client_id": "ship-it",
        "client_secret": secrets.token_hex(),
        "session_secret": secrets.token_hex(),
        "webhook_secret": PRACTICE_SECRET,
        "model": "practice",
        "folder": Path("work/dev"),
        "help_desk_url": None,
        "database_url": None,
        "spans_url": None,
    }
    return read_settings(**practice | changes)
