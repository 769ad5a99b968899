"""Moved."""

from .results.outcome import tool_error as tool_error
