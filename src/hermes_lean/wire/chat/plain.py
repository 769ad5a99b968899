"""A message or a tool of any format as plain chat completions, for a reader that knows no other.

Only text and calls are kept, so no request to a model is made from these.
"""

from __future__ import annotations

from ..values import Json
from ..view import Role, Tool, WireMessage


def chat_message(wire: WireMessage, other_role: str = "user") -> Json:
    """`other_role` is for a message that is neither the user's, the assistant's nor a result."""
    if wire.role is Role.RESULT:
        return {"role": "tool", "tool_call_id": wire.call_id, "content": wire.text}
    message: Json = {"role": other_role if wire.role is Role.OTHER else str(wire.role), "content": wire.text}
    if wire.calls:
        message["tool_calls"] = [
            {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}
            for call in wire.calls
        ]
    return message


def chat_tool(tool: Tool) -> Json:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
    return {"type": "function", "function": function}
