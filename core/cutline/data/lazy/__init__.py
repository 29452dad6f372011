"""Data that does not fit in memory: the counting goes to the data, and only counts come back."""
