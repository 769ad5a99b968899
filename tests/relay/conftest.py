"""The relay is tested through the proxy."""

from proxy.conftest import handmade, make_agent, start

__all__ = ["handmade", "make_agent", "start"]
