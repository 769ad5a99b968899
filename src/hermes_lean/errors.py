"""The errors that are meant for the user."""


class LeanError(Exception):
    """A problem whose message names the cause and, where there is one, the remedy."""


class SettingsError(LeanError):
    """A setting has a name or a value that is not allowed."""


class WindowTooSmall(LeanError):
    """The request cannot be made to fit the model's window."""


class ArchiveError(LeanError):
    """The archive cannot be read or written."""
