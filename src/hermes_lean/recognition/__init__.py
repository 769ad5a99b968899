"""Finds the stored conversation that a history belongs to, where its client gives no name for it."""
