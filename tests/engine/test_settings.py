import pytest
from engine.simulated import Agent, prose, work
from rig import Say

from hermes_lean.core.settings import Settings, is_local, read_settings
from hermes_lean.engine.shared_cache import embedder_for
from hermes_lean.errors import LeanError


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"detail": "tiny"}, "detail is 'tiny'; allowed: auto | compact | full"),
        ({"confidence_threshold": 90}, "confidence_threshold is 90; allowed: a number from 0 to 1"),
        ({"confidence_threshold": "nan"}, "confidence_threshold is 'nan'; allowed: a number from 0 to 1"),
        ({"window": True}, "window is True; allowed: a whole number of at least 2048"),
        ({"floor_toolsets": [1]}, "floor_toolsets is [1]; allowed: a list of toolset names"),
        ({"floor_toolset": ["web"]}, "floor_toolset is not a setting; did you mean floor_toolsets?"),
        (
            {"summary": {"base_url": "localhost"}},
            "summary.base_url is 'localhost'; allowed: an http:// or https:// URL",
        ),
        ({"classifier": {"enabled": True}}, "classifier.enabled needs classifier.base_url and classifier.model"),
        ({"semantic": True}, "semantic is True; allowed: a mapping of enabled, model"),
    ],
)
def test_a_wrong_setting_is_named_with_what_is_allowed_and_the_default_serves(values, message):
    assert read_settings(values) == (Settings(), [message])


def test_settings_are_read_as_people_type_them():
    values = {
        " Loading ": "Bridge ",
        "window": "8192",
        "floor_toolsets": "web, file",
        "auto_recall": "No",
        "detail": None,
    }
    expected = Settings(loading="bridge", window=8_192, floor_toolsets=("web", "file"), auto_recall=False)
    assert read_settings(values) == (expected, [])


@pytest.mark.parametrize("host", ["localhost:8080", "127.0.0.1", "[::1]:1234", "192.168.1.4", "gpu-box", "nas.local"])
def test_local_servers_are_told_from_hosted_ones(host):
    assert is_local(f"http://{host}/v1") and not is_local("https://openrouter.ai/api/v1")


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
