"""The HTTP host: a relay between any agent and its model server."""
