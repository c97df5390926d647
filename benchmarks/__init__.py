"""Measurements of speed, memory and statistical error. docs/benchmarks.md has the commands and the figures."""
