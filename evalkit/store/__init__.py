"""What is kept on disk: runs and cassette folders, with their versions and migrations."""
