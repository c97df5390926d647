"""Intervals, verdicts, ranks and sample sizes."""
