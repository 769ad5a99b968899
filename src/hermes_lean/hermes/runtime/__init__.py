"""The plugin: what runs inside a Hermes process."""
