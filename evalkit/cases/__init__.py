"""The dataset model, its matchers and its readers."""
