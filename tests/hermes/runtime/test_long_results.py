"""Long results and the state of the work, in real Hermes."""

import json
import re

from rig import Call, Parallel, Say


def folder_with_rules(home, name, lines):
    (home.work / name).mkdir()
    (home.work / name / "AGENTS.md").write_text(f"Sign each change in {name} with a date.\n")
    (home.work / name / "big.txt").write_text("".join(f"row {row} of {name} is quiet\n" for row in range(lines)))


def test_a_folders_rules_outlast_the_long_result_that_brought_them(make_model, make_home):
    model = make_model(16_384)
    home = make_home(model)
    calls = {
        "shell": Call("terminal", {"command": "cat shell/big.txt"}),
        "pages": Call("read_file", {"path": "pages/big.txt", "limit": 2_000}),
    }
    for name in calls:
        folder_with_rules(home, name, 1_800)
    busy = [
        Call("terminal", {"command": f"ls shell/ pages/; seq -f 'order %g is packed' {n}000 {n}250"})
        for n in range(1, 9)
    ]
    model.play(*calls.values(), *busy, Say())
    chat = home.chat(["Read the files in the terminal."])

    assert all(f"Sign each change in {name}" in model.result(call) for name, call in calls.items())
    assert chat.requests[-1].text.count('source="rules in') == 2
    assert all(f"Sign each change in {name}" in chat.requests[-1].text for name in calls)


def test_rules_reach_the_model_where_a_whole_round_was_too_long(make_model, make_home):
    model = make_model(16_384)
    home = make_home(model)
    names = [f"part{number}" for number in range(4)]
    for name in names:
        folder_with_rules(home, name, 260)
    model.play(Parallel(*(Call("terminal", {"command": f"cat {name}/big.txt"}) for name in names)), Say())
    chat = home.chat(["Read the files in the terminal."])

    assert all(f"Sign each change in {name}" in chat.requests[-1].text for name in names)


def test_the_log_has_the_shells_folder_a_scripts_changes_and_a_running_process(make_model, make_home):
    model = make_model(8_192)
    home = make_home(model)
    (home.work / "app").mkdir()
    (home.work / "app/old.txt").write_text("old")
    (home.work / "app/same.txt").write_text("same")
    (home.work / "app/fix.sh").write_text("echo new > made.txt; rm old.txt")
    serve = Call("terminal", {"command": "sleep 20", "background": True})
    busy = [Call("terminal", {"command": f"seq -f 'order %g is packed' {n}000 {n}170"}) for n in range(1, 9)]
    model.play(Call("terminal", {"command": "cd app && sh fix.sh"}), serve, *busy, Say())
    text = home.chat(["Run the fix in the terminal."]).requests[-1].text

    changed = re.search("Files changed.*", text)[0]
    assert "made.txt" in changed and "old.txt" in changed and "same.txt" not in changed
    assert re.search(rf"shell's directory after m\d+: {re.escape(str(home.work))}/app\n", text)
    assert f"id {json.loads(model.result(serve))['session_id']}," in text
