"""One request, from the host's version of it to the edits that make it lean."""
