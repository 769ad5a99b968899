import pytest
from rig import Fail

from hermes_lean.backends.helper_model import complete
from hermes_lean.core.settings import Endpoint

QUESTION = {"messages": [{"role": "user", "content": "Which one?"}], "temperature": 0, "max_tokens": 50}


def answer(content):
    return {"choices": [{"message": {"content": content}}]}


@pytest.fixture
def ask(make_model, request):
    """Asks twice. Gives the second answer and the bodies that the server got."""

    def ask(respond):
        bodies = []
        server = make_model(routes={"/v1/chat/completions": lambda body: bodies.append(body) or respond(body)})
        endpoint = Endpoint(True, server.url, request.node.name, "", 20_000)
        return [complete(endpoint, "", QUESTION) for _ in range(2)][-1], bodies

    return ask


def test_a_local_model_is_told_not_to_think(ask):
    text, bodies = ask(lambda body: answer("" if body["chat_template_kwargs"]["enable_thinking"] else "The first."))
    assert (text, len(bodies)) == ("The first.", 2)


def test_a_model_that_always_thinks_has_room_for_it(ask):
    assert ask(lambda body: answer("The first." if body["max_tokens"] > 2_000 else None))[0] == "The first."


@pytest.mark.parametrize("refused", [{"max_tokens", "temperature"}, {"reasoning_effort"}])
def test_a_strict_server_gets_a_form_that_it_accepts_and_then_only_that(ask, refused):
    text, bodies = ask(lambda body: Fail(400, "Unsupported parameter") if refused & set(body) else answer("The first."))
    assert text == "The first." and bodies[-1] == bodies[-2]


@pytest.mark.parametrize(
    ("content", "text"), [("<think>Hm.</think> Yes.", "Yes."), ("Hm.</think>Yes.", "Yes."), ("<think>Hm, or", "")]
)
def test_reasoning_in_the_text_is_not_the_answer(ask, content, text):
    assert ask(lambda body: answer(content))[0] == text
