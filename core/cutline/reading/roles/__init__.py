"""Which column is the truth, the score, the predicted label and the weight."""
