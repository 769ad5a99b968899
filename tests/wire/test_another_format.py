"""An entry in `FORMATS` is all that the library and the proxy need of a format."""

import json

import pytest
from proxy.conftest import handmade, start
from proxy.harness import PARAMETERS, TOOLS
from wire.toy import Toy

from hermes_lean import Lean
from hermes_lean.wire import FORMATS, sse

__all__ = ["handmade", "start"]

SKILLS = [{"name": name, "about": text, "takes": PARAMETERS} for name, text in TOOLS.items()]
LOAD = {"id": "call_Zq81xKd02LmPa7Rt", "name": "request_toolset", "arguments": '{"tool_name": "renew_garden"}'}
RENEW = {"id": "call_Hw45nBv93XcYe6Us", "name": "renew_garden", "arguments": '{"key": "7"}'}


@pytest.fixture(autouse=True)
def _with_the_toy(monkeypatch):
    monkeypatch.setitem(FORMATS, Toy.name, Toy())


class ToyModel:
    """Loads a hidden tool, calls it, and says that it is done."""

    def __init__(self):
        self.requests = []

    def __call__(self, **request):
        says, does = [("", [LOAD]), ("", [RENEW]), ("Renewed.", [])][len(self.requests)]
        self.requests.append(request)
        return {"id": f"toy-{len(self.requests)}", "role": "assistant", "says": says, "does": does}

    def serve(self, call):
        request = json.loads(call.body)
        response = self(**request)
        if not request["stream"]:
            return call.answer(200, response)
        call.open_stream()
        return call.wfile.write(sse.encode({"says": response.pop("says")}) + sse.encode(response))


def assert_served(ask, model):
    lines = [{"role": "user", "says": "Go ahead."}]
    assert ask(lines)["does"] == [RENEW]
    lines += [{"role": "assistant", "says": "", "does": [RENEW]}, Toy().result(RENEW["id"], "ok")]
    assert ask(lines)["says"] == "Renewed."

    first, second, third = model.requests
    assert "renew_garden" not in [skill["name"] for skill in first["skills"]]
    assert "renew_garden" in [skill["name"] for skill in second["skills"]]
    assert second["lines"][1]["does"] == [LOAD]
    assert third["lines"][:3] == second["lines"], "the round that the client never saw is put back"


@pytest.mark.parametrize("api", ["toy", None])
def test_the_library_serves_it(api):
    model = ToyModel()
    with Lean(settings={"window": 16_384}) as lean:
        assert_served(lambda lines: lean.complete(model, {"lines": lines, "skills": SKILLS}, api=api), model)


@pytest.mark.parametrize("stream", [False, True])
def test_the_proxy_serves_it(start, handmade, stream):
    model = ToyModel()
    upstream = handmade(model.serve)
    proxy = start(upstream, settings={"window": 16_384})

    def ask(lines):
        answer = proxy.http.post("/v1/toy/talk", json={"lines": lines, "skills": SKILLS, "stream": stream})
        if not stream:
            return answer.json()
        events = [json.loads(event.data) for event in sse.Reader().feed(answer.content)]
        return {"says": "".join(event["says"] for event in events), "does": events[-1]["does"]}

    assert_served(ask, model)
    assert {call.path for call in upstream.calls} == {"/v1/toy/talk"}
    assert "not JSON" in proxy.http.post("/v1/toy/talk", content=b"{").json()["error"]["oops"]
