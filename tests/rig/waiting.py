"""Waiting for another thread or process, for as long as a busy machine may need."""

import time


def wait_for(look, what):
    """The first true value of `look()`."""
    deadline = time.monotonic() + 120
    while not (seen := look()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.02)
    return seen
