"""Work on plain arrays, and the loops that are tuned for speed."""
