"""How each wire format is written, read and rewritten, in a folder of its own. Nothing here sends a request."""
