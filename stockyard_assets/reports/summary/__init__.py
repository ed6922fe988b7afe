"""One page on a pitcher: an outing, a season, or whatever a file holds."""
