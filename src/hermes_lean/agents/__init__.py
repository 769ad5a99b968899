"""Starts another agent in front of the proxy. What is known of each agent is a file in data/."""
