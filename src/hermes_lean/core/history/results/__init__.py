"""Reads a tool call and its result: what it was for, how it ended, and how to show it in less room."""
