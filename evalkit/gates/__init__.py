"""Decides whether a run or an audit passes in CI."""
