"""Measurements that the docs quote. They are slow, and no test depends on them."""
