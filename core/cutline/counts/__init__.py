"""Sorted scores, their cumulative and binned counts, and what follows: metrics, curves, costs."""
