"""What to do about a grade."""
