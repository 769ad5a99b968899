"""One request of a client, from its arrival to its response. It may take several rounds with the model."""

from __future__ import annotations

import copy
import json
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from ..core import data
from ..core.loading.notations import try_value
from ..core.request_stats import RequestStats
from ..engine.conversation import Prepared
from ..engine.host import Host
from ..engine.read_ahead import Pause, RealRequest, Upcoming
from ..recognition.finder import Claim
from ..recognition.history import History
from ..wire import Format
from ..wire.anthropic.open_model import OpenModel, without_billing_line
from ..wire.options import wants_json
from ..wire.values import Json, as_object, as_text
from ..wire.view import EXTRA_FIELD, Call, Role, Usage, WireMessage
from .hidden_rounds import response_key, restore, script_key, server_id
from .outcome import Outcome
from .paused_scripts import Run, script_of, script_tool
from .scope import Caller
from .service import Service


def obstacle(request: Json, wire_format: Format) -> str:
    """Why our own tools could not be answered in this request, so that it cannot be made lean; else empty."""
    if not (isinstance(request.get(wire_format.key), list | str) or server_id(request)):
        return f"it has no `{wire_format.key}`"
    if request.get("n") not in (None, 1):
        return "it has `n` above 1"
    if request.get("background"):
        return "it has `background`"
    if request.get("thread"):
        return "it has `thread`, so the server keeps its tools. Give Anthropic's tool_runner `thread=False`"
    return ""


class Exchange:
    """Send what `prepare` gives and hand the response to `receive`, until `response` is set. Then `close`."""

    def __init__(
        self, service: Service, request: Json, wire_format: Format, caller: Caller, base_url: str = ""
    ) -> None:
        self.response: Json | None = None
        self.synthetic_text = ""  # the text of `response`, where no model wrote it
        self._service = service
        self._destination = caller.destination
        self._real = RealRequest(caller.destination.url if caller.destination else base_url or service.base_url)
        self._given = request
        self._format = wire_format
        scope = caller.scope(request)
        self._reading = service.readings.take(scope, request, wire_format.history(request))
        self._view = wire_format.read(request, self._reading.as_given)
        self._model = as_text(request.get("model"))
        self._server_id = server_id(request)
        tool_names = self._view.tool_names
        context = service.context(self._model, caller.api_key, tool_names, base_url)
        if context.local and (context.runs_on or "claude" not in self._model.lower()):  # not a gateway to Anthropic
            self._format = OpenModel(wire_format)
            self._view = without_billing_line(self._view)
        self._history = History(scope, self._view, caller.session, self._reading.history)
        self._reading.history = self._history
        wording = replace(context.wording, redact=service.host.without_secrets)
        self._context = replace(context, owner=self._history.mark("owner").hex(), wording=wording)
        self._script_name = service.script_name(tool_names)
        claim = Claim(service.origin, caller.conversation, server_id=self._server_id, credentials=caller.credentials)
        self._lease = service.finder.take(self._history, claim)
        self.conversation = self._lease.conversation
        self.outcome = Outcome(self._model, "" if self._lease.temporary else self.conversation.store.name)
        self._known_before = {*self.conversation.state.offered, *self.conversation.state.described}
        self._stats: RequestStats | None = None  # of the round under way
        self._sent: Json = {}  # likewise
        self._items: list[Json] = []  # all that the model said and heard since the client's request
        self._records: dict[str, Json] = {}  # of hidden rounds, to be stored
        self._texts: list[str] = []  # what the client has been shown of earlier rounds
        self._usages: list[Usage | None] = []  # one for each round
        self._response_ids: list[str] = []
        self._run: Run | None = None  # the script that this response leaves waiting
        self._lock = threading.RLock()
        self._closed = False
        self._resume_script()
        self._request = request if self.response else self._restored()

    @property
    def is_one_document(self) -> bool:
        """Whether the text has to be one JSON document although there may be several rounds."""
        return self._view.has_tools and wants_json(self._given)

    def prepare(self, report: Callable[[Exception], None] | None = None) -> Json:
        """The lean request for the next round. Where the user's yes needs no model, this sets `response`.

        With `report` it fails open, and each internal error goes there.
        """
        with self._lock:
            given = (self._request, self._format, self._context, self._service.host)
            view = self._view
            if self._request is not self._given:
                view = self._format.read(self._request, self._reading.with_hidden_rounds)
            if report:
                prepared = self.conversation.prepare_or_replay(*given, report, view)
            else:
                prepared = self.conversation.prepare(*given, view)
            self._note(prepared)
            self._sent = prepared.request
            return self.prepare(report) if prepared.granted and not self._make_granted_calls() else prepared.request

    def learn_from_error(self, text: str, response_id: str = "") -> bool:
        """Whether to prepare and send again. `response_id` is that of the failed round, if the client was told it."""
        self._response_ids += filter(None, [response_id])
        return self.conversation.learn_from_error(text)

    def receive(self, response: Json, *, shown: bool = False) -> None:
        """Take `response` over. `shown` says that the client gets its text, whatever else follows."""
        with self._lock:
            made = self._format.read_reply(response).calls
            reply = self.conversation.receive(response)
            self._usages.append(reply.usage)
            self.outcome.rounds += filter(None, [self._stats])
            self._response_ids.append(as_text(response.get("id")))
            own = self._own_calls(reply.calls, response)
            said = _as_stored(self._format.as_history_items(response), self._service.host)
            results = self._answer(own, response)
            self._items += [*said, *results]
            self._real.note_usage(self._sent, reply.usage)
            self._real.pause = None if reply.calls else self._pause_after(said)
            if self.conversation.question:
                self._respond_with_question(response, reply.text, made, shown=shown)
                return
            if not own or self._reply_of(response).calls:
                self._respond(response, results, hides=bool(own) or len(self._response_ids) > 1)
                return
            if shown:
                self._texts.append(reply.text)
            if len(self._usages) < self._service.max_rounds:
                self._go_on(said, results)
                return
            self.synthetic_text = data.load("rounds")["out_of_rounds"].format(count=len(self._usages))
            last = self._synthetic_response(self.synthetic_text, response.get("usage"))
            self._items += self._format.as_history_items(last)
            self._respond(last, results, hides=True)

    def accept(self, response: Json) -> None:
        """After `receive` failed: make a response that needs nothing of us the client's, as it is."""
        calls = self._format.read_reply(response).calls
        if any(map(self._is_own, calls)):
            raise RuntimeError("a call of one of our own tools could not be answered")
        if any(map(self.conversation.needs_yes, calls)):
            raise RuntimeError("the user could not be asked about a call")
        self.response = response

    def close(self) -> None:
        """Store where the conversation stands, with or without a response, and let the next request have it."""
        with self._lock:
            if self._closed:
                return
            self._closed = True
            if self._run and not self.response and self._service.scripts:
                self._service.scripts.end(self._run.id)
            self._service.finder.release(self._lease, self._records, self._server_ids())
            self._real.is_aside = self._lease.temporary
            self._real.close()
            if not self._lease.temporary:
                self._service.host.after_request(self.conversation.store.name, self._view.messages)

    def _pause_after(self, said: list[Json]) -> Pause | None:
        """The pause that begins with the reply which ends a turn, if the server is to read in it."""
        if not (self._destination and self._context.reads_ahead):
            return None
        wire_format = self._format
        request = {**self._request, wire_format.key: [*wire_format.history(self._request), *said]}
        host = self._service.host
        upcoming = Upcoming(self.conversation, request, wire_format, self._context, host, self._destination)
        return Pause(lambda: upcoming, owner=self._service)

    def _note(self, prepared: Prepared) -> None:
        """Add what was done to a round's request to the outcome."""
        self._stats = prepared.stats
        self.outcome.compacted += prepared.compacted
        self.outcome.warnings += prepared.warnings
        state = self.conversation.state
        known = [name for name in (*state.offered, *state.described) if name not in self._context.wording.own_tools]
        self.outcome.loaded = [name for name in known if name not in self._known_before]

    def _restored(self) -> Json:
        """The client's request with its hidden rounds, and with the tool for scripts."""
        request = restore(self._given, self._format, self._history, self._lease.hidden | self._records)
        if not self._script_name:
            return request
        return self._format.with_tool(request, script_tool(self._script_name))

    def _is_own(self, call: Call) -> bool:
        names = (*self._context.wording.own_tools, self._script_name)
        return bool(self._view.has_tools and call.name) and call.name in names

    def _own_calls(self, calls: tuple[Call, ...], response: Json) -> dict[int, Call]:
        """The calls of our tools, by their place. Arguments that are not JSON are mended, as a server refuses them."""
        own = {place: call for place, call in enumerate(calls) if self._is_own(call)}
        for place, call in own.items():
            if not call.parsed():
                own[place] = replace(call, arguments=json.dumps(as_object(try_value(call.arguments))))
                self._format.replace_call(response, place, own[place])
        return own

    def _answer(self, own: dict[int, Call], response: Json) -> list[Json]:
        """The results of our calls. Those calls leave the response; a script's place goes to its first tool call."""
        results = {}
        for place, call in own.items():
            is_script = call.name == self._script_name
            outcome = self._start_script(call) if is_script else self.conversation.answer(call, self._context)
            if isinstance(outcome, Call):
                self._format.replace_call(response, place, outcome)
            else:
                results[call.id] = self._format.result(call.id, outcome)
        if results:
            self._format.drop_calls(response, results)
        return list(results.values())

    def _go_on(self, said: list[Json], results: list[Json]) -> None:
        """Make the request for another round."""
        wire_format = self._format
        request = self._request
        if not self._server_id:
            self._request = {
                **request,
                wire_format.key: wire_format.joined([*wire_format.history(request), *said, *results]),
            }
        elif request.get("conversation"):
            self._request = {**request, wire_format.key: results}
        else:
            self._request = {**request, wire_format.key: results, "previous_response_id": self._response_ids[-1]}

    def _reply_of(self, response: Json) -> WireMessage:
        """A response as the client will send it back."""
        messages = self._format.read({self._format.key: self._format.as_history_items(response)}).messages
        calls = tuple(call for message in messages for call in message.calls)
        text = "".join([*self._texts, *(message.text for message in messages)])
        return WireMessage(Role.ASSISTANT, self._service.host.stored_reply(text), calls=calls)

    def _respond_with_question(self, response: Json, text: str, withheld: Sequence[Call], *, shown: bool) -> None:
        """End the exchange with a reply whose `text` ends in our question. A stream has had only the words before."""
        if shown:
            self.synthetic_text = self.conversation.question
            self._texts.append(text.removesuffix(self.synthetic_text).removesuffix("\n\n"))
            self._format.put_calls(response, self._texts[-1], [])
            response = self._synthetic_response(self.synthetic_text, response.get("usage"))
        not_run = self._context.wording.say("consent.not_run")  # a server that keeps the calls wants their results
        self._respond(response, [self._format.result(call.id, not_run) for call in withheld], hides=True)

    def _make_granted_calls(self) -> bool:
        """Respond with the calls that the user said yes to. False where they were ours, so that the model goes on."""
        request = self._request
        self.receive(self._synthetic_response("", copy.deepcopy(self._format.no_usage)))
        unsent = {
            "items": [*self._format.history(request), *self._items],
            "response": request.get("previous_response_id"),
        }
        for key in map(response_key, self._server_ids()):  # a server that keeps the history has not heard of this
            self._keep(key, self._records.get(key, {}) | unsent)
        if self.response is not None:
            self.close()
        return self.response is not None

    def _respond(self, response: Json, results: list[Json], *, hides: bool) -> None:
        """End the exchange with this response. It `hides` something where the client does not see all that happened."""
        script = {}
        if self._run:
            self._run.usage = response.get("usage")
            script["script"] = self._run.id
        self._history.add(self._reply_of(response))
        if not self._server_id:
            self._keep(self._history.reply_keys[-1], {"items": self._items, **script} if hides else {})
        self._publish(response, {"items": results, "response": self._response_ids[-1], **script} if hides else {})

    def _publish(self, response: Json, kept_by_server: Json) -> None:
        """Set `response`. `kept_by_server` is what a request will lack that goes on from it by its id."""
        self._response_ids.append(as_text(response.get("id")))
        for response_id in self._server_ids():
            self._keep(response_key(response_id), kept_by_server)
        response.update({key: self._given[key] for key in ("tools", "instructions") if response.get(key)})
        counted = [usage for usage in self._usages if usage]
        response[EXTRA_FIELD] = {
            "conversation": None if self._lease.temporary else self.conversation.store.name,
            "rounds": len(self._usages),
            "prompt_tokens": sum(usage.prompt for usage in counted),
            "cached_tokens": sum(usage.cached for usage in counted),
            "output_tokens": sum(usage.output for usage in counted),
            "notices": self.conversation.take_notices(),
        }
        self.response = response

    def _keep(self, key: str, record: Json) -> None:
        """Have a record stored. An empty one only removes what an earlier reply left under the same key."""
        if record or key in self._lease.hidden:
            self._records[key] = record

    def _server_ids(self) -> set[str]:
        """What a later request may name this history by. A stream has told its client the id of an earlier round."""
        if not self._format.kept_by_server or self._given.get("store") is False:
            return set()
        if self._given.get("conversation"):
            return {self._server_id}
        return set(filter(None, self._response_ids))

    def _synthetic_response(self, content: str | Call, usage: object) -> Json:
        return self._format.synthetic_response(self._model, content) | ({"usage": usage} if usage else {})

    def _start_script(self, call: Call) -> Call | str:
        """The script's first tool call, or its result where it makes none."""
        words = data.load("rounds")["script"]
        code = call.parsed().get("code")
        if self._run or not isinstance(code, str):
            return str(words["second" if self._run else "no_code"])
        assert self._service.scripts
        run = self._service.scripts.open(code, self._view.tools, self.conversation.read_archived)
        outcome = run.start()
        if isinstance(outcome, Call):
            self._run = run
            self._keep_script_result(run.id, call.id, words["lost"])  # until there is a better one
        else:
            self._service.scripts.end(run.id)
        return outcome

    def _resume_script(self) -> None:
        """Where the request answers a waiting script, run that on. Its next tool call needs no model."""
        messages = self._view.messages
        scripts = self._service.scripts
        hidden = self._lease.hidden
        last_reply = max(self._history.replies, default=-1)
        news = messages[last_reply + 1 :]
        call_ids = [message.call_id for message in news]
        if last_reply >= 0:
            call_ids += [call.id for call in messages[last_reply].calls]
        script = next((script for script in map(script_of, call_ids) if script_key(script) in hidden), "")
        run = scripts.find(script) if scripts else None
        if not (scripts and run):
            return
        outcome = run.go_on(news)
        if isinstance(outcome, Call):
            response = self._synthetic_response(outcome, run.usage)
            self._history.add(self._reply_of(response))
            self._publish(response, hidden.get(response_key(self._server_id), {}))
        else:
            self._keep_script_result(script, hidden[script_key(script)]["call"], outcome)
            scripts.end(script)

    def _keep_script_result(self, script: str, call_id: str, text: str) -> None:
        self._records[script_key(script)] = {"call": call_id, "items": [self._format.result(call_id, text)]}


def _as_stored(said: Any, host: Host) -> Any:
    """A copy of what the model said, with its text as the host would keep it. Calls and reasoning stay as they are."""
    if isinstance(said, str):
        return host.stored_reply(said)
    if isinstance(said, list):
        return [_as_stored(part, host) for part in said]
    if isinstance(said, dict) and said.get("type") != "reasoning":
        return copy.deepcopy(said) | {key: _as_stored(said[key], host) for key in ("content", "text") if key in said}
    return copy.deepcopy(said)
