"""The pages of the dashboard, and the widgets and state that they share."""
