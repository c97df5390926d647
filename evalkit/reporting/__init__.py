"""Frames, statistics, gates and the files of a report."""
