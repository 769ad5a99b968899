"""One module per request format: read a view, apply edits."""
