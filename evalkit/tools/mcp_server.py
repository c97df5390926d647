"""Offers the tools of an MCP server that speaks over standard input and output."""

import contextlib
import functools
import os
import re
import shlex
import sys
from typing import Any

from anyio.from_thread import BlockingPortal, start_blocking_portal

from evalkit.cases.model import OfferedTool
from evalkit.errors import EvalkitError
from evalkit.tools.errors import ToolFailed
from evalkit.tools.functions import RealTool
from evalkit.trace import Json, parse_json

_START_TIMEOUT_S = 60
_VENDOR_VARIABLES = re.compile(r"(OPENAI|ANTHROPIC|AZURE_OPENAI)_.*|(GOOGLE|GEMINI)_API_KEY")


def connect(command: str, stack: contextlib.ExitStack) -> list[RealTool]:
    """Start the server, which runs until `stack` closes. Its client has a thread and a loop of its own."""
    try:
        import mcp
    except ImportError:
        raise EvalkitError("--mcp needs the MCP SDK. Install it with: pip install 'mcp>=2.4,<3'") from None
    try:
        program, *arguments = shlex.split(command, posix=os.name != "nt")
        environment = {name: value for name, value in os.environ.items() if not _VENDOR_VARIABLES.fullmatch(name)}
        server = mcp.StdioServerParameters(command=program, args=arguments, env=environment)
        # A notebook replaces sys.stderr with something that a child process cannot write to.
        transport = mcp.stdio_client(server, errlog=sys.__stderr__ or sys.stderr)
        portal = start_blocking_portal()
        running = portal.__enter__()
        # Closed without the run's own exception, which the SDK's task groups would wrap beyond recognition.
        stack.callback(portal.__exit__, None, None, None)
        session = running.wrap_async_context_manager(mcp.Client(transport, read_timeout_seconds=_START_TIMEOUT_S))
        client = session.__enter__()
        stack.callback(session.__exit__, None, None, None)
        page = running.call(client.list_tools)
        listed = list(page.tools)
        while page.next_cursor:
            page = running.call(functools.partial(client.list_tools, cursor=page.next_cursor))
            listed += page.tools
    except Exception as error:
        cause: BaseException = error
        while isinstance(cause, BaseExceptionGroup):
            cause = cause.exceptions[0]
        raise EvalkitError(f"--mcp '{command}': no MCP server started ({cause}). Try the command by itself.") from None
    return [_offer(tool, client, running) for tool in listed]


def _offer(tool: Any, client: Any, portal: BlockingPortal) -> RealTool:
    # The protocol's own default is that a tool may change things.
    read_only = bool(tool.annotations and tool.annotations.read_only_hint)
    definition = OfferedTool(
        name=re.sub(r"[^a-zA-Z0-9_-]", "_", tool.name)[:64],
        description=tool.description or "",
        parameters=tool.input_schema,
        side_effects=not read_only,
        parallel_safe=read_only,
        kind="mcp",
    )

    def invoke(arguments: Json) -> Any:
        result = portal.call(client.call_tool, tool.name, arguments)
        text = "\n".join(part.text if part.type == "text" else f"[{part.type}]" for part in result.content)
        if result.is_error:
            raise ToolFailed(text or "The tool failed.")
        if result.structured_content is not None:
            return result.structured_content
        try:
            return parse_json(text)
        except ValueError:
            return text

    return RealTool(definition, invoke)
