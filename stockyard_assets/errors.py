"""The one exception that users are meant to read."""


class StockyardError(Exception):
    """A problem that the user can fix. The message names the cause and the remedy."""
