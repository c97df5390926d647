"""Reads traffic that evalkit did not produce, and finds what its tool loop does wrong."""
