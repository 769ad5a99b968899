"""SQLite: originals, decisions and full-text search."""
