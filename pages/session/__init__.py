"""What a browser tab holds, and for how long."""
