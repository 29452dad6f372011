"""A chosen cut: its file, its rule for new rows, that rule as code, and checking it later."""
