"""Words, charts and templates. The numbers in them come from `analysis` and `stats`."""
