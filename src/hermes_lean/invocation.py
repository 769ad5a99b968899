"""How this user starts our commands, so that a message names one that works for them.

After a git install there is only `hermes lean`; after a wheel there is `hermes-lean`, and perhaps not on PATH. Each
entry point says which it is, and every message asks here.
"""

INSIDE_HERMES = "hermes lean"

_program = "hermes-lean"


def set_program(program: str) -> None:
    """Records what the user types before a command's name."""
    global _program
    _program = program


def is_inside_hermes() -> bool:
    """Whether Hermes started this process, and so has loaded the profile."""
    return _program == INSIDE_HERMES


def command(words: str) -> str:
    """The command line for `words`, such as `hermes lean audit --json` for "audit --json"."""
    return f"{_program} {words}"
