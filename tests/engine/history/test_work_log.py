"""After a compaction, the log tells the state of the work and what was called, and concludes nothing."""

import json
import re

import pytest
from engine.simulated import Agent, prose, run, tool
from rig import Call

from hermes_lean.core.history.results.facts import Kind
from hermes_lean.core.messages import Fact
from hermes_lean.core.wording import Wording
from hermes_lean.engine.host import Host

STARTED = json.dumps({"output": "Background process started", "session_id": "proc_7a", "pid": 41, "exit_code": 0})
SERVE = Call("terminal", {"command": "npm run dev"})
CODEX = "Chunk ID: 1f\nWall time: 1 seconds\nProcess {}\nOutput:\n"


def agent_with_tools(window=16_384):
    agent = Agent(window=window)
    agent.tools += [tool(name, "Does it.") for name in ("patch", "process", "mcp__drive__delete", "mcp__app__todos")]
    return agent


def log_of(agent, rounds=24):
    steps = [run(f"make step{number}", prose(agent.window // 12, f"step{number}")) for number in range(rounds)]
    return re.search(r"log of your earlier calls.*\n((?s:.*?))\n</lean", agent.turn("Build.", *steps).text)[1]


def log_after(*steps, window=16_384):
    agent = agent_with_tools(window)
    agent.turn("Start.", *steps)
    return log_of(agent)


def test_calls_that_differ_in_an_option_or_an_argument_each_have_their_line():
    mails = [run(f"mail --to={name} notice.txt", "Sent.") for name in ("ana", "bo")]
    elsewhere = Call("terminal", {"command": "mail --to=bo notice.txt", "workdir": "/old"}), "Sent."
    log = log_after(*mails, elsewhere)
    assert re.search(r'to=ana notice.txt -> exit 0: “Sent.”\n.*to=bo notice.txt ->.*\n.*{"workdir": "/old"}', log)


@pytest.mark.parametrize("window", [8_192, 16_384])
def test_a_failure_outlasts_other_commands_and_is_never_shown_without_the_run_after_it(window):
    failing = run("source v/bin/activate && python -m pytest tests/a.py", "FAILED tests/a.py::test_sum\n1 failed", 1)
    version = run("python --version", "Python 3.12.1")
    assert "test_sum" in log_after(failing, version, window=window)
    fix = Call("patch", {"path": "a.py", "old_string": "1", "new_string": "2"})
    log = log_after(failing, fix, run("python -m pytest -q", "216 passed"), version, window=window)
    assert re.search(r"test_sum(?s:.*)216 passed", log)


@pytest.mark.parametrize(
    "row",
    [
        "FAILED tests/test_pay.py::{} - AssertionError: the totals differ by one cent",
        "--- FAIL: {} (0.00s)",
        "test pay::{} ... FAILED",
        "  ● pay › {}",
        "FAIL: {} (tests.Pay)",
    ],
)
def test_a_few_failing_tests_are_all_named(row):
    names = ["test_round", "test_refund", "test_rate", "test_tax"]
    output = "\n".join(f"{row.format(name)}\n{prose(400)}" for name in names) + "\n===== 4 failed, 9 passed ====="
    log = log_after(run("check", output, 1), window=8_192)
    assert all(name in log for name in names) and "“4 failed, 9 passed”" in log


def test_a_command_is_whole_with_its_line_ends_and_missing_calls_are_counted():
    command = f"cd /srv/shop\nrsync -a {' '.join(f'--exclude=part{number}' for number in range(9))} . backup:"
    log = log_after(run(command, "refused", 12), window=32_768)
    assert command.replace("\n", " ⏎ ") in log and "cd /srv/shop" in log.splitlines()[-1]
    assert re.search(r"\(\d+ others are not shown\)", log_of(agent_with_tools(8_192), 60))


def test_output_that_reads_like_a_failure_is_only_quoted():
    log = log_after((Call("terminal", {"command": "tail old.log"}), "Error: disk full\nexit code 3"))
    assert "tail old.log -> “Error: disk full” “exit code 3”\n" in log


def test_a_strangers_tool_is_not_said_to_change_a_file_or_to_hold_the_todo_list():
    agent = agent_with_tools()
    todos = Call("mcp__app__todos", {}), json.dumps({"todos": [{"content": "Buy milk", "status": "pending"}]})
    agent.turn("Start.", Call("mcp__drive__delete", {"path": "a.py"}), todos)
    log = log_of(agent)
    assert "Files changed" not in log and "mcp__drive__delete" in log and "todo list" not in agent.requests[-1].text


def test_files_that_commands_name_for_writing_are_listed():
    log = log_after(run("sed -i 's/a/b/' app.py && sort in.txt > out.txt 2>/dev/null; rm -f old.py", ""))
    assert set(re.findall(r"(\S+) \(m\d+\)", log.splitlines()[0])) == {"app.py", "out.txt", "old.py"}


@pytest.mark.parametrize(
    ("start", "process", "end"),
    [
        (STARTED, "proc_7a", '{"status": "exited", "exit_code": 1}'),
        (CODEX.format("running with session ID 7394"), "7394", CODEX.format("exited with code 0")),
        ("Command running in background with ID: b12f. Output goes to a file.", "b12f", "Successfully killed shell"),
    ],
)
def test_a_process_keeps_its_id_until_it_is_seen_to_end(start, process, end):
    agent = agent_with_tools(8_192)
    poll = Call("process", {"session_id": process}), '{"status": "running"}'
    agent.turn("Start.", (SERVE, start), poll)
    log = log_of(agent, 40)
    assert re.search(f"running.* {process}, .*npm run dev", log) and "dev -> exit 0" not in log
    agent.turn("Stop it.", (Call("process", {"session_id": process}), end))
    assert "Still running" not in log_of(agent)


def test_the_hosts_report_ends_a_process():
    agent = agent_with_tools()
    agent.turn("Start.", (SERVE, STARTED))
    agent.turn("[IMPORTANT: Background process proc_7a exited (exit code 1).\nOutput:\nport in use]")
    assert "Still running" not in log_of(agent)


def test_identifiers_are_those_that_could_not_be_guessed():
    order = json.dumps({"note": prose(100), "refund_id": "RF88213", "paid": "never", "log": "/usr/lib/some_module.py"})
    source = Call("read_file", {"path": "a.py"}), json.dumps({"content": "# https://example.org/licence\nmy_name = 1"})
    log = log_after((Call("mcp__shop__get_order", {"id": "7"}), order), source)
    assert log.splitlines()[-1] == "Identifiers: refund_id=RF88213 (m3)"


def test_what_an_earlier_release_cut_keeps_its_bytes_until_the_next_compaction():
    agent = Agent(window=16_384)
    exam = run("show exam", "Ann PASSED\nBob PASSED")
    agent.turn("Start.", *(run(f"make {number}", prose(1_000, f"m{number}")) for number in range(5)), exam)
    store = agent.conversation.store
    next(
        stored for stored in reversed(store.stored_messages) if stored.source
    ).short = "2 lines of passing tests left out"
    store.state.reading = 2
    for number in range(12):
        request = agent.turn("Go on.", run(f"step {number}", prose(1_000, f"s{number}")))
        assert ("passing tests" in request.text) == (not agent.conversation.state.compaction_count)
    assert agent.conversation.state.compaction_count


def test_a_folders_rules_stay_while_the_shell_is_in_it():
    class InLedger(Host):
        def observed(self, result):
            return [Fact(Kind.FOLDER, "/repo/ledger", "")]

    agent = Agent(host=InLedger())
    call, result = run("cd ledger/", "")
    agent.turn("Start.", (call, f"{result}\n\n[Subdirectory context discovered: ledger/AGENTS.md]\nCount in cents."))
    assert "/repo/ledger" in log_of(agent) and "Count in cents." in agent.requests[-1].text


def test_only_a_shells_command_is_read_for_files_and_folders():
    script = Call("mcp__shop__get_order", {"code": "cd = 1\nif cd > limit:\n    rm = 2"}), "done"
    assert log_after(script).startswith("Calls") and "last cd" not in log_after(script)


def test_an_answer_is_not_repeated_cut_short():
    answer = f"Yes, delete them all, the old ones and the new ones, {'every one, ' * 8}but not before Friday."
    agent = agent_with_tools()
    agent.tools.append(tool("clarify", "Ask.", "question"))
    agent.turn("Start.", (Call("clarify", {"question": "Delete?"}), json.dumps({"user_response": answer})))
    assert "clarify" in (log := log_of(agent)) and "Yes, delete" not in log and answer in agent.requests[-1].text


@pytest.mark.parametrize("padding", [*range(220, 260, 8), *range(30, 70, 8)])
def test_a_cut_in_a_long_command_leaves_no_part_of_a_secret_unmasked(padding):
    def redact(text, is_file):
        return re.sub(r"sk-\w+|(?<=--password )\S+", "***", text)

    secret = "sk-" + "Q" * 70 if padding > 100 else "--password " + "Q" * 12
    agent = Agent(wording=Wording(redact=redact))
    agent.turn("Start.", run(f"deploy {'--flag ' * 80}{secret} {'x' * padding}", "refused", 1))
    assert "deploy" in (log := log_of(agent)) and "QQ" not in log
