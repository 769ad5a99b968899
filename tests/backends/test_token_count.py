import pytest
from engine.simulated import ALL_FORMATS, Agent, work
from rig import Fail, Request

from hermes_lean.backends.token_count import ServerCount

HELLO = {"model": "m", "messages": [{"role": "user", "content": "hello"}]}


@pytest.mark.parametrize("api_mode", ALL_FORMATS)
def test_llama_cpp_counts_a_request_without_running_it(model, api_mode):
    agent = Agent(api_mode)
    work(agent, 2)
    count = ServerCount(model.url, "llama.cpp")({**agent.body(), "timeout": object()})
    assert count == Request(agent.body(), api_mode).tokens and not model.requests


def test_vllm_gets_the_options_of_the_template(make_model):
    server = make_model(routes={"/tokenize": lambda body: {"count": 9 + len(body["chat_template_kwargs"])}})
    request = {**HELLO, "extra_body": {"chat_template_kwargs": {"enable_thinking": False}}}
    assert ServerCount(server.url, "vLLM")(request) == 10


@pytest.mark.parametrize("routes", [{"/apply-template": Fail(404)}, {"/tokenize": {"tokens": "many"}}])
def test_a_server_that_cannot_count_gives_none(make_model, routes):
    assert ServerCount(make_model(routes=routes).url, "llama.cpp")(HELLO) is None


def test_a_request_with_a_picture_is_not_counted(model):
    picture = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}
    assert ServerCount(model.url, "llama.cpp")({"messages": [{"role": "user", "content": [picture]}]}) is None
