"""Rows whose columns have roles, in memory or counted where they lie."""
