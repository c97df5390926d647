"""Built-in, declared, Python and MCP tools, the batch tool, and the executor that runs them all."""
