"""Run the support server. Over HTTP it is not safe yet: lesson 4 fixes that."""

import argparse

from support_mcp.listen import DEFAULT_PORT, http_app, serve
from support_mcp.local import CannotStart, local_server, organization_from_environment


def main() -> None:
    parser = argparse.ArgumentParser("python -m support_mcp", description=__doc__)
    parser.add_argument("--http", action="store_true", help="serve HTTP, not stdio")
    parser.add_argument("--port", type=int, default=DEFAULT_PORT)
    options = parser.parse_args()
    try:
        server = local_server(organization_from_environment())
        if options.http:
            serve(lambda url: http_app(server), options.port)
        else:
            server.run()
    except CannotStart as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
