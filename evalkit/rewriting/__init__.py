"""Applies a strategy to a request and its reply. It needs no installed package, so users' programs can copy it."""
