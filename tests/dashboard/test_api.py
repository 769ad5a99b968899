"""The tab's routes, without Hermes."""

import pytest
from engine.simulated import Agent
from fastapi import FastAPI
from fastapi.testclient import TestClient

from hermes_lean import invocation
from hermes_lean.archive.tables import Archive
from hermes_lean.core.request_stats import RequestStats
from hermes_lean.dashboard.api import router
from hermes_lean.hermes.state_db import archive_path


@pytest.fixture
def client(tmp_path, monkeypatch):
    monkeypatch.setenv("HERMES_HOME", str(tmp_path))
    monkeypatch.setattr(invocation, "_program", invocation._program)  # a route changes it
    app = FastAPI()
    app.include_router(router)
    return TestClient(app)


def converse(home, message):
    agent = Agent(archive=Archive(archive_path(home)), name="chat")
    agent.turn(message, answer="Noted.")
    return agent


def test_each_profile_shows_only_its_own_archive(client, tmp_path):
    converse(tmp_path, "the walrus is at home")
    converse(tmp_path / "profiles/work", "the walrus is at work \ud83d")
    (tmp_path / "active_profile").write_text("work")

    def found(**profile):
        return [hit["text"] for hit in client.get("/search", params={"query": "walrus", **profile}).json()]

    assert found() == ["the walrus is at home"]
    assert found(profile="work") == ["the walrus is at work \ud83d"]
    assert "there is no profile 'play'" in client.get("/latest?profile=play").json()["detail"]


@pytest.mark.parametrize("name", ["chat", ""])
def test_unpinning_removes_that_pin_alone(client, tmp_path, name):
    if name:
        converse(tmp_path, "hello")
    for text in ("all", "all in cents", "1"):
        client.post(f"/pins/pin?name={name}", json={"text": text})

    statuses = [client.post(f"/pins/unpin?name={name}", json={"text": text}).status_code for text in ("1", "all", "")]

    assert statuses == [200, 200, 400]
    assert client.get(f"/pins?name={name}").json() == ["all in cents"]


def test_a_deleted_conversation_is_not_brought_back_by_a_pin(client, tmp_path):
    converse(tmp_path, "hello")
    assert client.delete("/conversation?name=cha").status_code == 404
    assert client.delete("/conversation?name=chat").status_code == 200

    assert client.post("/pins/pin?name=chat", json={"text": "late"}).status_code == 404
    assert client.get("/latest").json() is None


def test_time_is_given_once_the_replies_show_a_speed(client, tmp_path):
    store = converse(tmp_path, "hello").conversation.store
    assert client.get("/savings").json()["seconds"] is None

    for tokens in (1_000, 3_000):  # read at 100 a second
        sizes = {"sent": tokens, "fresh": tokens, "prompt": tokens, "stock": 10_000, "stock_fresh": 10_000}
        store.commit(stats=RequestStats("local", **sizes, output=10, seconds=1 + tokens / 100))

    assert client.get("/savings").json()["seconds"] == pytest.approx({"lean": 40, "stock": 200})
