"""The system prompt: the host's guidance and its index of skills."""
