"""Counting and choosing. Works on numpy arrays, and knows nothing of files or screens."""
