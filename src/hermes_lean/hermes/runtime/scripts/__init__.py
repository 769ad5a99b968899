"""Lets a script in Hermes' `execute_code` call every tool of its session."""
