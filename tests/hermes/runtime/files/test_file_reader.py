"""At a compaction the plugin reads the working set's files again, through Hermes' own reader."""

import json

from rig import Call, Python, Say

KEY = "sk-proj-" + "a1B2c3D4" * 6
HOOKS = """
from hermes_cli.plugins import get_plugin_manager
hooks = get_plugin_manager()._hooks
bar = lambda args, **_: {"action": "block", "message": "barred"} if "barred" in str(args.get("path")) else None
hooks.setdefault("pre_tool_call", []).append(bar)
hooks.setdefault("transform_tool_result", []).append(lambda result, **_: result.replace("Ann Lee", "[name]"))
"""


def output(count):
    return [Call("terminal", {"command": f"seq -f 'order %g packed' {n}000 {n}150"}) for n in range(1, count + 1)]


def test_files_are_shown_as_the_disk_has_them_and_as_hermes_would_show_them(make_model, make_home):
    model = make_model(8_192)
    home = make_home(model)
    (home.work / "api").mkdir()
    files = {"shop.py": "LIMIT = 10", "gone.py": "GONE = 1", "barred.py": "BARRED = 1", "api/shop.py": "UNREAD = 1"}
    for name, line in files.items():
        (home.work / name).write_text(f"{line}\nREADY = True\n")
    change = Python(f"""
        import os
        open("shop.py", "w").write("LIMIT = 20\\nOWNER = 'Ann Lee'\\nKEY = '{KEY}'\\n")
        open("mine.py", "a").write("ADDED_BY_THE_USER = 1\\n")
        os.remove("gone.py")
    """)
    reads = [Call("read_file", {"path": name}) for name in ("shop.py", "gone.py", "barred.py")]
    write = Call("write_file", {"path": "mine.py", "content": "WRITTEN = 1\n"})
    edit = Call("patch", {"path": str(home.work / "shop.py"), "old_string": "LIMIT = 20", "new_string": "LIMIT = 30"})
    model.play(*reads, write, Say(), Call("terminal", {"command": "cd api"}), *output(8), edit, Say())
    chat = home.chat(["Read the files.", change, Python(HOOKS), "Run the checks in the terminal, then fix shop.py."])

    text = chat.requests[-2].text
    assert "LIMIT = 20\nOWNER = '[name]'\n" in text and "WRITTEN = 1" in text
    assert not [word for word in ("LIMIT = 10", "GONE", "BARRED", "UNREAD", "ADDED_BY", KEY) if word in text]


def test_hermes_still_warns_of_a_file_that_changed_since_the_model_read_it(make_model, make_home):
    model = make_model(8_192)
    home = make_home(model)
    (home.work / "shop.py").write_text("LIMIT = 10\nREADY = True\n")
    change = Call("terminal", {"command": "sed -i.old s/10/20/ shop.py"})
    edit = Call("patch", {"path": "shop.py", "old_string": "LIMIT = 20", "new_string": "LIMIT = 30"})
    model.play(Call("read_file", {"path": "shop.py"}), change, *output(8), edit, Say())
    chat = home.chat(["Fix shop.py, with the terminal."])
    assert "LIMIT = 20\nREADY" in chat.requests[-2].text
    assert "modified since you last read it" in json.dumps(chat.history)
