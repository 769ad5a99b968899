"""The proxy's one fail-open boundary: an internal error is logged once, shows in /health, and the request goes on."""

from __future__ import annotations

import logging
import traceback
from collections.abc import Awaitable, Callable
from typing import TypeVar

import httpx

from ..errors import WindowTooSmall
from .errors import HttpError

log = logging.getLogger("hermes_lean")
Outcome = TypeVar("Outcome")


class Boundary:
    def __init__(self) -> None:
        self.errors = 0
        self._logged: set[tuple[str, int | None]] = set()

    async def attempt(
        self, wanted: Callable[[], Awaitable[Outcome]], instead: Callable[[], Awaitable[Outcome]]
    ) -> Outcome:
        try:
            return await wanted()
        except WindowTooSmall as error:
            raise HttpError(400, str(error), "context_length_exceeded") from None
        except (HttpError, httpx.HTTPError):
            raise
        except Exception as error:
            self.errors += 1
            frame = traceback.extract_tb(error.__traceback__)[-1]
            if (frame.filename, frame.lineno) not in self._logged:
                self._logged.add((frame.filename, frame.lineno))
                log.exception("hermes-lean: internal error; the request went on")
        return await instead()
