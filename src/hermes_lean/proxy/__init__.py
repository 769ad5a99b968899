"""The HTTP host: the library, between any agent and its model server."""
