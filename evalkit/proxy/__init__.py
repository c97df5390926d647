"""A loopback server that stands between someone else's agent and its model."""
