"""Plays recorded sessions through the engine, and through a model of stock Hermes, with no server."""
