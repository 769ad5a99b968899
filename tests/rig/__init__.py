"""The end-to-end rig: a scripted model server, and real Hermes in a scratch home.

def test_a_hidden_tool_runs(model, make_home):
    call = Call("terminal", {"command": "echo 42"})
    model.play(call, Say("Done."))
    make_home(model).chat(["hello"])
    assert "42" in model.result(call)
    assert "terminal" not in model.requests[0].tool_names
"""

from .home import HERMES_PYTHON, IS_FORK, RELEASE, Chat, Home, Python, Turn
from .mcp_server import Mcp
from .model import Model
from .request import Message, Request
from .steps import Call, Fail, Parallel, Say

__all__ = [
    "HERMES_PYTHON",
    "IS_FORK",
    "RELEASE",
    "Call",
    "Chat",
    "Fail",
    "Home",
    "Mcp",
    "Message",
    "Model",
    "Parallel",
    "Python",
    "Request",
    "Say",
    "Turn",
]
