"""A second process writes the same conversation at the worst moment, and neither write is lost."""

import pytest
from engine.simulated import Agent
from rig import Call, Say

from hermes_lean.archive.tables import Archive

ORDER = "mcp__shop__get_order"
PIN = "Answer in Dutch."


@pytest.fixture
def agent(tmp_path):
    agent = Agent(window=16_384, archive=Archive(tmp_path / "archive.db"))
    agent.turn("hello")
    return agent


def interfere(agent, monkeypatch, *, commits_before=0):
    """The other process pins a line just before one of the agent's next commits."""
    other = Agent(archive=Archive(agent.archive.database.path)).conversation
    store = agent.conversation.store
    commit, commits = store.commit, []

    def late_commit(*arguments, **options):
        if len(commits) == commits_before:
            other.control("pin", PIN)
        commits.append(None)
        return commit(*arguments, **options)

    monkeypatch.setattr(store, "commit", late_commit)


def test_a_tool_that_the_model_was_told_is_loaded_is_in_the_next_request(agent, monkeypatch):
    interfere(agent, monkeypatch, commits_before=2)  # the request, its reply, then the answer
    request = agent.turn("thanks", Call("request_toolset", {"tool_name": ORDER}))
    assert ORDER in request.tools and PIN in request.text


def test_a_command_takes_effect(agent, monkeypatch):
    interfere(agent, monkeypatch)
    agent.conversation.control("pin", "Be brief.")
    request = agent.turn("thanks")
    assert "Be brief." in request.text and PIN in request.text


def test_a_learned_window_is_kept(agent, monkeypatch):
    interfere(agent, monkeypatch)
    assert agent.conversation.learn_from_error("This model's maximum context length is 6000 tokens.")
    request = agent.turn("thanks")
    assert request.tokens + request.output_cap <= 6_000 and PIN in request.text


def test_the_closing_reply_and_its_figures_are_archived(agent, monkeypatch):
    interfere(agent, monkeypatch, commits_before=1)
    agent.history.append(("user", "thanks"))
    agent.round(Say("You are welcome."))
    agent.restart()
    agent.conversation.store.refresh()
    assert agent.conversation.read_archived("m4") == "You are welcome."
    assert len(agent.records) == 2 and agent.conversation.state.pins == [PIN]
