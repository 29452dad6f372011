"""A decision's rule as code to paste. Text from the data stays text, whatever it holds."""
