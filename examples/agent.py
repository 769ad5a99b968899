"""An agent on the openai SDK. Set OPENAI_BASE_URL and OPENAI_API_KEY, then: python agent.py MODEL"""

import json
import sys
from pathlib import Path

from openai import OpenAI

from hermes_lean import Lean

FUNCTIONS = {
    "list_files": lambda path: "\n".join(sorted(entry.name for entry in Path(path).iterdir())),
    "read_file": lambda path: Path(path).read_text(errors="replace"),
}
PATH = {"type": "object", "properties": {"path": {"type": "string"}}, "required": ["path"]}
TOOLS = [{"type": "function", "function": {"name": name, "parameters": PATH}} for name in FUNCTIONS]

client = OpenAI()
lean = Lean(str(client.base_url), api_key=client.api_key, archive="agent.db")
messages = []
for line in sys.stdin:
    messages.append({"role": "user", "content": line})
    while messages[-1]["role"] != "assistant":
        request = {"model": sys.argv[1], "messages": messages, "tools": TOOLS}
        messages.append(reply := lean.complete(client.chat.completions.create, request)["choices"][0]["message"])
        for call in reply.get("tool_calls") or []:
            try:
                result = FUNCTIONS[call["function"]["name"]](**json.loads(call["function"]["arguments"]))
            except (OSError, LookupError, TypeError, ValueError) as error:
                result = f"Error: {error}"
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
    print(reply["content"])
