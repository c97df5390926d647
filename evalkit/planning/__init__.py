"""A trial before it has run: its case, model and strategy, and which of their settings make it another trial."""
