"""Which trials are run, and when."""
