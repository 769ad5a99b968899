"""Extends Hermes' own `hermes_tools`, inside a script that `execute_code` runs.

Hermes lets a script call seven tools. Every other call travels as the argument of one of them, the tunnel tool,
and the plugin takes it from there. Replies are compressed, and come in pages where the transport limits their size.
"""

from __future__ import annotations

import base64
import json
import os
import sys
import time
import zlib
from typing import Any

ENVELOPE = "hermes_lean"  # the argument of the tunnel tool that holds our request
# Hermes 0.22 turns a call away while a hook is busy with another chat's. Our request in it has not been seen yet.
HOOK_BUSY = "callback timed out or is still running"
PAUSES_SECONDS = (0, 0.02, 0.1, 0.5)  # before each try, while a hook is busy


def install(tunnel_tool: str, marker: str, first_page: dict[str, Any], new_error: type[Exception]) -> None:
    """Replace `hermes_tools` with a module that has Hermes' functions and ours.

    `first_page` begins the source of our functions. The attribute `marker` shows later imports that this was done.
    """
    current = sys.modules["hermes_tools"]
    # A module of our own, so that a tool named `time` or `json` does not replace what Hermes' functions use.
    stock = vars(current).get("_stock", current)
    module = type(sys)("hermes_tools") if current is stock else current
    error = vars(module).get("ToolError", new_error)  # one class for all the cells of a kernel

    def exchange(request: dict[str, Any]) -> Any:
        """Send a request through the tunnel tool, and return one page of the reply."""
        for pause in PAUSES_SECONDS:
            time.sleep(pause)
            page = stock._call(tunnel_tool, {ENVELOPE: request})
            if not (isinstance(page, dict) and HOOK_BUSY in str(page.get("error"))):
                break
        return page

    def receive(page: Any) -> Any:
        """Fetch the pages that follow `page`, and return the result that they hold together."""
        data = ""
        while True:
            if not isinstance(page, dict):
                raise error(page)
            if "data" not in page:  # Hermes' own refusal, such as its call limit
                raise error(page.get("error", page))
            data += page["data"]
            if not page.get("next"):
                break
            page = exchange({"page": page["next"]})
        reply = json.loads(zlib.decompress(base64.b64decode(data)))
        if "error" in reply:
            raise error(reply["error"])
        return reply["result"]

    def send(request: dict[str, Any]) -> Any:
        return receive(exchange({**request, "paged": "HERMES_RPC_DIR" in os.environ}))

    stubs: dict[str, Any] = {"__name__": "hermes_tools", "ToolError": error, "_send": send}
    exec(compile(receive(first_page), "hermes_tools.py", "exec"), stubs)
    exported = {name: stubs[name] for name in stubs["__all__"]}
    vars(module).clear()
    vars(module).update({**vars(stock), **exported, "_stock": stock, marker: True})
    sys.modules["hermes_tools"] = module
