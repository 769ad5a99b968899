"""Code that runs in a script's own interpreter, which may be as old as Python 3.8 and lacks this package."""

from pathlib import Path

# Source text, since the class has to be made in the script's interpreter. Each way of sending a call is handed it.
TOOL_ERROR = 'class ToolError(RuntimeError):\n    """The call was refused, or the tool failed."""\n'


def source(name: str) -> str:
    """The source text of a module of this folder."""
    return Path(__file__).with_name(f"{name}.py").read_text("utf-8")
