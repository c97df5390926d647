"""Finds what one conversation wasted, with no case to say what it should have done."""
