"""The settings that bring in a second model."""

import pytest
from engine.simulated import Agent, prose, work
from rig import Say

from hermes_lean.engine.shared_cache import embedder_for
from hermes_lean.errors import LeanError


def test_the_classifier_is_asked_about_unsure_messages_only(make_model):
    server = make_model(side=Say('{"toolsets": ["todo"]}'))
    agent = Agent(
        settings={"classifier": {"enabled": True, "base_url": server.url, "model": "m", "timeout_ms": 20_000}}
    )
    agent.turn("hello")
    assert not server.side_requests
    request = agent.turn("tafadhali shughulikia jambo lile la jana")
    assert len(server.side_requests) == 1 and "todo" in request.tools and "terminal" not in request.tools


def test_with_meaning_a_question_in_other_words_brings_the_answer_back(monkeypatch):
    class Likeness:
        problem = ""

        def prepare(self, passages):
            pass

        def similarities(self, query, passages):
            return [0.8 if "automobile" in query and "sedan" in passage else 0.1 for passage in passages]

    for module in ("shared_cache", "recall"):
        monkeypatch.setattr(f"hermes_lean.engine.{module}.embedder_for", lambda *_, shared=Likeness(): shared)  # noqa: B008
    agent = Agent()
    agent.turn("Go ahead.", answer=f"We rented the green sedan for the week.\n{prose(200)}")
    work(agent, 12)
    assert "green sedan" in agent.turn("Which automobile was it?").user_texts[-1]


def test_a_semantic_model_that_cannot_be_loaded_is_reported_and_words_serve(tmp_path):
    agent = Agent(settings={"semantic": {"enabled": True, "model": str(tmp_path)}})
    assert "mcp__shop__get_order" in agent.ask("request_toolset", query="look up an order")
    with pytest.raises(LeanError, match="must hold tokenizer"):
        embedder_for(agent.context.settings.semantic, None).wait()
    agent.turn("thanks")
    assert "Searching by words alone" in agent.conversation.control("status")
