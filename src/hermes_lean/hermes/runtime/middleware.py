"""Where Hermes' requests and tool calls pass through the engine, and the plugin's one fail-open boundary."""

from __future__ import annotations

import json
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

from ...core.conventions import HOST_SEARCH_TOOLS, SCRIPT_TOOL
from ...core.request_context import RequestContext
from ...core.window.overflow import read_overflow
from ...core.wording import Wording
from ...engine.conversation import MAX_HIDDEN_MESSAGES, Prepared
from ...engine.error_log import ErrorLog
from ...engine.read_ahead import RealRequest
from ...errors import LeanError, WindowTooSmall
from ...wire import FORMATS, Format, read_tools
from ...wire.prefixed import Prefixed
from ...wire.values import Json, as_list, as_text, get
from ...wire.view import Call, Reply
from ..config import HERMES_MINIMUM
from ..endpoint import Model
from ..locate import find_home
from . import approvals, internals, notices, pauses, wrapped_calls
from .cache_warmer import WARMING_TASK, CacheWarmer
from .files.file_reader import READ_TOOL
from .registry import ProfileRegistry, session_here
from .replies import error_text, synthetic_response, unanswered
from .scripts.run import ScriptScope
from .scripts.tunnel import NextCall, ScriptTunnel
from .sessions import Profile, Session

_OAUTH_PREFIX = "mcp__"  # with Anthropic's OAuth sign-in, Hermes names even its own tools as MCP tools
_CLOSING_REQUESTS = 2  # this near the iteration limit, Hermes' own history must already fit the window


class Refitted(RuntimeError):
    """Makes Hermes send the request again. Its own overflow path gives up where no history can be dropped."""


class Middleware:
    """Hermes calls `on_turn_start`, then `on_request` and `on_tool` in turns, and last `on_final_text`."""

    def __init__(self, profiles: ProfileRegistry) -> None:
        self._profiles = profiles
        self._tunnel = ScriptTunnel()
        self._errors = ErrorLog()
        self._warmer = CacheWarmer()
        # By session and turn: those with a call that needs a yes. A busy profile may close one before that call runs.
        self._asking: dict[tuple[str, str], Session] = {}

    def on_request(self, request: Json, next_call: NextCall, **call_info: Any) -> Any:
        """Send the lean request in place of Hermes' own, and give the response with the calls for Hermes to run."""
        with closing(RealRequest(_model(call_info).base_url)) as real:
            return self._exchange(request, next_call, call_info, real)

    def _exchange(self, request: Json, next_call: NextCall, call_info: Json, real: RealRequest) -> Any:
        session = None
        turn = _session_id(call_info), _turn_id(call_info)
        self._asking.pop(turn, None)
        next_call = self._warmer.told_of(next_call, request, call_info)
        request = notices.without_notices(request)
        try:
            session = _session(self._profiles.get(), call_info)
            session.untouched = True
            wire_format = _format(request, call_info, session)
            prepared = self._prepare(request, wire_format, session, call_info) if wire_format else None
        except WindowTooSmall as error:
            assert session
            session.untouched = False
            session.note_fault(str(error))
            return synthetic_response(f"hermes-lean: {error}", call_info["api_mode"], request)
        except Exception as error:  # noqa: BLE001 - the agent must go on
            self._report(session, error)
            return next_call(request)
        if not wire_format or not prepared:
            return next_call(request)
        if prepared.fault:
            return _send_untrimmed(request, next_call, prepared.fault, call_info["api_mode"])
        session.untouched = False
        if prepared.granted:
            response = synthetic_response("", call_info["api_mode"], request)
        else:
            response = self._send(prepared.request, next_call, session)
        self._asking[turn] = session
        try:
            conversation = session.conversation
            reply = _receive(response, request, wire_format, session)
            if conversation.question and conversation.model_spoke and call_info.get("platform") == "cli":
                self._show_apart(conversation.question)  # the CLI does not show a streamed answer again
            if not any(map(conversation.needs_yes, reply.calls)):
                self._asking.pop(turn, None)
            real.note_usage(prepared.request, reply.usage)
            real.is_aside = session.side_run
            if not (reply.calls or call_info.get("platform") in pauses.WITHOUT_USER):
                destination = self._profiles.get().destination(_model(call_info), request, wire_format)
                real.pause = pauses.after_reply(session, request, wire_format, reply.text, destination)
        except Exception as error:  # noqa: BLE001
            self._report(session, error)
        return response

    def on_tool(self, tool_name: str, args: Json, next_call: NextCall, **call_info: Any) -> Any:
        """Answer a call of one of our own tools, open the tunnel for a script, and let every other call run."""
        from_script = self._tunnel.intercept(tool_name, args, next_call, **call_info)
        if from_script is not None:
            return from_script
        turn = _session_id(call_info), _turn_id(call_info)
        session = self._asking.get(turn) or self._profiles.get().running(*turn)
        call_id = call_info.get("tool_call_id") or ""
        task_id = call_info.get("task_id") or ""
        if session:
            session.host.file_reader.note_call(call_id, task_id)
        if tool_name in Wording().own_tools:
            result = self._answer(Call(call_id, tool_name, json.dumps(args)), session)
        elif wrapped := wrapped_calls.unwrap(call_id, args):
            result = self._answer(wrapped, session)
        elif session and (refusal := self._refusal(call_id, tool_name, args, task_id, session)):
            result = refusal
        elif tool_name == SCRIPT_TOOL and session and session.conversation.tools:
            conversation = session.conversation
            scope = ScriptScope(conversation.tools, conversation.read_archived, conversation.log_status)
            with session.host.shell_watch.watching(tool_name, call_id, task_id):
                result = self._tunnel.run(args, next_call, scope, **call_info)
        elif session and call_id:
            with session.host.shell_watch.watching(tool_name, call_id, task_id):
                result = session.host.repeated_reads.marked(tool_name, args, next_call(args))
        else:
            result = next_call(args)
        if session and call_id:
            session.host.saw_output(call_id, result)
        return result

    def on_turn_start(self, session_id: str = "", user_message: object = "", **call_info: Any) -> None:
        """Note the user's message before Hermes and other plugins add to it."""
        if session_id and not internals.in_side_run():
            session = self._profiles.get().turn_session(
                session_id, _turn_id(call_info), call_info.get("platform") or ""
            )
            session.host.typed = as_text(user_message).strip()
            session.host.repeated_reads.start_turn()

    def on_subagent(self, parent_session_id: str = "", child_session_id: str = "", **call_info: Any) -> None:
        """Note for a new subagent what the user has said to its parent."""
        if parent_session_id and child_session_id:
            self._profiles.get().brief(child_session_id, parent_session_id, call_info.get("parent_turn_id") or "")

    def on_final_text(self, response_text: str = "", session_id: str = "", platform: str = "", **_: Any) -> str | None:
        """Show the turn's notices, if need be below its answer. None leaves the answer as it is."""
        session = None if internals.in_side_run() else self._profiles.get().running(session_id, "")
        if not session:
            return None
        lines = notices.written(session.conversation.take_notices())
        if not lines or self._show_apart(lines):
            return None
        if platform == "subagent":  # whose answer goes to a model
            internals.print_status(lines)
            return None
        return f"{response_text}\n\n{lines}"

    def on_auxiliary_call(self, aux_task: str = "", model: str = "", **call_info: Any) -> None:
        """Hear of a request that Hermes sent beside the conversation."""
        if aux_task == WARMING_TASK and not call_info.get("error"):
            self._warmer.renewed[model] = call_info["started_at"]

    def on_session_delete(self, profile: str | None = None, **_: Any) -> None:
        """Delete the session's archive now, and not only with the next request. state.db says what is gone."""
        self._profiles.get().remove_unwanted()
        with suppress(LeanError):  # a home outside Hermes' folder of profiles has no name that leads to it
            self._profiles.get(find_home(profile)).remove_unwanted()

    def _show_apart(self, text: str) -> bool:
        """Show a text by itself. False where the only way is with the answer."""
        if _shows_stream():
            print(f"\n{text}")
            return True
        return notices.post(self._profiles.plugin_context, text)

    def _prepare(self, request: Json, wire_format: Format, session: Session, call_info: Json) -> Prepared:
        assert session.context
        session.context = replace(session.context, cache_renewed=self._warmer.renewed.get(session.context.model, 0))
        report = partial(self._report, session)
        view = wire_format.read(request, session.memo)
        session.recognise(view)
        platform = call_info.get("platform") or ""
        profile = self._profiles.get()
        if session.side_run:
            person = profile.person_behind(session)
        else:
            person = internals.calling_person(session.host.session_id, platform)
        session.context = profile.tie(session, session.context, platform, person, view.tools)
        may_read = any(tool.name == READ_TOOL for tool in view.tools)
        session.host.file_reader.note_request(call_info.get("task_id") or "", may_read=may_read)
        prepared = session.conversation.prepare_or_replay(
            request, wire_format, session.context, session.host, report, view
        )
        session.host.forget_outputs()
        session.host.unread_files.note_request()
        if prepared.hid_text:
            internals.forget_reads(call_info.get("task_id") or "")
            session.host.repeated_reads.note_hidden_text()
        # The closing summary at the iteration limit bypasses middleware.
        limit = internals.iteration_limit(_session_id(call_info))
        at_limit = limit is not None and limit - _CLOSING_REQUESTS <= (call_info.get("api_call_count") or 0) <= limit
        allowed_hidden = 0 if at_limit else MAX_HIDDEN_MESSAGES
        session.should_compact_history = not session.side_run and prepared.hidden_messages > allowed_hidden
        return prepared

    def _send(self, outgoing: Json, next_call: NextCall, session: Session) -> Any:
        try:
            return next_call(outgoing)
        except Exception as error:
            if not self._learn(error, session):
                raise
        # Outside the handler, so that Hermes does not find the overflow among this error's causes.
        raise Refitted("hermes-lean has learned the server's real size and will send the request again")

    def _learn(self, server_error: Exception, session: Session) -> bool:
        try:
            return session.conversation.learn_from_error(error_text(server_error))
        except Exception as error:  # noqa: BLE001
            self._report(session, error)
            return False

    def _refusal(self, call_id: str, tool_name: str, args: Json, task_id: str, session: Session) -> str:
        """The result of a call that may not run; empty for one that may. This alone does not fail open."""
        try:
            unread = session.host.unread_files.refusal(tool_name, args, task_id, session.context)
        except Exception as error:  # noqa: BLE001
            self._report(session, error)
            unread = ""
        try:
            call = Call(call_id, tool_name, json.dumps(args, default=str))
            if not session.conversation.needs_yes(call):
                return ""
            host = session.host
            return unread or approvals.refusal(call, host.erased_lines(call), Wording(), host.show_status)
        except Exception as error:  # noqa: BLE001 - Hermes would skip this middleware and run the tool
            self._report(session, error)
            return approvals.not_run(Wording())

    def _answer(self, call: Call, session: Session | None) -> str:
        try:
            if session:
                return session.conversation.answer(call, session.context or RequestContext(HERMES_MINIMUM))
        except Exception as error:  # noqa: BLE001
            self._report(session, error)
        return unanswered()

    def _report(self, session: Session | None, error: Exception) -> None:
        self._errors.report(error)
        if session:
            what = f"{type(error).__name__}: {error}"
            session.note_fault(f"Internal error ({what}); the agent went on. Details are in Hermes' errors.log.")


def _send_untrimmed(request: Json, next_call: NextCall, fault: Exception, api_mode: str) -> Any:
    """Send Hermes' own request. Where that overflows, tell the user that our fault is the cause."""
    try:
        return next_call(request)
    except Exception as error:
        if not read_overflow(error_text(error)):
            raise
    text = f"hermes-lean: Hermes' own request does not fit the window, and trimming it failed ({fault!r})."
    return synthetic_response(f"{text} Details are in Hermes' errors.log.", api_mode, request)


def _shows_stream() -> bool:
    """Whether the model's words are on the screen already, so that Hermes does not show what we add to them."""
    return bool(getattr(internals.interactive_cli(), "streaming_enabled", False))


def _session_id(call_info: Json) -> str:
    return str(call_info.get("session_id") or call_info.get("task_id") or "")


def _turn_id(call_info: Json) -> str:
    return str(call_info.get("turn_id") or call_info.get("task_id") or "")


def _model(call_info: Json) -> Model:
    return Model(call_info.get("model") or "", str(call_info.get("base_url") or ""), call_info.get("provider") or "")


def _session(profile: Profile, call_info: Json) -> Session:
    """The session that a request belongs to, set up for that request's model."""
    session_id = _session_id(call_info)
    side_run = internals.in_side_run()
    session = profile.turn_session(session_id, _turn_id(call_info), call_info.get("platform") or "", side_run=side_run)
    if not side_run:
        session_here.set(session_id)
    session.host.session_id = session_id
    session.host.task_id = call_info.get("task_id") or ""
    session.context = profile.context(_model(call_info), side_run=side_run)
    if session.context.local and session.context.settings.read_ahead == "auto" and internals.requests_are_transformed():
        session.note_fault("Nothing is read ahead, since that would bypass another plugin's middleware.")
    profile.sweep()
    for problem in profile.problems:
        text = f"{problem}. The default is used."
        if session.note_fault(text):
            session.conversation.notify_user(text)
    return session


def _format(request: Json, call_info: Json, session: Session) -> Format | None:
    """The format to read a request in; None for one that has to pass untouched."""
    wire_format = FORMATS.get(call_info.get("api_mode") or "")
    if wire_format is None:
        session.note_fault(f"Requests in the {call_info.get('api_mode')} format pass untouched.")
        return None
    names = [as_text(get(get(tool, "function") or tool, "name")) for tool in as_list(request.get("tools"))]
    if names and set(names) <= set(HOST_SEARCH_TOOLS):
        session.note_fault("Requests pass untouched: Hermes' Tool Search hides every tool, ours included.")
        return None
    if all(name.startswith(_OAUTH_PREFIX) for name in names) and any(name.count("__") == 1 for name in names):
        wire_format = Prefixed(wire_format, _OAUTH_PREFIX, _registered_names(names))
    return wrapped_calls.Unwrapping(wire_format)


def _registered_names(wire_names: list[str]) -> dict[str, str]:
    """The name under which Hermes knows each tool that it sends with the OAuth prefix."""
    spellings = {name: (name, name.replace("__", "_", 1), name.removeprefix(_OAUTH_PREFIX)) for name in wire_names}
    registered = internals.toolsets_of(chain.from_iterable(spellings.values()))
    return {name: next(filter(registered.__contains__, options), options[-1]) for name, options in spellings.items()}


def _receive(response: Any, request: Json, wire_format: Format, session: Session) -> Reply:
    """Pass the response to the conversation, and wrap those calls of our own tools that Hermes would reject.

    In the reply that it gives, those calls are not wrapped.
    """
    conversation = session.conversation
    reply = conversation.receive(response)
    session.note_reply(reply)
    for place, call in enumerate(reply.calls):
        if call.name not in Wording().own_tools:
            continue
        known_to_hermes = {tool.name.removeprefix(_OAUTH_PREFIX) for tool in read_tools(request.get("tools"))}
        if call.name not in known_to_hermes or session.side_run:  # a review may call only memory and skill tools
            wrapper_tool = wrapped_calls.choose_wrapper(list(conversation.tools.values()))
            wire_format.replace_call(response, place, wrapped_calls.wrap(call, wrapper_tool))
    return reply
