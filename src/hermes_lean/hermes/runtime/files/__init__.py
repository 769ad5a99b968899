"""The files of a Hermes conversation: reading them as the model would, and knowing which it has seen or changed."""
