"""What each release stored, written by its own code with write_release.py. A file in formats/ never changes."""

import ast
import json
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from archive.library_chats import GREETING, SETTINGS, Chat, converse_in_the_library
from archive.sessions import LOG, RULES, converse, hold_sessions, run
from engine.simulated import Agent, read
from rig.request import CHAT

from hermes_lean import Lean
from hermes_lean.archive import migrations
from hermes_lean.archive.repair import find_damage
from hermes_lean.archive.tables import Archive
from hermes_lean.cli import main
from hermes_lean.core.state import Cause
from hermes_lean.hermes.setup.record import SetupRecord
from hermes_lean.reports.timeline.reader import read_timeline
from hermes_lean.wire import FORMATS

FOLDER = Path(__file__).with_name("formats")
VERSIONS = (1, 2)
# Opens an archive, and is killed as SQLite starts the statement that has a given text in it for the nth time.
KILLED = """
import os, signal, sqlite3, sys
from pathlib import Path
from hermes_lean.archive.tables import Archive
path, text, left = sys.argv[1], sys.argv[2], [int(sys.argv[3])]
def trace(statement):
    left[0] -= text in statement
    if not left[0]:
        os.kill(os.getpid(), signal.SIGKILL)
class Traced(sqlite3.Connection):
    def __init__(self, *args, **options):
        super().__init__(*args, **options)
        self.execute("PRAGMA cache_size = 2")  # so that changed pages have reached the disk
        self.set_trace_callback(trace)
connect = sqlite3.connect
sqlite3.connect = lambda *args, **options: connect(*args, factory=Traced, **options)
Archive(Path(path)).conversations()
"""
# Each transaction with which a release changed a conversation, up to its first statement that format 3 lacks.
OLD_WRITES = {
    1: [
        ["UPDATE conversations SET updated = 1, revision = 9, state = '{}' WHERE id = 1"],
        ["INSERT INTO conversations VALUES (NULL, 'new', '', 1, 1, 1, '{}')"],
        ["INSERT INTO conversations SELECT NULL, 'copy', '', 1, 1, 1, state FROM conversations WHERE id = 1"],
        ["INSERT OR REPLACE INTO heads VALUES (1, x'00', x'00', x'00', 1)"],
        ["DELETE FROM conversations WHERE id = 1", "DELETE FROM passages WHERE rowid BETWEEN 0 AND 9"],
    ],
    2: [
        ["INSERT INTO commits VALUES (NULL, 1, 1, 1, 1, NULL, NULL, '{}')", "UPDATE conversations SET usage = '{}'"],
        ["DELETE FROM conversations WHERE id = 1", "SELECT length(change) FROM commits"],
        ["DELETE FROM commits WHERE change IS NULL"],
    ],
}


def unpacked(name, folder):
    folder.mkdir(exist_ok=True)
    with closing(sqlite3.connect(path := folder / "archive.db")) as database:
        database.executescript(f"BEGIN; {(FOLDER / f'{name}.sql').read_text('utf-8')} COMMIT;")
    return path


def originals(path):
    """Every message in a file of format 1, read without our code."""
    with closing(sqlite3.connect(path)) as raw:
        sql = "SELECT name, number, text, extra FROM originals JOIN conversations ON id = conversation"
        return {
            (name, f"m{number}"): {"text": text.decode(), **json.loads(extra)}
            for name, number, text, extra in raw.execute(sql)
        }


def assert_holds(path, expected, capsys):
    assert main(["archive", "export", "--archive", str(path)]) == 0
    rows = {(row["conversation"], row["id"]): row for row in map(json.loads, capsys.readouterr().out.splitlines())}
    assert rows.keys() == expected.keys() and len(rows) > 100
    assert all(rows[key].items() >= expected[key].items() for key in rows)
    assert find_damage(Archive(path)) == ""


def resumed(version, folder):
    """The stored sessions' agents, each with its host's history and the upgraded archive."""
    archive, elsewhere = Archive(unpacked(version, folder)), Archive(None)
    agents = hold_sessions(lambda name, **settings: Agent(archive=elsewhere, name=name, settings=settings), version > 1)
    for agent in agents.values():
        agent.archive = archive
        agent.restart()
    return agents


@pytest.mark.parametrize("version", VERSIONS)
def test_the_last_request_of_each_session_is_replayed_byte_for_byte_and_the_next_extends_it(version, tmp_path):
    sent = json.loads((FOLDER / f"{version}-sent.json").read_text())
    for name, agent in resumed(version, tmp_path).items():
        agent.history.pop()
        assert (
            agent.conversation.replay(agent.body(), FORMATS[CHAT], agent.context, agent.host)["messages"] == sent[name]
        )
    for name, agent in resumed(version, tmp_path / "again").items():
        if name != "pushed":
            assert agent.turn("Thanks.")["messages"][: len(sent[name])] == sent[name]


def test_old_notes_are_known_for_what_they_are(tmp_path):
    agents = resumed(2, tmp_path)
    assert agents["skilled"].turn("Reconcile the other account.").text.count("All skills, by category:") == 1
    for name in ("noted", "branch"):  # in a note, and in the carried text
        assert agents[name].turn("Count them.", run("wc -l ledger/b.py", "3")).text.count(RULES) == 1
    pushed = agents["pushed"]
    pushed.conversation.store.refresh()
    assert pushed.conversation.state.guarded
    assert "reply with its call" not in pushed.turn("Do not run anything.").text
    assert pushed.records[-1].break_reason.cause is Cause.PUSHES_ENDED


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("name", ["{}", "{}-library"])
def test_every_message_and_every_figure_survives(version, name, tmp_path, capsys):
    path = unpacked(name.format(version), tmp_path)
    with closing(sqlite3.connect(path)) as raw:
        texts = {text for (text,) in raw.execute(f"SELECT text FROM {'originals' if version == 1 else 'texts'}")}
        figures = raw.execute("SELECT conversation, record FROM requests ORDER BY conversation, rowid").fetchall()
    archive = Archive(path)
    rows = sorted(archive.conversations())
    originals = (archive.read(row.id, number + 1) for row in rows for number in range(archive.size(row.id)[0]))

    assert {original.text.encode("utf-8", "surrogatepass") for original in originals} == texts
    records = [(row.id, stats) for row in rows for _, stats in archive.records(row.id)]
    for (conversation, text), (row_id, stats) in zip(figures, records, strict=True):
        assert conversation == row_id and all(getattr(stats, key) == value for key, value in json.loads(text).items())
    for row in rows:
        own = [stats for row_id, stats in records if row_id == row.id]
        shown = [request.stats for request in read_timeline(archive, row).requests if request.stats]
        assert shown[len(shown) - len(own) :] == own
    assert find_damage(archive) == ""


@pytest.mark.parametrize("version", VERSIONS)
def test_a_conversation_that_is_deleted_after_the_upgrade_leaves_no_word(version, tmp_path):
    archive = Archive(path := unpacked(version, tmp_path))
    archive.delete([archive.find("chat").id])
    archive.database.close()
    assert not any(words in path.read_bytes() for words in (b"Never touch vendor", b"withdrawn secret", b"in French"))


@pytest.mark.parametrize("version", VERSIONS)
def test_a_stored_conversation_opens_whole_and_goes_on(version, tmp_path):
    path = unpacked(version, tmp_path)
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


@pytest.mark.parametrize("version", VERSIONS)
def test_each_stored_chat_is_known_again_by_its_history_and_recalls_only_its_own(version, tmp_path):
    path = unpacked(f"{version}-library", tmp_path)
    chats = converse_in_the_library(Lean(settings=SETTINGS))
    names = {row.name for row in Archive(path).conversations()}
    lean = Lean(archive=path, settings=SETTINGS)
    secrets = ("walrus7", "heron3", "otter5", "lynx9", "visa4111")
    recalled = {}
    for label, chat in chats.items():
        chat.lean = lean
        answers = " ".join(map(chat.recall, ("depot", "door code", "card")))
        recalled[label] = {secret for secret in secrets if secret in answers}

    assert recalled == {
        "orders": {"walrus7", "heron3"},
        "branch": {"walrus7", "otter5"},
        "neighbour": {"lynx9"},
        "payer": set(),  # it has dropped that message, and has nothing to prove that it ever had it
        "stranger": set(),
    }
    assert {label for label, chat in chats.items() if chat.name not in names} <= {"payer"}
    assert names <= {row.name for row in Archive(path).conversations()}
    assert "visa4111" not in json.dumps(chats["stranger"].sent)


def test_a_stock_reply_that_ended_a_chat_of_format_1_gives_no_other_chat_its_text(tmp_path):
    lean = Lean(archive=unpacked("1-library", tmp_path), settings=SETTINGS)
    history = [{"role": "user", "content": "Good morning."}, {"role": "assistant", "content": GREETING}]
    assert "crane2" not in Chat(lean, history).recall("safe")


def test_a_round_that_the_client_never_saw_is_still_put_back_after_the_upgrade(tmp_path):
    orders = converse_in_the_library(Lean(settings=SETTINGS))["orders"]
    orders.lean = Lean(archive=unpacked("1-library", tmp_path), settings=SETTINGS)
    for _ in range(2):
        calls = [call["function"] for sent in orders.say("Go on.")["messages"] for call in sent.get("tool_calls", ())]
        assert {"name": "recall", "arguments": '{"query": "depot"}'} in calls


@pytest.mark.parametrize(
    ("statement", "count"),
    [
        ("INSERT INTO texts", 3),
        ("DROP TABLE IF EXISTS heads", 1),
        ("DROP TABLE old_commits", 1),
        ("user_version = 3", 1),
        ("journal_mode", 1),
    ],
)
def test_a_kill_during_the_upgrade_loses_nothing(statement, count, tmp_path, capsys):
    path = unpacked("1-library", tmp_path)
    expected = originals(path)
    killed = subprocess.run([sys.executable, "-c", KILLED, path, statement, str(count)], check=False)

    assert killed.returncode == -signal.SIGKILL
    assert_holds(path, expected, capsys)


@pytest.mark.parametrize("version", VERSIONS)
def test_a_release_can_change_nothing_in_a_file_that_it_still_has_open(version, tmp_path):
    path = unpacked(f"{version}-library", tmp_path)
    with closing(sqlite3.connect(path)) as old:
        old.execute("PRAGMA foreign_keys = ON")
        old.execute("SELECT * FROM conversations").fetchall()
        assert Archive(path).conversations()
        upgraded = list(old.iterdump())
        for statements in OLD_WRITES[version]:
            with pytest.raises(sqlite3.OperationalError, match=r"no such|columns"), old:
                list(map(old.execute, statements))
        assert list(old.iterdump()) == upgraded


@pytest.mark.parametrize("version", VERSIONS)
def test_the_record_of_a_setup_still_leads_back_to_the_config_before_it(version, tmp_path):
    saved = json.loads(text := (FOLDER / f"{version}-setup.json").read_text())
    SetupRecord.path(tmp_path).parent.mkdir()
    SetupRecord.path(tmp_path).write_text(text)
    for _ in range(2):  # as it was stored, and as it is then written anew
        record = SetupRecord.read(tmp_path)
        assert record.is_as_written(saved["written"]) and record.original(saved["written"]) == saved["original"]
        assert [list(change.key) for change in record.changes] == [row["key"] for row in saved["changes"]]


@pytest.mark.parametrize("version", VERSIONS)
def test_a_saved_audit_is_still_compared_with(version, tmp_path, capsys):
    request = json.loads((FOLDER / "request.json").read_text())
    request["tools"].append({"type": "function", "function": {"name": "cancel", "parameters": {}}})
    (grown := tmp_path / "request.json").write_text(json.dumps(request))
    assert main(["audit", str(grown), "--json", "--diff", str(FOLDER / f"{version}-audit.json")]) == 0
    assert [row["name"] for row in json.loads(capsys.readouterr().out)["diff"]["rows"] if row["kind"] == "tool"] == [
        "cancel"
    ]


def test_a_migration_imports_no_code_that_may_change():
    for path in Path(migrations.__file__).parent.glob("format_*.py"):
        imports = [node for node in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(node, ast.ImportFrom)]
        assert all(node.level <= 1 and "hermes_lean" not in (node.module or "") for node in imports), path.name
