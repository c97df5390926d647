"""From trials to frames, intervals, verdicts and gates. Nothing here is drawn or written."""
