"""Carries out an audit: from its files to its stored conversations."""
