"""The pauses of a Hermes session in which it is read ahead: after a turn, a resume and a switch of model."""

from __future__ import annotations

import json
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from ...backends.reading import Destination
from ...engine.read_ahead import Pause, Upcoming, begin_pause
from ...wire import FORMATS, Format
from ...wire.values import Json, as_list, try_json
from ..endpoint import Model
from . import internals
from .sessions import Profile, Session
from .ties import persons

WITHOUT_USER = ("subagent", "cron")  # platforms on which no further message comes
_WITH_OPEN_CHAT = ("cli", "tui", "desktop", "acp")  # on any other, an agent starts only once its message is there
_SENT_FIELDS = ("role", "tool_call_id")  # of a stored message, besides its content and calls


class _Chat(NamedTuple):
    """A session, with where and by whom it is held. That decides what our tools say that they reach."""

    session_id: str
    platform: str
    person: str


def after_reply(
    session: Session, request: Json, wire_format: Format, text: str, destination: Destination
) -> Pause | None:
    """The pause that follows the reply with this text to Hermes' request."""
    if not (session.context and session.context.reads_ahead):
        return None
    said = {"role": "assistant", "content": session.host.stored_reply(text)}
    request = {**request, wire_format.key: [*wire_format.history(request), said]}
    upcoming = Upcoming(session.conversation, request, wire_format, session.context, session.host, destination)
    within = partial(internals.on_behalf_of, internals.calling_agent(session.host.session_id))
    return Pause(lambda: upcoming, within, internals.is_asking_aside)


def after_resume_or_switch(profile: Profile, agent: Any, model: Model) -> None:
    """Have the agent's session read ahead for this model, if it is one that we have archived."""
    session_id = agent.session_id
    platform = agent.platform or "cli"
    if platform not in _WITH_OPEN_CHAT or not profile.has_archived(session_id):
        return

    def upcoming() -> Upcoming | None:
        history = internals.stored_history(agent)
        if agent.session_id != session_id or not _is_paused(history) or not profile.context(model).reads_ahead:
            return None
        request = internals.request_of(agent, _as_sent(internals.next_system_prompt(agent), history))
        person = internals.calling_person(session_id, platform)
        return _upcoming(profile, _Chat(session_id, platform, person), model, request, FORMATS[agent.api_mode])

    begin_pause(model.base_url, Pause(upcoming, partial(internals.on_behalf_of, agent), internals.is_asking_aside))


def after_start_of_cli(profile: Profile, cli: Any) -> None:
    """The same for a CLI that was started on an earlier session. It makes its agent only for the first message.

    Without the agent, the request is a guess. So a copy of the conversation is read, and no decision is stored.
    """
    model = profile.configured_model()
    is_default = (cli.model, cli.provider.lower()) == (model.name, model.provider)

    def upcoming() -> Upcoming | None:
        history = internals.stored_history(cli)
        if cli.agent or not _is_paused(history) or not profile.context(model).reads_ahead:
            return None
        messages = _as_sent(internals.stored_system_prompt(cli), history)
        request = {"model": model.name, "messages": messages, "tools": internals.tools_of_cli(cli)}
        person = persons.at_command_line()
        guess = _upcoming(profile, _Chat(cli.session_id, "cli", person), model, request, FORMATS["chat_completions"])
        copy = guess.conversation.side_branch()
        return guess._replace(conversation=copy) if copy.state.model == model.name else None

    if is_default and model.base_url and not cli.agent and profile.has_archived(cli.session_id):
        begin_pause(model.base_url, Pause(upcoming))


def _upcoming(profile: Profile, chat: _Chat, model: Model, request: Json, wire_format: Format) -> Upcoming:
    session = profile.session(chat.session_id)
    session.host.session_id = chat.session_id
    tools = wire_format.read(request).tools
    context = profile.tie(session, profile.context(model), chat.platform, chat.person, tools)
    destination = profile.destination(model, request, wire_format)
    return Upcoming(session.conversation, request, wire_format, context, session.host, destination)


def _is_paused(history: Sequence[Json]) -> bool:
    return bool(history) and history[-1]["role"] == "assistant" and not history[-1].get("tool_calls")


def _as_sent(system: str, history: Sequence[Json]) -> list[Json]:
    """Hermes' stored messages as it sends them. Whatever differs is only read again."""
    messages: list[Json] = [{"role": "system", "content": system.strip()}]
    for stored in history:
        content = stored.get("api_content") or stored.get("content")
        message = {name: stored[name] for name in _SENT_FIELDS if name in stored}
        message["content"] = content.strip() if isinstance(content, str) else content
        if calls := as_list(stored.get("tool_calls")):
            message["tool_calls"] = list(map(_call_as_sent, calls))
        messages.append(message)
    return messages


def _call_as_sent(call: Json) -> Json:
    arguments = json.dumps(try_json(call["function"]["arguments"]) or {}, separators=(",", ":"), sort_keys=True)
    return {"id": call["id"], "type": "function", "function": {**call["function"], "arguments": arguments}}
