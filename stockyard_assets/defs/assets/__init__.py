"""The assets, one module a group. Bodies import their domain code late, so a run with nothing to do stays quick."""
