"""Measurements of speed, memory and statistical error, as docs/reference/benchmarks.md describes them."""
