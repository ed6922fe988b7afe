"""Requests with bounded retries, shared by both MLB services."""

import os
from collections.abc import Callable, Mapping
from importlib.metadata import version
from typing import Any, TypeVar

import httpx
import stamina

from stockyard_assets.errors import StockyardError

Parsed = TypeVar("Parsed")

ATTEMPTS = 6
LONGEST_WAIT_SECONDS = 120.0
# Savant takes up to a minute over a day that it has not cached.
READ_SECONDS, CONNECT_SECONDS = 120.0, 4.0
NO_CONNECTION = (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError)

stamina.instrumentation.set_on_retry_hooks([])


class ServiceError(StockyardError):
    """A request that failed for good, or a reply that is not what was asked for."""


class UnreachableError(ServiceError):
    """No connection could be made, so further requests are pointless."""


def open_client(base_url: str, timeout: float = READ_SECONDS) -> httpx.Client:
    agent = f"stockyard/{version('stockyard')} (pitch grading for individual, non-commercial use)"
    return httpx.Client(
        base_url=base_url,
        headers={"User-Agent": agent},
        timeout=httpx.Timeout(timeout, connect=CONNECT_SECONDS),
        follow_redirects=True,
    )


def fetch(
    client: httpx.Client,
    path: str,
    params: Mapping[str, Any],
    parse: Callable[[bytes], Parsed],
    attempts: int = ATTEMPTS,
) -> Parsed:
    """Both services send junk with status 200, so a reply that `parse` refuses is retried like any other fault."""
    first_wait = float(os.environ.get("STOCKYARD_RETRY_SECONDS", "1"))
    tries = stamina.retry_context(
        _retry_after, attempts=attempts, timeout=None, wait_initial=first_wait, wait_max=30, wait_jitter=first_wait
    )
    try:
        for attempt in tries:
            with attempt:
                try:
                    return parse(client.get(path, params=params).raise_for_status().content)
                except NO_CONNECTION as error:
                    if attempt.num > 1:
                        raise UnreachableError(f"{client.base_url.host} cannot be reached ({error})") from error
                    raise
    except UnreachableError:
        raise
    except httpx.HTTPStatusError as error:
        raise ServiceError(f"{client.base_url.host} answered {error.response.status_code}") from error
    except (httpx.HTTPError, StockyardError) as error:
        raise ServiceError(str(error) or type(error).__name__) from error
    raise AssertionError("the last attempt returns or raises")


def _retry_after(error: BaseException) -> bool | float:
    """Whether to try again, or the seconds that the service asked us to wait first."""
    if isinstance(error, httpx.HTTPStatusError):
        if error.response.status_code < 500 and error.response.status_code not in (408, 429):
            return False
        asked = error.response.headers.get("Retry-After", "")
        return min(float(asked), LONGEST_WAIT_SECONDS) if asked.isdigit() and int(asked) else True
    return isinstance(error, httpx.HTTPError | StockyardError) and not isinstance(error, UnreachableError)
