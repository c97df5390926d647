"""From a model's name to its host, its sender and its price."""
