"""What a host knows about the model and the user's wishes, for one request."""

from __future__ import annotations

from dataclasses import dataclass

from .settings import Settings
from .wording import Wording

_ROOM_TO_WORK = 24_576


@dataclass(frozen=True)
class RequestContext:
    window: int
    window_source: str = "the host"
    window_advice: str = ""  # how to make this server's window larger
    model: str = ""
    local: bool = True
    truncates_silently: bool = False
    settings: Settings = Settings()
    threshold: float | None = None
    protect_first: int = 0
    protect_last: int = 0
    floor: tuple[str, ...] = ()  # toolsets that this kind of run needs, beside the user's floor
    scripts: bool = False  # whether `execute_code` reaches every tool
    stock_defers: bool = False  # whether the host alone would also have hidden large MCP servers
    wording: Wording = Wording()

    def threshold_for(self, window: int) -> float:
        """Unless the user chose: half of a large window, since every token is paid for again with each request."""
        return self.threshold or min(max(_ROOM_TO_WORK / window, 0.5), 0.75)
