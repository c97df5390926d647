"""Reads dataset files into cases, and says where one is wrong."""
