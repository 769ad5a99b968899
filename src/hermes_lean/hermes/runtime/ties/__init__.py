"""What a session gets from others: those of the same person, or the parent of a subagent."""
