"""The user's own agent: a process for each trial, and the trial that its traffic shows."""
