"""How calls in bulk are offered to a model, a module for each way."""
