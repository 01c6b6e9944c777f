"""Start the support server for one organization, and make one request by hand."""

import argparse
import json
import os
import sys

from mcp import Client, MCPError
from mcp.types import TextContent, TextResourceContents

from scripts.connect import once, text_of
from scripts.launch import child


async def list_everything(client: Client) -> None:
    for tool in (await client.list_tools()).tools:
        print(f"tool      {tool.name}({', '.join(tool.input_schema['properties'])})")
    for resource in (await client.list_resources()).resources:
        print(f"resource  {resource.uri}")
    for prompt in (await client.list_prompts()).prompts:
        print(f"prompt    {prompt.name}")


async def ask(client: Client, kind: str, name: str, arguments: dict[str, str]) -> int:
    """Print the answer to one request, and return the exit status."""
    if kind == "list":
        await list_everything(client)
    elif kind == "tool":
        result = await client.call_tool(name, arguments)
        if result.is_error:
            print(f"Tool error: {text_of(result)}")
            return 1
        data = result.structured_content
        print(text_of(result) if data is None else json.dumps(data, indent=2))
    elif kind == "read":
        for part in (await client.read_resource(name)).contents:
            if isinstance(part, TextResourceContents):
                print(part.text)
    else:
        for message in (await client.get_prompt(name, arguments)).messages:
            if isinstance(message.content, TextContent):
                print(f"[{message.role}] {message.content.text}")
    return 0


def main() -> int:
    parser = argparse.ArgumentParser("python -m scripts.ask", description=__doc__)
    parser.add_argument("organization", choices=["larkfield", "bramble"])
    parser.add_argument("kind", choices=["list", "tool", "read", "prompt"])
    parser.add_argument("name", nargs="?", help="a tool, a resource's URI or a prompt")
    parser.add_argument("arguments", nargs="*", metavar="NAME=TEXT")
    options = parser.parse_args()
    if options.kind != "list" and not options.name:
        parser.error(f"{options.kind} needs a name. Use list to see the names.")
    if not all("=" in pair for pair in options.arguments):
        parser.error('Write each argument as NAME=TEXT, such as "query=late parcel".')
    arguments = dict(pair.split("=", 1) for pair in options.arguments)

    os.environ["SUPPORT_ORG"] = options.organization
    server = child("support_mcp", pass_on=["SUPPORT_ORG"])
    try:
        return once(server, lambda c: ask(c, options.kind, options.name, arguments))
    except MCPError as error:
        print(f"Protocol error {error.code}: {error.message}")
        return 1


if __name__ == "__main__":
    sys.exit(main())
