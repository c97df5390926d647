"""Offers the tools of an MCP server that speaks over standard input and output, or streamable HTTP."""

import contextlib
import functools
import logging
import os
import re
import shlex
import sys
import warnings
from collections.abc import AsyncIterator, Iterator
from typing import Any

import httpx2
from anyio.from_thread import BlockingPortal, start_blocking_portal

from evalkit.cases.tools import OfferedTool
from evalkit.errors import EvalkitError, EvalkitWarning
from evalkit.json_values import Json
from evalkit.tools.errors import BadArguments, ToolUnreachable
from evalkit.tools.invoking import Invoker
from evalkit.tools.mcp_addresses import McpAddress
from evalkit.tools.mcp_results import output_of
from evalkit.tools.real import Loop, RealTool, RealTools

_START_TIMEOUT_S = 60
_MOST_PAGES = 200
_INVALID_PARAMS = -32602
_OUTAGE_STATUSES = (401, 403, 404, 429)
_LOST_CALLS_THAT_END_HTTP = 5  # in a row. Unlike a process that has gone, a URL may come back
_VENDOR_VARIABLES = re.compile(r"(OPENAI|ANTHROPIC|AZURE_OPENAI)_.*|(GOOGLE|GEMINI)_API_KEY|AWS_BEARER_TOKEN_BEDROCK")


def connect(address: McpAddress, stack: contextlib.ExitStack, loop: Loop) -> "McpTools":
    """Start or reach the server, until `stack` closes. Its client has a thread and a loop of its own."""
    try:
        import mcp
    except ImportError:
        raise EvalkitError("--mcp needs the MCP SDK. Install it with: pip install 'mcp>=2.4,<3'") from None
    command, statuses = str(address), list[int]()
    stack.enter_context(_stray_output_as_one_warning(command))
    try:
        transport = _over_http(address, statuses) if address.is_url else _over_stdio(address.target)
        portal = start_blocking_portal()
        running = portal.__enter__()
        # Closed without the run's own exception, which the SDK's task groups would wrap beyond recognition.
        stack.callback(portal.__exit__, None, None, None)
        session = running.wrap_async_context_manager(mcp.Client(transport, read_timeout_seconds=_START_TIMEOUT_S))
        client = session.__enter__()
        stack.callback(session.__exit__, None, None, None)
        listed = _list_tools(client, running, command)
    except Exception as error:
        cause: BaseException = error
        while isinstance(cause, BaseExceptionGroup):
            cause = cause.exceptions[0]
        raise EvalkitError(f"--mcp '{command}': {_why_not(address, cause, statuses)}") from None
    return McpTools(listed, address, client, running, loop)


def _over_stdio(command: str) -> Any:
    import mcp

    program, *arguments = shlex.split(command, posix=os.name != "nt")
    environment = {name: value for name, value in os.environ.items() if not _VENDOR_VARIABLES.fullmatch(name)}
    server = mcp.StdioServerParameters(command=program, args=arguments, env=environment)
    # A notebook replaces sys.stderr with something that a child process cannot write to.
    return mcp.stdio_client(server, errlog=sys.__stderr__ or sys.stderr)


@contextlib.asynccontextmanager
async def _over_http(address: McpAddress, statuses: list[int]) -> AsyncIterator[Any]:
    """The SDK follows no redirect to another origin, so the headers reach only this server."""
    from mcp.client.streamable_http import streamable_http_client

    async def note(response: httpx2.Response) -> None:
        if response.request.method == "POST":
            statuses[:] = [status := response.status_code]
            # The SDK would pass these on without their status, as if the tool had refused its arguments.
            if (status in _OUTAGE_STATUSES or status >= 500) and b'"tools/call"' in response.request.content:
                raise httpx2.RequestError(f"HTTP {status}")

    timeout = httpx2.Timeout(_START_TIMEOUT_S, read=None)  # each call has its tool's
    async with (
        httpx2.AsyncClient(headers=address.headers, timeout=timeout, event_hooks={"response": [note]}) as client,
        streamable_http_client(address.target, http_client=client, keep_open_on_network_error=True) as streams,
    ):
        yield streams


def _why_not(address: McpAddress, cause: BaseException, statuses: list[int]) -> str:
    if not address.is_url:
        is_an_address = re.fullmatch(r"[\w.-]+(:\d+(/\S*)?|\.[a-z]+/mcp/?)", address.target)
        fix = "Put http:// or https:// before an address." if is_an_address else "Try the command by itself."
        return f"no MCP server started ({cause}). {fix}"
    if statuses and statuses[-1] in (401, 403):
        return f"it answered HTTP {statuses[-1]}. Give it a key: --mcp-header 'Authorization: Bearer ${{TOKEN}}'."
    what = f"HTTP {statuses[-1]}: {cause}" if statuses else str(cause) or type(cause).__name__
    return f"no MCP server answered ({what}). Check that it is running, and its path, which is often /mcp."


def _warn(command: str, problem: str) -> None:
    warnings.warn(f"--mcp '{command}': {problem}", EvalkitWarning, stacklevel=1)


@contextlib.contextmanager
def _stray_output_as_one_warning(command: str) -> Iterator[None]:
    """The SDK logs a traceback for each line of output that is not a message."""
    has_warned = False

    def keep(record: logging.LogRecord) -> bool:
        nonlocal has_warned
        if record.funcName != "_parse_line":
            return True
        if not has_warned:
            _warn(command, "output that is not MCP is ignored. Have the server print to standard error.")
        has_warned = True
        return False

    logger = logging.getLogger("mcp.client.stdio")
    logger.addFilter(keep)
    try:
        yield
    finally:
        logger.removeFilter(keep)


def _list_tools(client: Any, portal: BlockingPortal, command: str) -> list[Any]:
    tools: dict[str, Any] = {}
    cursors: list[str | None] = [None]
    while True:
        page = portal.call(functools.partial(client.list_tools, cursor=cursors[-1]))
        tools |= {tool.name: tool for tool in page.tools}
        if not page.next_cursor:
            break
        if page.next_cursor in cursors or len(cursors) == _MOST_PAGES:
            _warn(command, f"its list of tools never ends, as its cursor shows. Using the {len(tools)} listed so far.")
            break
        cursors.append(page.next_cursor)
    return list(tools.values())


class McpTools(RealTools):
    """The connection to one server, which all trials share."""

    def __init__(self, listed: list[Any], address: McpAddress, client: Any, portal: BlockingPortal, loop: Loop) -> None:
        def real(tool: Any) -> RealTool:
            invoker = Invoker(functools.partial(self._call, tool.name))
            return RealTool(_definition(tool), invoker, result_schema=lambda: tool.output_schema)

        super().__init__(list(map(real, listed)), loop)
        self._outage: str | None = None
        self._address, self._client, self._portal = address, client, portal
        self._lost_in_a_row = 0
        self._warned_of: set[str] = set()

    def outage(self) -> str | None:
        return self._outage

    def _call(self, name: str, arguments: Json) -> Any:
        from mcp.shared.exceptions import ConnectionClosedError, MCPError

        def left_out(what: str) -> None:
            if name not in self._warned_of:
                self._warned_of.add(name)
                _warn(
                    str(self._address), f"{name} returned {what}, which is not text. The model is told so in its place."
                )

        try:
            result = self._portal.call(self._client.call_tool, name, arguments)
        except ConnectionClosedError as error:
            raise ToolUnreachable(self._note_lost_call(name, error)) from None
        except MCPError as error:
            if error.code == _INVALID_PARAMS:
                raise BadArguments(str(error)) from None
            raise
        self._lost_in_a_row = 0
        return output_of(result, left_out)

    def _note_lost_call(self, name: str, error: Exception) -> str:
        self._lost_in_a_row += 1
        if not self._address.is_url:
            self._outage = f"The MCP server closed its connection during a call to {name}."
            return self._outage
        reason = f"The MCP server did not answer a call to {name}: {error.__cause__ or error}"
        self._outage = reason if self._lost_in_a_row >= _LOST_CALLS_THAT_END_HTTP else None
        return reason


def _definition(tool: Any) -> OfferedTool:
    # The protocol's own default is that a tool may change things.
    read_only = bool(tool.annotations and tool.annotations.read_only_hint)
    return OfferedTool(
        name=re.sub(r"[^a-zA-Z0-9_-]", "_", tool.name)[:64],
        description=tool.description or "",
        parameters=tool.input_schema,
        side_effects=not read_only,
        parallel_safe=read_only,
        kind="mcp",
    )
