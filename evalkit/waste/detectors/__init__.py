"""A file for each detector of waste. `waste/detector.py` says how to add one."""
