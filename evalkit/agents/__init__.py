"""One trial from its start to its end."""
