"""Turns traces, message logs and traffic that evalkit did not produce into trials."""
