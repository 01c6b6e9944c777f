"""Run the first draft of the support server on standard input and output."""

import os

from support_mcp.server import draft_server

if __name__ == "__main__":
    draft_server(os.environ.get("SUPPORT_ORG", "larkfield")).run()
