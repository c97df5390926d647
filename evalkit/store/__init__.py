"""What is kept on disk: runs, audits and cassettes, with their versions and migrations."""
