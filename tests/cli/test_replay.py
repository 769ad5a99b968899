"""`hermes-lean replay`, on Hermes' own sessions and on files."""

import json
import subprocess
import sys

import pytest
from rig import Call, Say

from hermes_lean.cli import files, main
from hermes_lean.core.tokens import estimate
from hermes_lean.hermes.stored_sessions import read_session

MESSAGES = [
    {"role": "system", "content": "Sé breve."},
    {"role": "user", "content": "¿Qué hora es?"},
    {"role": "assistant", "content": "Las tres."},
    {"role": "user", "content": "Gracias."},
    {"role": "assistant", "content": "De nada."},
]
LINES = "\n".join(json.dumps(message, ensure_ascii=False) for message in MESSAGES)


def replay(capsys, tmp_path, content, *options):
    file = tmp_path / "saved.json"
    file.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    status = main(["replay", str(file), *options])
    printed = capsys.readouterr()
    return status, printed.out + printed.err


def test_stored_sessions_are_judged_before_setup_and_nothing_changes(model, make_home):
    home = make_home(model, plugin=False)
    model.play(Call("terminal", {"command": "echo one"}), Say(), Say("Welcome."))
    sent = home.chat(["Run echo one.", "thanks"], env={"HERMES_INTERACTIVE": ""}).requests  # the tools of `try`
    before = {path: path.read_bytes() for path in (home.config_file, home.path / "state.db")}

    report = json.loads(home.run("hermes-lean", "replay", "--json", "--days", "1").stdout)

    assert [session["name"] for session in report["sessions"]] == ["rig"]
    assert report["stock"]["requests"] == report["lean"]["requests"] == 3
    assert report["stock"]["prompt_tokens"] == pytest.approx(
        sum(estimate(request.prompt) for request in sent), rel=0.05
    )
    assert report["lean"]["prompt_tokens"] < report["stock"]["prompt_tokens"] / 4
    assert all(path.read_bytes() == content for path, content in before.items())
    assert not (home.path / "hermes-lean").exists()


@pytest.mark.parametrize("plugin", [False, True])
def test_a_compressed_session_is_read_as_it_was_held(model, make_home, plugin):
    home = make_home(model, plugin=plugin, config={"compression": {"in_place": True, "protect_last_n": 2}})
    said = [f"Part {number}: " + "all is quiet on this sheet. " * 1_100 for number in range(5)]
    home.chat([*said, "/compress", "yes", "yes"])

    messages = read_session(home.path, "rig")["messages"]

    assert any(message["compacted"] for message in messages)
    assert [message["content"].strip() for message in messages[::2]] == [*map(str.strip, said), "yes", "yes"]


@pytest.mark.parametrize(
    "content",
    [
        {"id": "a", "messages": MESSAGES},
        {"request": {"body": {"messages": MESSAGES}}},
        [MESSAGES],
        [*MESSAGES, {"role": "session_meta", "content": None}],
        {"system_prompt": "Sé breve.", "messages": MESSAGES[1:]},
        LINES.encode(),
        (LINES + "\n\n").replace("\n", "\r\n").encode("utf-8-sig"),
        LINES.encode("utf-16"),
    ],
)
def test_a_transcript_gives_the_same_figures_however_it_was_saved(capsys, tmp_path, content):
    plain = json.loads(replay(capsys, tmp_path, MESSAGES, "--json")[1])
    assert json.loads(replay(capsys, tmp_path, content, "--json")[1])["lean"] == plain["lean"]
    assert plain["lean"]["requests"] == 2


def test_the_limit_on_size_is_for_each_session_of_json_lines(capsys, tmp_path, monkeypatch):
    line = json.dumps({"messages": MESSAGES}) + "\n"
    monkeypatch.setattr(files, "MAX_CHARS", len(line))
    assert len(json.loads(replay(capsys, tmp_path, line.encode() * 3, "--json")[1])["sessions"]) == 3
    status, text = replay(capsys, tmp_path, [{"messages": MESSAGES}] * 3)
    assert status == 2 and "larger than the limit" in text


def test_sessions_come_through_a_pipe():
    lines = (json.dumps({"messages": MESSAGES}) + "\r\n") * 2
    command = [sys.executable, "-m", "hermes_lean", "replay", "--json", "-"]
    done = subprocess.run(command, input=lines.encode("utf-16"), capture_output=True, check=True)
    assert [session["lean"]["requests"] for session in json.loads(done.stdout)["sessions"]] == [2, 2]


def test_the_report_has_the_users_prices_and_says_what_is_modelled(capsys, tmp_path):
    stock = json.loads(replay(capsys, tmp_path, MESSAGES, "--json", "--prices", "0,2000000")[1])["stock"]
    assert stock["cost"] == 2 * stock["uncached_tokens"]
    status, text = replay(capsys, tmp_path, MESSAGES, "--window", "8192")
    assert status == 0 and all(words in text for words in ("window of 8,192", "given 64,000", "Modelled:"))


def test_a_local_servers_speed_gives_the_time_waited_and_uses_the_pauses(capsys, tmp_path):
    timed = [{**message, "timestamp": 60 * place} for place, message in enumerate(MESSAGES)]
    hosted, local = (json.loads(replay(capsys, tmp_path, timed, "--json", *more)[1]) for more in ([], ["--speed", "1"]))
    assert local["lean"]["waited_tokens"] < hosted["lean"]["waited_tokens"] == hosted["lean"]["uncached_tokens"]
    row = next(
        line for line in replay(capsys, tmp_path, timed, "--speed", "1")[1].splitlines() if "Time waited" in line
    )
    assert f"{local['stock']['waited_tokens']} s" in row and f"{local['lean']['waited_tokens']} s" in row


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ({"tools": []}, [], "saved.json is not a session"),
        ([{"messages": MESSAGES}, {"messages": [{}]}], [], "item 2: message 1 has no role"),
        ([*MESSAGES, {"role": "Assistant", "content": "Adiós."}], [], "message 6 has the role 'Assistant'"),
        ([{"role": "user", "content": [{"type": "tool_result"}]}], [], "Anthropic's format"),
        (MESSAGES, ["--set", "loading=brigde"], "loading is 'brigde'; allowed: auto | native | bridge"),
        (f"{LINES}\n\n{{cut".encode(), [], f"at line {len(MESSAGES) + 2}, column 2"),
        (f"{LINES}\n".encode() * 200 + b"\xe9", [], f"not UTF-8 text (line {200 * len(MESSAGES) + 1})"),
        (MESSAGES, ["--set", "loading"], "KEY=VALUE"),
        (MESSAGES, ["--set", "compression.threshold=2"], "compression.threshold is '2'"),
        (MESSAGES, ["--days", "3"], "needs a `timestamp`"),
    ],
)
def test_bad_input_is_refused_with_its_cause(capsys, tmp_path, content, options, cause):
    status, text = replay(capsys, tmp_path, content, *options)
    assert status == 2 and cause in text
