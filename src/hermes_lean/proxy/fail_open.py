"""The proxy's one fail-open boundary: an internal error is logged once, shows in /health, and the request goes on."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import TypeVar

import httpx

from ..engine.error_log import ErrorLog
from ..errors import WindowTooSmall
from .errors import HttpError

Outcome = TypeVar("Outcome")


async def attempt(
    wanted: Callable[[], Awaitable[Outcome]], instead: Callable[[], Awaitable[Outcome]], errors: ErrorLog
) -> Outcome:
    """What `wanted` gives, or after an internal error what `instead` gives. An error for the client is raised."""
    try:
        return await wanted()
    except WindowTooSmall as error:
        raise HttpError(400, str(error), "context_length_exceeded") from None
    except (HttpError, httpx.HTTPError):
        raise
    except Exception as error:  # noqa: BLE001 - the client must get its answer
        errors.report(error)
    return await instead()
