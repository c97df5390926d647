"""A finished run's record into its tables."""
