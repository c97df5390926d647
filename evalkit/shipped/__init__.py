"""What runs inside a user's program. `evalkit ship` copies it, with all that it imports."""
