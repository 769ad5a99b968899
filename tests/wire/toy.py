"""A format that no server speaks. It is made of the base classes alone, as a fourth one would be.

A request has `lines` and `skills`. A line is `{"role": ..., "says": TEXT}`, with `does` for the model's calls, and
`call_id` for a result. A response is a line of the model's with an `id`.
"""

from dataclasses import asdict

from hermes_lean.wire.format import Format, new_id
from hermes_lean.wire.parts import edit_content
from hermes_lean.wire.stream import Stream
from hermes_lean.wire.values import without
from hermes_lean.wire.view import Call, Reply, Role, Tool, View, WireMessage


class ToyStream(Stream):
    """Each event has more of the text, and the last one has the calls."""

    def text_delta(self, event):
        return (event, "says") if event.get("says") else ({}, "")

    def _take(self, event):
        self._head |= {**event, "says": self._head.get("says", "") + event.get("says", "")}
        self._ended = "does" in event
        return [] if self._ended else [event]

    def _whole(self):
        return self._head

    def _opening(self):
        return []

    def _closing(self, response, synthetic_text):
        return [{"says": synthetic_text, "does": response["does"]}]


class Toy(Format):
    name = api = "toy"
    route = "toy/talk"
    key = "lines"
    stream = ToyStream

    def recognises(self, request):
        return "lines" in request

    def read(self, request, memo=None):
        tools = [Tool(skill["name"], skill["about"], skill["takes"]) for skill in request.get("skills", [])]
        messages = [
            WireMessage(Role(line["role"]), line["says"], line, _calls(line), line.get("call_id", ""))
            for line in request["lines"]
        ]
        return View([], tools, messages)

    def write(self, request, view, edits):
        lines = [{**edit.wire.raw, "says": edit_content(edit.wire.text, edit)} for edit in edits.history]
        return {**request, "lines": lines, "skills": [self.tool(tool) for tool in edits.tools]}

    def read_reply(self, response):
        return Reply(response["says"], _calls(response), None)

    def replace_call(self, response, index, call):
        response["does"][index] = asdict(call)

    def put_calls(self, response, text, calls):
        response.update(says=text, does=[asdict(call) for call in calls])

    def drop_calls(self, response, ids):
        response["does"] = [call for call in response["does"] if call["id"] not in ids]

    def error_body(self, error):
        return {"error": {"oops": str(error)}}

    def as_history_items(self, response):
        return [without(response, "id")]

    def result(self, call_id, text):
        return {"role": "result", "says": text, "call_id": call_id}

    def tool(self, tool):
        return {"name": tool.name, "about": tool.description, "takes": tool.parameters}

    def _empty_response(self, model):
        return {"id": new_id("toy-"), "role": "assistant"}


def _calls(line):
    return tuple(Call(**call) for call in line.get("does", []))
