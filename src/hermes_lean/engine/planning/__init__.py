"""Runs the planner of `core/planning` for a conversation: for a request, and in the user's pause."""
