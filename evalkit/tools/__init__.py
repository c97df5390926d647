"""Sources of tools, and the executor that runs their calls."""
