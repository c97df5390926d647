"""Planning a run, holding its conversations, scheduling them, and storing what they gave."""
