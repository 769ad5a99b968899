import json
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from engine.simulated import Agent, prose, work
from rig import Call

from hermes_lean.archive import database, migrations
from hermes_lean.archive.tables import Archive
from hermes_lean.cli import main
from hermes_lean.errors import ArchiveError
from hermes_lean.wire import FORMATS

AWKWARD = "nul \0, lone \ud83d, CRLF \r\n, escape \x1b[2J, 中文 marker 数据库端口"
WORKER = """
import sys
from pathlib import Path
from engine.simulated import Agent, work
from hermes_lean.archive.tables import Archive
agent = Agent(archive=Archive(Path(sys.argv[1])), name=sys.argv[2])
for number in range(int(sys.argv[3])):
    work(agent, 1, start=number)
    print(number, agent.conversation.store.last_error, flush=True)
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "archive.db"


def worker(path, name, turns):
    command = [sys.executable, "-c", WORKER, str(path), name, str(turns)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=Path(__file__).parents[1])


def migrate_onto_a_full_disk(connection):
    migrations.migrate(connection)
    if connection.execute("PRAGMA database_list").fetchone()[2]:
        connection.execute("PRAGMA max_page_count = 1")


def run(capsysbinary, path, *arguments, status=0):
    assert main([*arguments, "--archive", str(path)]) == status
    captured = capsysbinary.readouterr()
    return (captured.out + captured.err).decode("utf-8", "surrogatepass")


def test_any_text_comes_back_byte_for_byte_after_a_restart_and_a_day(path, capsysbinary):
    agent = Agent(archive=Archive(path))
    agent.turn("Run it.", (Call("terminal", {"command": "x"}), AWKWARD))
    with closing(sqlite3.connect(path)) as raw, raw:
        raw.execute("UPDATE conversations SET updated = updated - 86400 * 400")
    agent.archive = Archive(path)
    agent.restart()

    assert AWKWARD in agent.ask("recall", id="m3") and AWKWARD in agent.ask("recall", query="端口")
    assert run(capsysbinary, path, "archive", "show", "chat", "m3") == AWKWARD
    assert json.loads(run(capsysbinary, path, "archive", "export").splitlines()[2])["text"] == AWKWARD
    assert "\x1b" not in run(capsysbinary, path, "archive", "search", "marker") + run(
        capsysbinary, path, "archive", "show", "chat"
    )


def test_taking_in_one_history_twice_stores_it_once_and_still_fits():
    source, agent = Agent(window=1_000_000), Agent()
    work(source, 40)
    agent.history = [*source.history, ("user", "go on")]
    for _ in range(3):
        agent.restart()
        assert agent.prepare().tokens < 8_192 - 512
    assert agent.archive.size(1)[0] == len(agent.history) and agent.requests[0] == agent.requests[2]


def test_another_result_of_the_same_length_under_the_same_call_id_is_archived_too():
    agent = Agent()
    agent.turn("Roll.", (Call("terminal", {"command": "roll"}, id="call_0"), "rolled three"))
    agent.history[2] = ("result", "call_0", "rolled seven")
    assert "rolled seven" in agent.ask("recall", query="seven")


def test_recall_sees_its_own_conversation_and_a_continuation_sees_its_source():
    first = Agent()
    first.turn("The vault code is 7391.")
    other = Agent(archive=first.archive, name="other")
    other.turn("hello")
    first.archive.fork("chat", "continued", "")
    continued = Agent(archive=first.archive, name="continued")
    continued.history = list(first.history)
    first.archive.delete([1])

    assert "7391" not in other.ask("recall", query='vault code" OR *') + other.ask("recall", id="m1")
    assert "7391" in continued.ask("recall", query="vault code")


@pytest.mark.parametrize("turns", [12, 14, 17])
def test_a_kill_loses_nothing_that_was_sent(path, turns):
    with worker(path, "chat", 10_000) as process:
        for _ in range(turns):
            process.stdout.readline()
        process.send_signal(signal.SIGKILL)
    agent = Agent(archive=Archive(path))
    store = agent.conversation.store
    store.refresh()
    results = [store.read(item).text for item in store.stored_messages if item.source]

    assert len(results) >= turns and store.state.carry
    assert results == [json.dumps({"content": prose(600, f"part{number}")}) for number in range(len(results))]


def test_two_processes_and_twenty_chats_share_one_archive(path):
    processes, archive = [worker(path, f"process{number}", 25) for number in range(2)], Archive(path)

    def chat(number):
        agent = Agent(archive=archive, name=f"chat{number}")
        agent.turn(f"My locker is locker{number}x.")
        work(agent, 8)
        return agent.ask("recall", query=" ".join(f"locker{other}x" for other in range(20)))

    with ThreadPoolExecutor(20) as pool:
        answers = list(pool.map(chat, range(20)))
    assert all(answer.count("My locker") == 1 and f"locker{number}x" in answer for number, answer in enumerate(answers))
    assert [process.communicate()[0].splitlines()[-1] for process in processes] == ["24 ", "24 "]
    assert [archive.size(archive.find(f"process{number}").id)[0] for number in range(2)] == [100, 100]


def test_one_conversation_in_two_processes_takes_turns(path):
    here, there = Agent(archive=Archive(path)), Agent(archive=Archive(path))
    there.history = here.history
    for number in range(6):
        work((here, there)[number % 2], 2, start=2 * number)
    assert here.archive.size(1)[0] == len(here.history)


@pytest.mark.parametrize("trouble", ["full", "locked"])
def test_when_the_archive_cannot_be_written_the_user_is_told_and_it_catches_up(path, monkeypatch, trouble):
    monkeypatch.setattr(database, "_WAIT_SECONDS", 0.01)
    agent = Agent(archive=Archive(path))
    agent.turn("hello")
    with monkeypatch.context() as patch, closing(sqlite3.connect(path)) as other:
        if trouble == "locked":
            other.execute("BEGIN IMMEDIATE")
        else:
            patch.setattr(database, "migrate", migrate_onto_a_full_disk)
            agent.archive.database.close()
        work(agent, 14)
        assert "part2 line" in agent.ask("recall", query="part2") and agent.requests[-1].tokens < 8_192
        with pytest.raises(ArchiveError, match="nothing was compacted"):
            agent.conversation.compact_host_history(
                agent.body(), FORMATS[agent.api_mode], agent.context, agent.host, ""
            )
    agent.turn("thanks")

    (notice,) = [text for text in agent.conversation.take_notices() if "cannot be written" in text]
    assert {"full": "free some disk space", "locked": "another process holds it"}[trouble] in notice
    assert agent.archive.size(1)[0] == len(agent.history)


def test_migrations_run_in_order_and_a_newer_format_is_refused(path, monkeypatch):
    Agent(archive=Archive(path)).turn("hello")
    with monkeypatch.context() as patch:
        later = (("CREATE TABLE later (a)",), ("INSERT INTO later SELECT name FROM conversations",))
        patch.setattr(migrations, "MIGRATIONS", migrations.MIGRATIONS + later)
        with Archive(path).database.reading() as connection:
            assert connection.execute("SELECT a FROM later").fetchall() == [("chat",)]
    with pytest.raises(ArchiveError, match="newer hermes-lean"):
        Archive(path).conversations()


def test_the_user_lists_searches_prunes_and_deletes(path, capsysbinary):
    archive = Archive(path)
    for name in ("monday", "tuesday", "thursday"):
        Agent(archive=archive, name=name).turn(f"The word of {name} is secret{name}.")
    with archive.database.writing() as connection:
        connection.execute("UPDATE conversations SET updated = 1 WHERE name = 'monday'")

    (hit,) = json.loads(run(capsysbinary, path, "archive", "search", "secrettuesday", "--json"))
    assert (hit["conversation"], hit["id"]) == ("tuesday", "m1")
    assert "2 conversations start with 't'" in run(capsysbinary, path, "archive", "delete", "t", "--yes", status=2)
    run(capsysbinary, path, "archive", "prune", "--days", "30", "--yes")
    run(capsysbinary, path, "archive", "delete", "tu", "--yes")
    assert [row["conversation"] for row in json.loads(run(capsysbinary, path, "archive", "list", "--json"))] == [
        "thursday"
    ]
    assert not any(
        b"secretmondai" in file.read_bytes() or b"secrettuesday" in file.read_bytes() for file in path.parent.iterdir()
    )


def test_savings_shows_size_fresh_tokens_and_cost_apart(path, capsysbinary):
    agent = Agent(window=65_536, archive=Archive(path))
    agent.history.append(("user", prose(14_000)))
    agent.prepare()
    usage = {"prompt_tokens": 15_000, "prompt_tokens_details": {"cached_tokens": 14_700}}
    agent.conversation.receive({"choices": [{"message": {"content": "Hi."}}], "usage": usage})
    reported = json.loads(run(capsysbinary, path, "savings", "--json"))["reported"]
    assert reported == {"requests": 1, "tokens": 15_000, "cached": 14_700, "uncached": 300, "cost": 1_845}


def test_savings_shows_a_loss_with_its_extra_turns_and_cache_breaks(path, capsysbinary):
    agent = Agent(window=65_536, archive=Archive(path))
    agent.turn("hello", answer=prose(15_000))  # reading this again costs far more than the hidden tools save
    agent.ask("request_toolset", tool_name="terminal")
    agent.system += " It is late."
    agent.ask("recall", query="quiet")
    report = run(capsysbinary, path, "savings")

    assert "LOSS" in next(line for line in report.splitlines() if line.startswith("Cost"))
    assert "1 to load tools, 1 to recall" in report and "loaded terminal" in report and "prompt at byte 17" in report
