"""Serve the lab's real HTTP application, adding a good token to every request.

The conformance suite cannot send a token. Every other header is left as it came.
"""

import secrets

from support_mcp.gate import RateLimit
from support_mcp.listen import serve
from support_mcp.remote import remote_app
from support_mcp.tokens import make_token


def signed_in(url):
    key = secrets.token_hex(32)
    app = remote_app(key, url, RateLimit(per_minute=10_000))
    header = (b"authorization", f"Bearer {make_token(key, url, 'larkfield')}".encode())

    async def with_token(scope, receive, send):
        if scope["type"] == "http":
            scope = {**scope, "headers": [*scope["headers"], header]}
        await app(scope, receive, send)

    return with_token


if __name__ == "__main__":
    serve(signed_in, port=0)
