"""From a file as somebody saved it to truth, scores and weights."""
