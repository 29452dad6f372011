"""Results as sentences, figures, JSON and the live board."""
