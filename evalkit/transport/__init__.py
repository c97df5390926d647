"""Timing, recording and replay, under every SDK."""
