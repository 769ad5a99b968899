"""Token counts and savings, for people to read. Nothing here is on the path of a request."""
