"""The coach's packet: a staff overview, then a page a pitcher."""
