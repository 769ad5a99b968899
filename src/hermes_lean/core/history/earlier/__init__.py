"""Searching and quoting a person's earlier sessions, which the host keeps. Nothing of them is copied."""
