"""The text that is carried over a compaction: one module for each thing that stays in view."""
