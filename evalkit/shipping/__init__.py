"""Writes a tested strategy as a package for the user's own program, with its evidence."""
