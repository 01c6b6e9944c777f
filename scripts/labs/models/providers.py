"""The providers that `labs model` knows by name, and any other by its address."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from labs.errors import LabsError


@dataclass(frozen=True)
class Provider:
    """Where a provider listens, and which API it speaks."""

    address: str
    names: str  # Where its models are listed. Names change too often to keep here.
    api: str = "chat"
    needs_key: bool = False

    @property
    def host(self) -> str:
        """The computer that tickets will go to."""
        return urlsplit(self.address).hostname or ""

    @property
    def is_local(self) -> bool:
        """Whether that is this computer."""
        return self.host in ("127.0.0.1", "localhost", "::1")


PROVIDERS = {
    "ollama": Provider("http://127.0.0.1:11434/v1", "the output of `ollama list`"),
    "llama.cpp": Provider("http://127.0.0.1:8080/v1", "your server's /v1/models page"),
    "lm-studio": Provider("http://127.0.0.1:1234/v1", "the output of `lms ls`"),
    "openai": Provider(
        "https://api.openai.com/v1",
        "https://platform.openai.com/docs/models",
        api="responses",
        needs_key=True,
    ),
    "anthropic": Provider(
        "https://api.anthropic.com/v1",
        "https://docs.anthropic.com/en/docs/about-claude/models",
        api="messages",
        needs_key=True,
    ),
    "gemini": Provider(
        "https://generativelanguage.googleapis.com/v1beta/openai",
        "https://ai.google.dev/gemini-api/docs/models",
        needs_key=True,
    ),
    "deepseek": Provider(
        "https://api.deepseek.com/v1", "https://api-docs.deepseek.com", needs_key=True
    ),
    "openrouter": Provider(
        "https://openrouter.ai/api/v1", "https://openrouter.ai/models", needs_key=True
    ),
}
CHOICES = f"local, {', '.join(PROVIDERS)}, or an address that starts with http"


def find_provider(typed: str) -> Provider:
    """The provider with this name or address. No error quotes it: it may be a key."""
    for name, provider in PROVIDERS.items():
        if _letters(name) == _letters(typed):
            return provider
    address = typed.strip().rstrip("/").removesuffix("/chat/completions")
    try:
        parts = urlsplit(address)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or not address.isprintable() or " " in address:
        raise LabsError(f"That is not a provider. Choose {CHOICES}.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise LabsError(
            "Give the address with no password, ? or # in it, because a command stays "
            "in your shell's history. To give a key, add --key-stdin."
        )
    known = (each for each in PROVIDERS.values() if each.address == address)
    return next(known, Provider(address, "your provider's manual"))


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name)).lower()
