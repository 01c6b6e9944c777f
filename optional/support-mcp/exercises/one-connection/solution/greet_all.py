"""Greet a list of people, and start the server only once."""

from mcp import Client, StdioServerParameters
from scripts.connect import once, text_of
from scripts.launch import child


def greet_all(server: StdioServerParameters, names: list[str]) -> list[str]:
    """Return the server's greeting for each name, in the order of the names."""

    async def greet(client: Client) -> list[str]:
        greetings = []
        for name in names:
            result = await client.call_tool("hello", {"name": name})
            greetings.append(text_of(result))
        return greetings

    return once(server, greet)


if __name__ == "__main__":
    names = ["Amira", "Tomas", "Wen", "Olu", "Greta"]
    print("\n".join(greet_all(child("examples.hello_server"), names)))
