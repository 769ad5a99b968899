"""What a host knows about the model and the user's wishes, for one request."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, tzinfo

from ..wire.values import Json
from .settings import Settings
from .wording import Wording

_ROOM_TO_WORK_TOKENS = 24_576  # a smaller window is filled further before it is compacted
_MIN_LOCAL_THRESHOLD = 0.5  # of a large window; a local server's cache is free, and reading again is slow
_MIN_HOSTED_THRESHOLD = 0.375  # a provider charges for every token again with each request
_MAX_THRESHOLD = 5 / 6  # of a small one; the rest is for the answer


@dataclass(frozen=True)
class RequestContext:
    """Everything besides the request itself that planning depends on."""

    window: int
    window_source: str = "the host"
    window_advice: str = ""  # how to make this server's window larger
    window_stated: bool = False  # by the user or the server, so that no guess of ours replaces it
    model: str = ""
    local: bool = True
    runs_on: str = ""  # the kind of server, if it is known to run the model itself and to stop when told
    shares_pool: bool = False  # requests that run together can overfill the server's one cache
    truncates_silently: bool = False
    cuts_middle: bool = False  # the server is OpenRouter, which would cut the middle out of a long request
    takes_tools: bool = True  # false where the server says that the model's template has no place for them
    parallel_calls: bool = True  # whether both the template and the client take several calls in one reply
    count_tokens: Callable[[Json], int | None] | None = None  # asks the server for a request's exact size
    cache_seconds: int | None = None  # how long the server keeps this request's prefix, if that is known
    cache_renewed: float = 0.0  # when the host last had the server keep that prefix for another while
    clock: Callable[[], float] = time.time  # a replay has the times of its recording
    timezone: tzinfo | None = None  # the user's; None for this machine's
    owner: str = ""  # a digest of the client's credentials; empty where the archive has one user
    settings: Settings = Settings()
    threshold: float | None = None  # the share of the window at which the user wants a compaction
    protect_first: int = 0  # messages that the user wants kept at the start
    protect_last: int = 0  # and at the end
    floor: tuple[str, ...] = ()  # toolsets that this kind of run needs, beside the user's floor
    scripts: bool = False  # whether `execute_code` reaches every tool
    stock_defers: bool = False  # whether the host alone would also have hidden large MCP servers
    opaque_tools: frozenset[str] = frozenset()  # the names of the request's tools that are not ours to choose from
    wording: Wording = Wording()

    @property
    def assists(self) -> bool:
        """Whether the model gets the help that small ones need. One that is never shown a tool cannot be helped."""
        return self.takes_tools and (self.settings.assist == "on" or (self.settings.assist == "auto" and self.local))

    @property
    def reads_ahead(self) -> bool:
        """Whether the server reads the next request in the user's pause. Unasked, only where that costs nothing."""
        wish = self.settings.read_ahead
        return wish == "on" or (wish == "auto" and self.local and bool(self.runs_on))

    def day_of(self, seconds: float) -> date:
        """The user's date at that time."""
        return datetime.fromtimestamp(seconds, self.timezone).date()

    def threshold_for(self, window: int) -> float:
        """The share of the window at which the history is compacted."""
        least = _MIN_LOCAL_THRESHOLD if self.local else _MIN_HOSTED_THRESHOLD
        return self.threshold or min(max(_ROOM_TO_WORK_TOKENS / window, least), _MAX_THRESHOLD)
