"""Whether an argument, a result or an answer holds an expected value."""
