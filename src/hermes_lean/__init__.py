"""Small requests and long memory for agents, on any context window."""

from importlib import import_module

__version__ = "0.2.0"
__all__ = ["Lean", "LeanError", "Turn", "audit", "run_script", "search_tools"]

TYPE_CHECKING = False  # `typing` is slow to import, and every start of Hermes comes through here
if TYPE_CHECKING:
    from .errors import LeanError
    from .library.api import Lean, Turn, audit, run_script, search_tools
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(".library.api", __name__), name)
