"""The server's side of the tab in Hermes' dashboard. The browser's side is `dashboard/` in the repository."""
