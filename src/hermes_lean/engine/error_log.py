"""Where every host reports an internal error before it lets the agent go on."""

from __future__ import annotations

import logging
import traceback

log = logging.getLogger("hermes_lean")


class ErrorLog:
    """Counts internal errors, and logs each place that raises one only once: it would recur with every request."""

    def __init__(self) -> None:
        self.count = 0
        self._logged: set[tuple[str, int | None]] = set()

    def report(self, error: Exception) -> None:
        self.count += 1
        frame = traceback.extract_tb(error.__traceback__)[-1]
        place = (frame.filename, frame.lineno)
        if place not in self._logged:
            self._logged.add(place)
            log.error("hermes-lean: internal error; the request went on", exc_info=error)
