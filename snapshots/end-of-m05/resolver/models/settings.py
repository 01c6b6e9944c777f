"""The live model's settings, from the environment or the file .env."""

import hashlib
import json
import os
from typing import Annotated, Any, Literal

from dotenv import dotenv_values
from pydantic import (
    BaseModel,
    BeforeValidator,
    Field,
    HttpUrl,
    Json,
    ValidationError,
    field_validator,
)

from resolver.errors import UserError

AnyCase = BeforeValidator(str.lower)
Api = Literal["chat", "responses", "messages"]


class Settings(BaseModel):
    # There is no default address: tickets go only where you chose to send them.
    base_url: HttpUrl = Field(alias="OPENAI_BASE_URL", repr=False)
    model: str = Field(alias="RESOLVER_MODEL")
    key: str = Field("", alias="OPENAI_API_KEY", pattern=r"^[!-~]*$", repr=False)
    max_tokens: int = Field(1024, alias="RESOLVER_MAX_TOKENS", gt=0)
    timeout: float = Field(120, alias="RESOLVER_TIMEOUT", gt=0, le=3600)
    temperature: float | None = Field(None, alias="RESOLVER_TEMPERATURE", ge=0, le=2)
    revision: str = Field("", alias="RESOLVER_REVISION")
    api: Annotated[Api, AnyCase] = Field("chat", alias="RESOLVER_API")
    effort: Annotated[str, AnyCase] = Field("", alias="RESOLVER_REASONING_EFFORT")
    extra_body: Json[dict[str, Any]] = Field(
        {}, alias="RESOLVER_EXTRA_BODY", repr=False
    )
    constrained: bool = Field(False, alias="RESOLVER_CONSTRAINED")

    @field_validator("extra_body")
    @classmethod
    def only_adds(cls, fields: dict[str, Any]) -> dict[str, Any]:
        if ours := fields.keys() & {"model", "messages", "input", "stream"}:
            raise ValueError(f"the project sets {min(ours)} itself, so take it out")
        json.dumps(fields, allow_nan=False)  # Python reads NaN, but cannot send it.
        return fields

    def for_client(self) -> dict[str, Any]:
        return {
            "base_url": str(self.base_url),
            "api_key": self.key or "none",  # A client insists on one.
            "timeout": self.timeout,
            "max_retries": 0,  # A client cannot tell which failures are worth a retry.
        }

    def added_to(self, body: dict[str, Any]) -> dict[str, Any]:
        """The arguments of a client's `create`. An extra object joins one of ours."""
        extra: dict[str, Any] = {}
        if self.temperature is not None:
            extra["temperature"] = self.temperature
        for name, value in self.extra_body.items():
            both = isinstance(value, dict) and isinstance(body.get(name), dict)
            extra[name] = body[name] | value if both else value
        return body | {"model": self.model, "extra_body": extra}

    def for_recording(self) -> dict[str, object]:
        """What shapes a reply. It lists what goes in, so no secret can slip in."""
        always = {"model", "revision", "max_tokens", "temperature"}
        # These are left out at their defaults, so that an older recording can go on.
        if_set = {"api", "effort", "constrained"}
        shaping = self.model_dump(include=always)
        shaping |= self.model_dump(include=if_set, exclude_defaults=True)
        if self.extra_body:  # It may hold a secret, so only its digest is kept.
            text = json.dumps(self.extra_body, sort_keys=True)
            shaping["extra_body"] = hashlib.sha256(text.encode()).hexdigest()[:24]
        return shaping


def read_settings() -> Settings:
    try:
        in_file = dotenv_values(".env", encoding="utf-8-sig", interpolate=False)
    except (OSError, UnicodeDecodeError):
        raise UserError("Cannot read .env. Save it again as UTF-8 text.") from None
    pairs = [*in_file.items(), *os.environ.items()]  # The later one wins.
    values = {name.upper(): t.strip() for name, t in pairs if t and t.strip()}
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        # Pydantic's whole message would show the values, and one of them is the key.
        faults = [f"{fault['loc'][0]}: {fault['msg']}." for fault in error.errors()]
        advice = "Mend this in .env or in your shell. .env.example shows how."
        raise UserError("\n".join([*faults, advice])) from None
