"""Serves a client that knows nothing of our tools. The library and the proxy each bring their own connections."""
