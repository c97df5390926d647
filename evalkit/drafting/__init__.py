"""Writes a dataset's cases from conversations or trials."""
