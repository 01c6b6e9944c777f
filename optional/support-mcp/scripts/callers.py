"""Send our own HTTP server the same request from ten callers, then show its log."""

from tempfile import TemporaryFile
from typing import Any

from scripts.over_http import http_client, outcome, running_server, ticket_request
from support_mcp.server import READ_KNOWLEDGE, READ_TICKETS
from support_mcp.signing_key import KEY_FILE, load_key
from support_mcp.tokens import make_token


def requests_by_caller(key: str, url: str) -> dict[str, dict[str, Any]]:
    good = make_token(key, url, "larkfield")
    tokens = {
        "Larkfield": good,
        "Bramble Books": make_token(key, url, "bramble"),
        "no token": None,
        "expired": make_token(key, url, "larkfield", minutes=-1),
        "for another server": make_token(key, "https://billing.invalid", "larkfield"),
        "signed by another": make_token("x" * 64, url, "larkfield"),
        "no knowledge scope": make_token(key, url, "larkfield", scopes=[READ_TICKETS]),
        "no tickets scope": make_token(key, url, "larkfield", scopes=[READ_KNOWLEDGE]),
    }
    requests = {who: ticket_request("T-10001", token) for who, token in tokens.items()}
    # Only the header is foreign. These requests go to our own server too.
    requests["foreign Host"] = ticket_request("T-10001", good, Host="other.invalid")
    requests["foreign Origin"] = ticket_request(
        "T-10001", good, Origin="https://other.invalid"
    )
    return requests


def main() -> None:
    with TemporaryFile() as log:
        with running_server(log=log) as url, http_client() as client:
            for who, request in requests_by_caller(load_key(KEY_FILE), url).items():
                print(f"{who:<19} {outcome(client.post(url, **request))}")
        print("\nThe server's log, without the times:")
        log.seek(0)
        for line in log.read().decode(errors="replace").splitlines():
            print(line.split(" ", 2)[-1])


if __name__ == "__main__":
    main()
