"""Code that runs in a script's own interpreter, which may be as old as Python 3.8 and lacks this package."""

from pathlib import Path


def source(name: str) -> str:
    """The source text of a module of this folder."""
    return Path(__file__).with_name(f"{name}.py").read_text("utf-8")
