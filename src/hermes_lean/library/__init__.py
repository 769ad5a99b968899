"""The host for a Python program: `Lean`, and the transport that it puts under an SDK's client."""
