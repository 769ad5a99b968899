"""Runs a model's Python script that calls tools, so that only what it prints enters the window."""

from .result import Limits, ScriptResult
from .rpc import ToolCall
from .runner import run_script
from .sandbox import SandboxScript

__all__ = ["Limits", "SandboxScript", "ScriptResult", "ToolCall", "run_script"]
