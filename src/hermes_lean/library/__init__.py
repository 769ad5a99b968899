"""The engine for clients that name no conversation and know nothing of our tools. The proxy is built on it."""
