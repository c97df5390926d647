"""Measurements of speed, memory and statistical error. docs/reference/benchmarks.md has the commands and the figures."""
