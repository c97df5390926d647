"""What a case is: its messages, steps and tools."""
