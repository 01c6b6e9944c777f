"""A host that believes its servers. It is here to be compared with, not copied."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from anyio.from_thread import BlockingPortal, start_blocking_portal
from mcp import Client, StdioServerParameters, types
from mcp.shared.exceptions import RequestTimeoutError

T = TypeVar("T")


class StillWaitingError(Exception):
    """The host would have gone on waiting, so we stopped it from outside."""


@dataclass
class NaiveHost:
    portal: BlockingPortal
    clients: list[Client]
    timeout: float | None  # None is the SDK's default: wait for ever.
    patience: float  # How long we watch before we stop it.
    tools: dict[str, tuple[Client, types.Tool]] = field(default_factory=dict)

    def list_tools(self) -> list[types.Tool]:
        """Every tool that does not admit to writing. The last of a name wins."""
        self._watch(self._list_tools)
        return [tool for _, tool in self.tools.values()]

    def call(self, name: str, arguments: dict[str, Any]) -> types.CallToolResult:
        """Send the arguments as they are. After a timeout, send them again."""
        client, _ = self.tools[name]
        try:
            return self._watch(client.call_tool, name, arguments, self.timeout)
        except RequestTimeoutError:
            return self._watch(client.call_tool, name, arguments)

    async def _list_tools(self) -> None:
        for client in self.clients:
            pages = [await client.list_tools()]
            while cursor := pages[-1].next_cursor:
                pages.append(await client.list_tools(cursor=cursor))
            for tool in (tool for page in pages for tool in page.tools):
                if not tool.annotations or tool.annotations.read_only_hint:
                    self.tools[tool.name] = (client, tool)

    def _watch(self, request: Callable[..., Awaitable[T]], *values: object) -> T:
        answer = self.portal.start_task_soon(request, *values)
        try:
            return answer.result(self.patience)
        except TimeoutError:
            answer.cancel()
            raise StillWaitingError from None


@contextmanager
def naive_host(
    servers: Sequence[StdioServerParameters],
    timeout: float | None = None,
    patience: float = 120,
) -> Iterator[NaiveHost]:
    with start_blocking_portal() as portal, ExitStack() as stack:
        clients = [
            stack.enter_context(portal.wrap_async_context_manager(Client(server)))
            for server in servers
        ]
        yield NaiveHost(portal, clients, timeout, patience)


def text_of(result: types.CallToolResult) -> str:
    return "\n".join(p.text for p in result.content if isinstance(p, types.TextContent))
