"""Archives that earlier releases wrote. A file in formats/ never changes; a new format adds one, made by `write`."""

import gzip
import json
from pathlib import Path

import pytest
from engine.simulated import Agent, prose, read
from rig import Call

from hermes_lean.archive.migrations import MIGRATIONS
from hermes_lean.archive.tables import Archive

FOLDER = Path(__file__).with_name("formats")
LOG = f"{prose(4_000, 'log')}\nERROR: 端口 77 is taken \ud83d"


def converse(agent):
    agent.turn("Never touch vendor/. Run it.", (Call("terminal", {"command": "make"}, id="call_log"), LOG))
    for number in range(10):
        call, result = read(number)
        agent.turn(f"Read src/part{number}.py.", (Call(call.name, call.arguments, id=f"call_{number}"), result))


def write(path):
    agent = Agent(archive=Archive(path))
    converse(agent)
    agent.conversation.control("pin", "Answer in French.")
    agent.turn("A withdrawn secret.")
    agent.undo()
    agent.turn("Thanks.")
    agent.archive.database.close()
    (FOLDER / f"{len(MIGRATIONS)}.db.gz").write_bytes(gzip.compress(path.read_bytes(), mtime=0))


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
def test_a_stored_conversation_opens_whole_and_goes_on(version, tmp_path):
    (path := tmp_path / "archive.db").write_bytes(gzip.decompress((FOLDER / f"{version}.db.gz").read_bytes()))
    converse(host := Agent())
    host.turn("Thanks.")
    agent = Agent(archive=Archive(path))
    agent.history, stored = host.history, agent.archive.size(1)[0]

    request = agent.turn("Go on.")

    assert agent.archive.size(1)[0] == stored + 2 == len(agent.history) + 2  # with the withdrawn turn
    assert "Never touch vendor/." in request.text and "Answer in French." in request.text
    assert "part0 line 1 " not in request.text and agent.records[-1].cache_break != "compaction"
    assert agent.conversation.read_archived("m3") == LOG
    assert json.loads(agent.conversation.read_archived("m7")) == json.loads(read(0)[1])
    assert "端口 77" in agent.ask("recall", query="端口")
    assert "withdrawn secret" not in agent.ask("recall", query="secret")
