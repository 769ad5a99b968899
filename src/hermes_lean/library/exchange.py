"""One request of a client, from its arrival to its response. It may take several rounds with the model."""

from __future__ import annotations

import copy
import json
import threading
from collections.abc import Callable
from dataclasses import replace

from ..archive.chains import Head
from ..core import data
from ..core.loading.bridge import read_json
from ..wire.rounds import Rounds
from ..wire.values import Json, as_text
from ..wire.view import Call, Role, Usage, WireMessage
from .hidden_rounds import response_key, restore, script_key, server_id
from .history_hash import HistoryHash
from .paused_scripts import Run, script_of, script_tool
from .service import Service

EXTRA_FIELD = "hermes_lean"


def is_supported(request: Json, rounds: Rounds) -> bool:
    """Our tools cannot be answered for several choices at once, or for a response that is fetched later."""
    has_history = isinstance(request.get(rounds.key), list | str) or bool(server_id(request))
    return has_history and request.get("n") in (None, 1) and not request.get("background")


class Exchange:
    """Send what `prepare` gives and hand the response to `receive`, until `response` is set. Then `close`."""

    def __init__(self, service: Service, request: Json, rounds: Rounds, scope: str = "", api_key: str = "") -> None:
        self.response: Json | None = None
        self.synthetic_text = ""  # the text of `response`, where no model wrote it
        self._service, self._given, self._rounds = service, request, rounds
        self._view = view = rounds.format.read(request)
        self._model, self._server_id = as_text(request.get("model")), server_id(request)
        names = {tool.name for tool in view.tools}
        self._context, self._script_name = service.context(self._model, api_key, names), service.script_name(names)
        self._history_hash = HistoryHash(scope, view.messages)
        self._lease = service.finder.take(self._history_hash, self._server_id, has_tools=bool(names))
        self._conversation = self._lease.conversation
        self._asked = self._history_hash.tip
        self._items: list[Json] = []  # all that the model said and heard since the client's request
        self._records: dict[str, Json] = {}  # to be stored
        self._texts: list[str] = []  # what the client has been shown of earlier rounds
        self._usages: list[Usage | None] = []
        self._response_ids: list[str] = []
        self._run: Run | None = None
        self._lock, self._closed = threading.RLock(), False
        self._resume_script()
        self._request = request if self.response else self._restored()

    def prepare(self) -> Json:
        with self._lock:
            view = self._view if self._request is self._given else None
            arguments = self._request, self._rounds.format, self._context, self._service.host
            return self._conversation.prepare(*arguments, view).request

    def prepare_or_replay(self, report: Callable[[Exception], None]) -> Json:
        """`prepare`, failing open. Each internal error goes to `report`."""
        with self._lock:
            view = self._view if self._request is self._given else None
            arguments = self._request, self._rounds.format, self._context, self._service.host
            return self._conversation.prepare_or_replay(*arguments, report, view).request

    def replay(self) -> Json:
        """After `prepare` failed: the request under the stored decisions."""
        with self._lock:
            return self._conversation.replay(self._request, self._rounds.format, self._context, self._service.host)

    def learn_from_error(self, text: str) -> bool:
        """Whether to prepare and send again."""
        return self._conversation.learn_from_error(text)

    def receive(self, response: Json, *, shown: bool = False) -> None:
        """Takes `response` over. `shown` says that the client has had its text, whatever else follows."""
        with self._lock:
            rounds, reply = self._rounds, self._conversation.receive(response)
            self._usages.append(reply.usage)
            self._response_ids.append(as_text(response.get("id")))
            own = {place: call for place, call in enumerate(reply.calls) if self._is_own(call)}
            for place, call in own.items():  # a server refuses a history with arguments that are not JSON
                if not call.parsed():
                    repaired = read_json(call.arguments)
                    own[place] = replace(call, arguments=json.dumps(repaired if isinstance(repaired, dict) else {}))
                    rounds.format.replace_call(response, place, own[place])
            said = copy.deepcopy(rounds.as_history_items(response))
            results = self._answer(own, response)
            self._items += [*said, *results]
            if not own or self._reply_of(response).calls:
                self._respond(response, results, hides=bool(own) or len(self._usages) > 1)
                return
            self._texts += [reply.text] if shown else []
            if len(self._usages) < self._service.max_rounds:
                self._go_on(said, results)
                return
            self.synthetic_text = data.load("rounds")["out_of_rounds"].format(count=len(self._usages))
            last = self._synthetic_response(self.synthetic_text, response.get("usage"))
            self._items += rounds.as_history_items(last)
            self._respond(last, results, hides=True)

    def accept(self, response: Json) -> None:
        """After `receive` failed: a response that needs nothing of us is the client's as it is."""
        if any(map(self._is_own, self._rounds.format.read_reply(response).calls)):
            raise RuntimeError("a call of one of our own tools could not be answered")
        self.response = response

    def close(self) -> None:
        """Stores where the conversation stands, with or without a response, and lets the next request have it."""
        with self._lock:
            if self._closed:
                return
            self._closed, history_hash = True, self._history_hash
            if self._run and not self.response and self._service.scripts:
                self._service.scripts.end(self._run.id)
            name = self._conversation.store.name
            head = Head(name, self._asked, history_hash.tip, history_hash.reply, bool(self._view.tools))
            links = [] if self._server_id else history_hash.links
            self._service.finder.release(self._lease, head, links + self._server_links(), self._records)

    def _restored(self) -> Json:
        hidden = self._lease.hidden | self._records
        request = restore(self._given, self._rounds, self._view.messages, self._history_hash, hidden)
        if not self._script_name:
            return request
        return {**request, "tools": [*request["tools"], self._rounds.tool(script_tool(self._script_name))]}

    def _is_own(self, call: Call) -> bool:
        return bool(self._view.tools and call.name) and call.name in (
            *self._context.wording.own_tools,
            self._script_name,
        )

    def _answer(self, own: dict[int, Call], response: Json) -> list[Json]:
        """The results of our calls. Those calls leave the response; a script's place goes to its first tool call."""
        results = {}
        for place, call in own.items():
            is_script = call.name == self._script_name
            outcome = self._start_script(call) if is_script else self._conversation.answer(call, self._context)
            if isinstance(outcome, Call):
                self._rounds.format.replace_call(response, place, outcome)
            else:
                results[call.id] = self._rounds.result(call.id, outcome)
        if results:
            self._rounds.drop_calls(response, results)
        return list(results.values())

    def _go_on(self, said: list[Json], results: list[Json]) -> None:
        rounds, request = self._rounds, self._request
        if not self._server_id:
            self._request = {**request, rounds.key: rounds.joined([*rounds.history(request), *said, *results])}
        elif request.get("conversation"):
            self._request = {**request, rounds.key: results}
        else:
            self._request = {**request, rounds.key: results, "previous_response_id": self._response_ids[-1]}

    def _reply_of(self, response: Json) -> WireMessage:
        """A response as the client will send it back."""
        entries = self._rounds.format.read({self._rounds.key: self._rounds.as_history_items(response)}).messages
        calls = tuple(call for entry in entries for call in entry.calls)
        return WireMessage(Role.ASSISTANT, "".join([*self._texts, *(entry.text for entry in entries)]), calls=calls)

    def _respond(self, response: Json, results: list[Json], *, hides: bool) -> None:
        script = {"script": self._run.id} if self._run else {}
        if self._run:
            self._run.usage = response.get("usage")
        self._history_hash.add(self._reply_of(response))
        if not self._server_id and (hides or self._history_hash.reply_keys[-1] in self._lease.hidden):
            self._records[self._history_hash.reply_keys[-1]] = {"items": self._items, **script} if hides else {}
        self._publish(response, {"items": results, "response": self._response_ids[-1], **script} if hides else {})

    def _publish(self, response: Json, kept_by_server: Json) -> None:
        """`kept_by_server` is what a request will lack that goes on from this response by its id."""
        self._response_ids.append(as_text(response.get("id")))
        for reply_key in map(response_key, self._server_ids()):
            if kept_by_server or reply_key in self._lease.hidden:
                self._records[reply_key] = kept_by_server
        response.update({key: self._given[key] for key in ("tools", "instructions") if response.get(key)})
        counted = [usage for usage in self._usages if usage]
        response[EXTRA_FIELD] = {
            "conversation": None if self._lease.temporary else self._conversation.store.name,
            "rounds": len(self._usages),
            "prompt_tokens": sum(usage.prompt for usage in counted),
            "cached_tokens": sum(usage.cached for usage in counted),
            "output_tokens": sum(usage.output for usage in counted),
            "notices": self._conversation.take_notices(),
        }
        self.response = response

    def _server_ids(self) -> set[str]:
        """What a later request may name this history by. A stream has told its client the id of an earlier round."""
        if not self._rounds.kept_by_server or self._given.get("store") is False:
            return set()
        return {self._server_id} if self._given.get("conversation") else set(filter(None, self._response_ids))

    def _server_links(self) -> list[bytes]:
        return [self._history_hash.link_for(name) for name in {*self._server_ids(), self._server_id} if name]

    def _synthetic_response(self, content: str | Call, usage: object) -> Json:
        return self._rounds.synthetic_response(self._model, content) | ({"usage": usage} if usage else {})

    def _start_script(self, call: Call) -> Call | str:
        words, code = data.load("rounds")["script"], call.parsed().get("code")
        if self._run or not isinstance(code, str):
            return str(words["second" if self._run else "no_code"])
        assert self._service.scripts
        run = self._service.scripts.open(code, self._view.tools, self._conversation.read_archived)
        if isinstance(outcome := run.start(), Call):
            self._run = run
            self._keep_script_result(run.id, call.id, words["lost"])  # until there is a better one
        else:
            self._service.scripts.end(run.id)
        return outcome

    def _resume_script(self) -> None:
        entries, scripts, hidden = self._view.messages, self._service.scripts, self._lease.hidden
        last_reply = max(self._history_hash.replies, default=-1)
        news = entries[last_reply + 1 :]
        ids = [entry.call_id for entry in news] + [call.id for call in (entries[last_reply].calls if entries else ())]
        script = next((script for script in map(script_of, ids) if script_key(script) in hidden), "")
        if not (scripts and (run := scripts.find(script))):
            return
        if isinstance(outcome := run.go_on(news), Call):
            response = self._synthetic_response(outcome, run.usage)
            self._history_hash.add(self._reply_of(response))
            self._publish(response, hidden.get(response_key(self._server_id), {}))
        else:
            self._keep_script_result(script, hidden[script_key(script)]["call"], outcome)
            scripts.end(script)

    def _keep_script_result(self, script: str, call_id: str, text: str) -> None:
        self._records[script_key(script)] = {"call": call_id, "items": [self._rounds.result(call_id, text)]}
