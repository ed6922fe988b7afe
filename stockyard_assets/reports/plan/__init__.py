"""A game plan as a page to print."""
