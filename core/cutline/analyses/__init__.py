"""A study, and one module for each question about it."""
