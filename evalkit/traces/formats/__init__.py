"""A file for each format that an audit reads. `traces/format.py` says how to add one."""
