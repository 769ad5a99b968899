"""Where Hermes' requests and tool calls pass through the engine, and the plugin's one fail-open boundary."""

from __future__ import annotations

import json
import logging
from collections.abc import Callable
from functools import partial
from typing import Any

from ...core.conventions import HOST_SEARCH_TOOLS, SCRIPT_TOOL
from ...core.request_context import RequestContext
from ...core.window.overflow import read_overflow
from ...core.wording import Wording
from ...errors import WindowTooSmall
from ...wire import FORMATS, Format, read_tools
from ...wire.prefixed import Prefixed
from ...wire.values import Json, as_list, as_text, get
from ...wire.view import Call
from ..config import HERMES_MINIMUM
from ..endpoint import Model
from . import internals, wrapped_calls
from .registry import ProfileRegistry, session_here
from .replies import error_text, spoken, unanswered
from .scripts.tunnel import ScriptScope, ScriptTunnel
from .sessions import Profile, Session

log = logging.getLogger("hermes_lean")
NextCall = Callable[[Any], Any]

_OAUTH_PREFIX = "mcp__"
_MOST_HIDDEN_MESSAGES = 2_000


class Refitted(RuntimeError):
    """Makes Hermes send the request again. Its own overflow path gives up where no history can be dropped."""


class Middleware:
    def __init__(self, profiles: ProfileRegistry) -> None:
        self._profiles = profiles
        self._tunnel = ScriptTunnel()
        self._logged: set[str] = set()

    def on_request(self, request: Json, next_call: NextCall, **call_info: Any) -> Any:
        session, wire_format, outgoing = None, None, request
        try:
            profile = self._profiles.get()
            session = _session(profile, call_info)
            wire_format = _format(request, call_info, session)
            if wire_format:
                outgoing = _prepare(request, wire_format, profile, session, call_info)
        except WindowTooSmall as error:
            self._replay(request, wire_format, session)
            if session:
                session.note_fault(str(error))
            return spoken(f"hermes-lean: {error}", call_info["api_mode"], request)
        except Exception as error:  # noqa: BLE001 - the agent must go on
            self._report(error, session)
            outgoing = self._replay(request, wire_format, session)
            if outgoing is request and wire_format:
                next_call = partial(_explaining_overflow, next_call, error, call_info["api_mode"])
        if session:
            session.untouched = outgoing is request
        if not session or not wire_format or outgoing is request:
            return next_call(request)
        response = self._send(outgoing, next_call, session)
        try:
            _receive(response, request, wire_format, session)
        except Exception as error:  # noqa: BLE001
            self._report(error, session)
        return response

    def on_tool(self, tool_name: str, args: Json, next_call: NextCall, **call_info: Any) -> Any:
        if (from_script := self._tunnel.intercept(tool_name, args, next_call, **call_info)) is not None:
            return from_script
        session = self._profiles.get().running(_session_id(call_info), call_info.get("turn_id") or "")
        call_id = call_info.get("tool_call_id") or ""
        own = (
            Call(call_id, tool_name, json.dumps(args))
            if tool_name in Wording().own_tools
            else wrapped_calls.unpack(call_id, args)
        )
        if own:
            result = self._answer(own, session)
        elif tool_name == SCRIPT_TOOL and session and session.conversation.tools:
            conversation = session.conversation
            scope = ScriptScope(conversation.tools, conversation.read_archived, conversation.log_status)
            result = self._tunnel.run(args, next_call, scope, **call_info)
        else:
            result = next_call(args)
        if session and call_id:
            session.host.saw_output(call_id, result)
        return result

    def on_turn_start(self, session_id: str = "", user_message: object = "", **call_info: Any) -> None:
        if session_id and not internals.in_side_run():
            session = self._profiles.get().session(session_id, subagent=call_info.get("platform") == "subagent")
            session.host.typed = as_text(user_message).strip()

    def on_final_text(self, response_text: str = "", session_id: str = "", **_: Any) -> str | None:
        session = None if internals.in_side_run() else self._profiles.get().running(session_id, "")
        notices = "\n".join(f"hermes-lean: {text}" for text in session.conversation.take_notices()) if session else ""
        if notices and getattr(internals.interactive_cli(), "streaming_enabled", False):
            print(f"\n{notices}")  # the answer is on the screen already, and Hermes does not show it again
            return None
        return f"{response_text}\n\n{notices}" if notices else None

    def _send(self, outgoing: Json, next_call: NextCall, session: Session) -> Any:
        try:
            return next_call(outgoing)
        except Exception as error:
            try:
                refit = session.conversation.learn_from_error(error_text(error))
            except Exception as own_error:  # noqa: BLE001
                refit = False
                self._report(own_error, session)
            if not refit:
                raise
        # Outside the handler, so that Hermes does not find the overflow among this error's causes.
        raise Refitted("hermes-lean has learned the server's real size and will send the request again")

    def _answer(self, call: Call, session: Session | None) -> str:
        try:
            if session:
                return session.conversation.answer(call, session.context or RequestContext(HERMES_MINIMUM))
        except Exception as error:  # noqa: BLE001
            self._report(error, session)
        return unanswered()

    def _replay(self, request: Json, wire_format: Format | None, session: Session | None) -> Json:
        try:
            if wire_format and session and session.context:
                return session.conversation.replay(request, wire_format, session.context, session.host)
        except Exception as error:  # noqa: BLE001
            self._report(error, session)
        return request

    def _report(self, error: Exception, session: Session | None) -> None:
        text = (
            f"Internal error ({type(error).__name__}: {error}); the agent went on. Details are in Hermes' errors.log."
        )
        if text not in self._logged:
            self._logged.add(text)
            log.error("hermes-lean: internal error", exc_info=error)
        if session:
            session.note_fault(text)


def _explaining_overflow(next_call: NextCall, fault: Exception, api_mode: str, request: Json) -> Any:
    try:
        return next_call(request)
    except Exception as error:
        if not read_overflow(error_text(error)):
            raise
    text = f"hermes-lean: Hermes' own request does not fit the window, and trimming it failed ({fault!r})."
    return spoken(f"{text} Details are in Hermes' errors.log.", api_mode, request)


def _session_id(call_info: Json) -> str:
    return str(call_info.get("session_id") or call_info.get("task_id") or "")


def _session(profile: Profile, call_info: Json) -> Session:
    side_run = internals.in_side_run()
    if side_run:
        session = profile.side_session(_session_id(call_info), call_info.get("turn_id") or call_info["task_id"])
    else:
        session = profile.session(_session_id(call_info), subagent=call_info.get("platform") == "subagent")
        session_here.set(_session_id(call_info))
    model = Model(call_info.get("model") or "", str(call_info.get("base_url") or ""), call_info.get("provider") or "")
    session.context = profile.context(model, side_run=side_run)
    profile.sweep()
    for problem in profile.problems:
        if session.note_fault(text := f"{problem}. The default is used."):
            session.conversation.notify_user(text)
    return session


def _format(request: Json, call_info: Json, session: Session) -> Format | None:
    wire_format = FORMATS.get(call_info.get("api_mode") or "")
    if wire_format is None:
        session.note_fault(f"Requests in the {call_info.get('api_mode')} format pass untouched.")
        return None
    names = [as_text(get(get(tool, "function") or tool, "name")) for tool in as_list(request.get("tools"))]
    if names and set(names) <= set(HOST_SEARCH_TOOLS):
        session.note_fault("Requests pass untouched: Hermes' Tool Search hides every tool, ours included.")
        return None
    # With Anthropic's OAuth sign-in, Hermes names even its own tools as MCP tools.
    if all(name.startswith(_OAUTH_PREFIX) for name in names) and any(name.count("__") == 1 for name in names):
        spellings = {name: (name, name.replace("__", "_", 1), name.removeprefix(_OAUTH_PREFIX)) for name in names}
        registered = internals.toolsets_of(spelling for options in spellings.values() for spelling in options)
        plain = {
            name: next(filter(registered.__contains__, options), options[-1]) for name, options in spellings.items()
        }
        wire_format = Prefixed(wire_format, _OAUTH_PREFIX, plain)
    return wrapped_calls.Unpacking(wire_format)


def _prepare(request: Json, wire_format: Format, profile: Profile, session: Session, call_info: Json) -> Json:
    assert session.context
    conversation = session.conversation
    prepared = conversation.prepare(request, wire_format, session.context, session.host)
    session.host.forget_outputs()
    if prepared.hid_text:
        internals.forget_reads(call_info.get("task_id") or "")
    # The closing summary at the iteration limit bypasses middleware, so Hermes' own history has to fit by then.
    limit = profile.iteration_limit(subagent=call_info.get("platform") == "subagent")
    at_limit = limit - 2 <= (call_info.get("api_call_count") or 0) <= limit
    session.hand_over = not session.side_run and prepared.hidden_messages > (0 if at_limit else _MOST_HIDDEN_MESSAGES)
    return prepared.request


def _receive(response: Any, request: Json, wire_format: Format, session: Session) -> None:
    conversation = session.conversation
    own = {
        index: call
        for index, call in enumerate(conversation.receive(response).calls)
        if call.name in Wording().own_tools
    }
    known = {tool.name.removeprefix(_OAUTH_PREFIX) for tool in read_tools(request.get("tools"))} if own else set()
    for index, call in own.items():
        if call.name not in known:
            wire_format.replace_call(
                response, index, wrapped_calls.pack(call, wrapped_calls.choose(list(conversation.tools.values())))
            )
