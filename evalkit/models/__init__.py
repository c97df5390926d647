"""The five protocols: pure codecs, and thin senders over the official SDKs."""
