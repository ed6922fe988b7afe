"""A simulated league with planted skill, written in the real sources' formats."""
