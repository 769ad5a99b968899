"""One conversation with its storage and helper models. The plugin, the library and the proxy all drive it."""
