"""From a trial and its case to scores, as pure functions."""
