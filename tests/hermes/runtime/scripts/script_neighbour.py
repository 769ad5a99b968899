"""Another plugin in the same Hermes: it has tools, and a hook that records calls and blocks some."""

import json
import os
import random
import threading
from pathlib import Path

_both_chats = threading.Barrier(2, timeout=60)


def _rows(args, **_):
    noise = random.Random(0)  # so that the result does not compress
    return json.dumps([{"id": n, "text": noise.randbytes(100).hex()} for n in range(args["count"])])


def _meet(args, **_):
    Path(os.environ["HERMES_HOME"], "met").touch()
    _both_chats.wait()
    return "{}"


def _hook(tool_name, args, session_id="", **_):
    home = Path(os.environ["HERMES_HOME"])
    with (home / "hook.jsonl").open("a") as log:
        print(json.dumps([tool_name, args, session_id]), file=log)
    if args.get("id") == 13 or (tool_name == "read_file" and (home / "no-reads").exists()):
        return {"action": "block", "message": "Blocked by policy."}
    return None


def register(ctx):
    parameters = {"type": "object", "properties": {"count": {"type": "integer"}}}
    for name, handler in (("list_rows", _rows), ("meet", _meet)):
        schema = {"name": name, "description": name, "parameters": parameters}
        ctx.register_tool(name=name, toolset="neighbour", schema=schema, handler=handler)
    ctx.register_hook("pre_tool_call", _hook)
