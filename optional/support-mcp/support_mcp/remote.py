"""One server for every organization. The token says which one is asking."""

from mcp import MCPError
from mcp.server.auth.settings import AuthSettings
from pydantic import AnyHttpUrl
from starlette.applications import Starlette

from support_mcp.gate import FORBIDDEN, Gate, RateLimit, current_caller
from support_mcp.knowledge import Knowledge, knowledge_of
from support_mcp.listen import http_app
from support_mcp.server import READ_KNOWLEDGE, SupportServer
from support_mcp.tokens import ISSUER, SCOPES, PracticeVerifier


def knowledge_for_caller(scope: str) -> Knowledge:
    """Return the knowledge of the current caller's organization.

    If the caller lacks `scope`, raise MCPError with the code FORBIDDEN and a
    message that names the scope.
    """
    caller = current_caller()
    if scope not in caller.scopes:
        raise MCPError(FORBIDDEN, f"This needs the scope {scope}.")
    return knowledge_of(caller.organization)


def remote_app(key: str, url: str, limit: RateLimit) -> Starlette:
    auth = AuthSettings(
        issuer_url=AnyHttpUrl(ISSUER),
        resource_server_url=AnyHttpUrl(url),
        required_scopes=[READ_KNOWLEDGE],
        scopes_supported=list(SCOPES),
        validate_token_resource=False,  # checked_claims checks the audience itself.
    )
    server = SupportServer(
        knowledge_for_caller,
        auth=auth,
        token_verifier=PracticeVerifier(key, audience=url),
        middleware=[Gate(limit)],
    )
    return http_app(server)
