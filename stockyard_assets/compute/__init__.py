"""Grouped sums, threads and memory: the speed that every layer shares."""
