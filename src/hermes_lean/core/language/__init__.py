"""Reading natural language: words, search, and what a message asks for."""
