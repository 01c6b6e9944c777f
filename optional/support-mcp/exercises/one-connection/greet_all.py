"""Greet a list of people. The answers are right, but it is slow."""

from mcp import StdioServerParameters
from scripts.connect import call, text_of
from scripts.launch import child


def greet_all(server: StdioServerParameters, names: list[str]) -> list[str]:
    """Return the server's greeting for each name, in the order of the names."""
    return [text_of(call(server, "hello", {"name": name})) for name in names]


if __name__ == "__main__":
    names = ["Amira", "Tomas", "Wen", "Olu", "Greta"]
    print("\n".join(greet_all(child("examples.hello_server"), names)))
