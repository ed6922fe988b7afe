"""The one exception that users are meant to read."""

import errno

OUT_OF_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
DISK_IS_FULL = "The disk is full. Nothing stored is lost: free some space, and run again."
INTERRUPTED = "Interrupted. Nothing stored is lost, and the next run carries on from here."


class StockyardError(Exception):
    """A problem that the user can fix. The message names the cause and the remedy."""


class UnknownNameError(StockyardError):
    """Nobody has the name that was asked for."""


class OutageError(StockyardError):
    """A service is down, so asking it for other seasons is pointless."""


def in_one_line(error: Exception) -> str:
    return DISK_IS_FULL if isinstance(error, OSError) and error.errno in OUT_OF_ROOM else str(error)
