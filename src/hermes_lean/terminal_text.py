"""Makes text from outside safe to print, for the commands and for the plugin's own lines in Hermes' CLI."""


def printable(text: str) -> str:
    """The text on one line, with nothing that a terminal would act on."""
    return "".join(char if char.isprintable() else "?" for char in " ".join(text.split()))
