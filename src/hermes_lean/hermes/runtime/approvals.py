"""Puts a change that followed our push, or that the model only showed, before Hermes' own approval gate.

The gate is called from `tool_execution` middleware. A `pre_tool_call` hook could ask for it too, but Hermes follows
only the first plugin that answers there, so our "approve" would override another plugin's "block".
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Mapping

from ...core.loading import consent, reading
from ...core.wording import Wording, paragraphs
from ...wire.values import get
from ...wire.view import Call
from .. import internals_table as table

_READ_ONLY_MARKS = ("readOnlyHint", "read_only_hint")  # the second is that of version 2 of the MCP library
_MAX_PANEL_CHARS = 300  # of a call; the CLI's panel may cut a longer one


def is_available() -> bool:
    """Whether the gate would get the user's word. Under `--yolo`, and so with `hermes -z`, it lets everything pass."""
    is_bypassed = table.APPROVALS_BYPASSED.find()
    return bool(table.APPROVAL_GATE.find() and is_bypassed and not is_bypassed())


def refusal(call: Call, erased: Mapping[str, int], wording: Wording, show: Callable[[str], None]) -> str:
    """Ask the user about this call. Gives the result to put in its place, or nothing if it may run.

    One that has `erased` lines says so first, and an earlier "always" does not cover it.
    """
    if not is_available():
        return not_run(wording)
    shown = consent.shown(call)
    if len(shown) > _MAX_PANEL_CHARS:
        show(shown)
    rule, scope = _this_call(call, wording) if erased else _rule(call, wording)
    question = wording.say("consent.gate", call=shown, scope=scope)
    question = f"{consent.losses(erased, wording)} {question}".lstrip()
    answer = table.APPROVAL_GATE.require()(call.name, question, rule_key=f"hermes-lean:{rule}")
    if answer.get("approved") is True:
        return ""
    hint = wording.aside(wording.say("consent.answer")) if call.id else ""  # a script's call has no id
    return paragraphs(not_run(wording, answer.get("message") or ""), hint)


def not_run(wording: Wording, reason: str = "") -> str:
    """The result of a call that has not had its yes."""
    return json.dumps({"error": reason or wording.say("consent.not_run")}, ensure_ascii=False)


def is_read_only_mcp_tool(name: str) -> bool:
    """Whether an MCP server marks this tool as read-only. Hermes leaves annotations out of its requests."""
    servers = table.MCP_SERVERS.if_loaded()
    name_of = table.MCP_TOOL_NAME.if_loaded()
    marks = [
        any(get(get(tool, "annotations"), mark) is True for mark in _READ_ONLY_MARKS)
        for server in list((servers or {}).values())
        for tool in table.MCP_SERVER_TOOLS.of(server) or ()
        if name_of and name_of(server.name, tool.name) == name
    ]
    return bool(marks) and all(marks)


def _rule(call: Call, wording: Wording) -> tuple[str, str]:
    """The key under which Hermes remembers "session" and "always", and the words for what that allows.

    That is one tool, or for the shell one program. A command line that does more is allowed only as it stands.
    """
    if not reading.is_shell(call.name):
        return call.name, wording.say("consent.every_call", name=call.name)
    commands = reading.simple_commands(call)
    if len(commands) == 1:
        program = commands[0].split()[0]
        if program.isalnum():
            return f"{call.name}:{program}", wording.say("consent.every_call", name=program)
    return _this_call(call, wording)


def _this_call(call: Call, wording: Wording) -> tuple[str, str]:
    digest = hashlib.sha256(consent.shown(call).encode()).hexdigest()[:16]
    return f"{call.name}#{digest}", wording.say("consent.this_call")
