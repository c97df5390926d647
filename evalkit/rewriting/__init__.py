"""Applies a strategy to a request and its reply. It imports only the standard library, so that it can be shipped."""
