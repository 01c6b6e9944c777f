"""The server for one organization, chosen by whoever starts the process."""

import os

from support_mcp.knowledge import ORGANIZATIONS, knowledge_of
from support_mcp.server import SupportServer


class CannotStart(Exception):
    """A setting is wrong. The message says how to fix it."""


def organization_from_environment() -> str:
    """Read SUPPORT_ORG. There is no default: a lost setting must not pick a shop."""
    organization = os.environ.get("SUPPORT_ORG", "").strip().lower()
    if organization not in ORGANIZATIONS:
        raise CannotStart(
            f"Set SUPPORT_ORG to {' or '.join(ORGANIZATIONS)}, so that the server "
            "knows whose data to serve. A host must pass it to its child by name. "
            "To try the server: python -m scripts.ask larkfield list"
        )
    return organization


def local_server(organization: str) -> SupportServer:
    """Whoever can start this process can read its files, so it has every scope."""
    return SupportServer(lambda scope: knowledge_of(organization))
