"""The loops that are tuned for speed."""
