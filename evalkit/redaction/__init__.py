"""Keeps secrets out of all that is written or shown: finds them, numbers their places, and matches them up again."""
