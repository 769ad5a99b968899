"""The Hermes Agent host: the only code that imports Hermes."""
