"""Small requests and long memory for agents, on any context window."""

__version__ = "0.1.0"
