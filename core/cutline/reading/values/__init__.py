"""From cells to numbers, dates and class labels."""
