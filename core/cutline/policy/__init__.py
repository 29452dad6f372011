"""What to do with a row, what that costs, and the search for the best policy."""
