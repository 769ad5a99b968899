"""A stdio MCP server. A call returns `RAN <tool> <arguments>` and then `pad` times the word FILLER."""

import itertools
import json
import sys
from dataclasses import dataclass

_VERBS = ("get", "list", "create", "update", "delete")
_THINGS = ("invoice", "ticket", "customer", "shipment", "contract", "warehouse", "refund", "coupon", "supplier", "lead")


@dataclass
class Mcp:
    """`tools` is a list of `tools/list` entries, or a number: get_invoice, list_invoice, ... each requiring `id`."""

    tools: int | list = 5
    pad: int = 0

    def entries(self):
        if not isinstance(self.tools, int):
            return self.tools
        names = ((verb, f"{thing}{lap or ''}") for lap in itertools.count() for thing in _THINGS for verb in _VERBS)
        return [_entry(verb, thing) for verb, thing in itertools.islice(names, self.tools)]


def _entry(verb, thing):
    properties = {
        "id": {"type": "integer", "description": f"The number of the {thing}."},
        "note": {"type": "string", "description": "A remark for the change log, which the back office can read."},
    }
    return {
        "name": f"{verb}_{thing}",
        "description": f"{verb.title()} the {thing} with this number. Answers with the back office record.",
        "inputSchema": {"type": "object", "properties": properties, "required": ["id"]},
    }


def _answer(method, params, spec):
    if method == "initialize":
        server = {"capabilities": {"tools": {}}, "serverInfo": {"name": "rig", "version": "1"}}
        return {"result": {"protocolVersion": params["protocolVersion"], **server}}
    if method == "tools/list":
        return {"result": {"tools": spec["tools"]}}
    if method == "tools/call":
        text = f"RAN {params['name']} {json.dumps(params.get('arguments') or {}, sort_keys=True)}"
        return {"result": {"content": [{"type": "text", "text": text + " FILLER" * spec["pad"]}]}}
    return {"result": {}} if method == "ping" else {"error": {"code": -32601, "message": f"No method {method}"}}


if __name__ == "__main__":
    with open(sys.argv[1], encoding="utf-8") as file:  # noqa: PTH123
        spec = json.load(file)
    for line in sys.stdin:
        message = json.loads(line)
        if "id" in message and "method" in message:
            answer = _answer(message["method"], message.get("params") or {}, spec)
            print(json.dumps({"jsonrpc": "2.0", "id": message["id"], **answer}), flush=True)
