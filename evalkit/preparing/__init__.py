"""Checks a dataset against the tools that it will run with, and adapts it to an agent that has its own."""
