"""Files that others wrote into requests, and requests into conversations."""
