"""Where the two MLB services answer."""

import os


def savant_url() -> str:
    return os.environ.get("STOCKYARD_SAVANT_URL", "https://baseballsavant.mlb.com")


def stats_api_url() -> str:
    return os.environ.get("STOCKYARD_STATS_API_URL", "https://statsapi.mlb.com/api/v1")
