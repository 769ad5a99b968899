"""A conversation request by request, for `show`: `model.py` says what that is, and `reader.py` works it out."""
