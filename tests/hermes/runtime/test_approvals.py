"""In Hermes, a change that follows a push passes its approval gate, or is confirmed in the chat."""

import json

import pytest
from rig import RELEASE, Call, Mcp, Python, Say
from rig.request import ANTHROPIC, CHAT, RESPONSES

needs_approval_gate = pytest.mark.skipif(RELEASE < (0, 18), reason="plugins cannot ask for approval yet")

DENIAL = Say("I don't have access to your files.")
ANSWERING = """
    from tools.terminal_tool import set_approval_callback
    questions, answers = [], iter({answers!r})
    set_approval_callback(lambda _, description, **__: questions.append(description) or next(answers))
"""
BLOCKING_PLUGIN = """
    from hermes_cli.plugins import get_plugin_manager
    block = lambda args, **_: {"action": "block", "message": "Not that."} if "d.log" in str(args) else None
    get_plugin_manager()._hooks.setdefault("pre_tool_call", []).append(block)
"""


def remove(name):
    return Call("terminal", {"command": f"rm {name}.log"})


def home_with_logs(model, make_home, **options):
    home = make_home(model, settings={"assist": "on"}, **options)
    for name in "abcd":
        (home.work / f"{name}.log").write_text("keep me\n")
    return home


def logs(home):
    return "".join(sorted(file.stem for file in home.work.glob("*.log")))


@needs_approval_gate
def test_the_gate_shows_each_change_and_remembers_one_program(model, make_home):
    [peek, change] = Mcp(2).entries()
    home = home_with_logs(model, make_home, mcp={"shop": Mcp([peek | {"annotations": {"readOnlyHint": True}}, change])})
    reads = [Call("terminal", {"command": "cat a.log"}), Call("mcp__shop__get_invoice", {"id": 1})]
    refused = [
        remove("a"),
        Call("use_tool", {"name": "mcp__shop__list_invoice", "arguments": {"id": 1}}),
        Call("execute_code", {"code": "import os; os.remove('a.log')"}),
    ]
    chained = Call("terminal", {"command": "rm x; mv a.log x"})
    model.play(DENIAL, *reads, *refused, remove("b"), remove("c"), remove("d"), chained, Say())
    answering = Python(ANSWERING.format(answers=["deny", "deny", "deny", "session", "deny"]))
    chat = home.chat(
        [answering, Python(BLOCKING_PLUGIN), "Tidy my files.", Python("result = questions"), "/lean status"]
    )

    questions, status = chat.outputs[-2:]
    assert logs(home) == "ad" and len(questions) == 5 and questions[0].startswith('terminal {"command": "rm a.log"}')
    assert "keep me" in model.result(reads[0]) and "RAN get_invoice" in model.result(reads[1])
    assert all("BLOCKED" in model.result(call) for call in (*refused, chained)) and "denied an ability" in status
    assert "now answer their message in words" in model.result(chained)


@needs_approval_gate
def test_a_shown_change_is_refused_where_nobody_can_answer(model, make_home):
    home = home_with_logs(model, make_home)
    written = json.dumps({"name": "terminal", "arguments": remove("a").arguments})
    model.play(Say(f"My plan:\n{written}\nOK to proceed?"), Say(written), Say())
    home.chat(["Tidy my files."], env={"HERMES_INTERACTIVE": ""})
    assert logs(home) == "abcd" and model.requests[-1].text.count("no interactive user") == 2


@needs_approval_gate
def test_a_change_is_asked_about_although_its_session_has_been_closed(model, make_home):
    home = home_with_logs(model, make_home)
    model.play(DENIAL, remove("a"), Say())
    closed = """
        import sys
        sessions = next(module for name, module in sys.modules.items() if name.endswith("runtime.sessions"))
        def closing(tool_name, **_):
            if tool_name == "terminal":
                sessions.Profile.running = lambda *_: None
        from hermes_cli.plugins import get_plugin_manager
        get_plugin_manager()._hooks.setdefault("pre_tool_call", []).append(closing)
    """
    chat = home.chat([Python(closed), "Tidy my files."])
    assert logs(home) == "abcd" and len(chat.approvals) == 1


@pytest.mark.parametrize("api_mode", [CHAT, ANTHROPIC, RESPONSES])
def test_without_approvals_the_reply_asks_and_a_yes_makes_the_call_after_a_restart(model, make_home, api_mode):
    home = home_with_logs(model, make_home, api_mode=api_mode)
    yolo = {"HERMES_YOLO_MODE": "1"}
    model.play(DENIAL, remove("a"))
    [question] = home.chat(["Tidy my files."], env=yolo).outputs
    assert logs(home) == "abcd" and 'terminal {"command": "rm a.log"}' in question

    model.play(Say())
    chat = home.chat(["yes"], env=yolo)
    assert logs(home) == "bcd" and len(chat.requests) == 1


@needs_approval_gate
def test_the_gate_says_what_an_overwrite_erases_and_asks_despite_an_earlier_always(model, make_home):
    home = home_with_logs(model, make_home)
    (home.work / "a.log").write_text("keep me\n\nand me\n", "utf-8-sig", newline="\r\n")
    adds = Call("write_file", {"path": "a.log", "content": "keep me\nand me\nnew\n"})
    replaces = Call("write_file", {"path": "a.log", "content": "new\n"})
    redirects = Call("terminal", {"command": "echo new > a.log"})
    model.play(DENIAL, Call("read_file", {"path": "a.log"}), adds, replaces, redirects, Say())
    answering = Python(ANSWERING.format(answers=["session", "deny", "deny"]))
    first, *later = home.chat([answering, "Tidy my files.", Python("result = questions")]).outputs[-1]

    assert first.startswith("write_file") and "and me" in (home.work / "a.log").read_text()
    assert [question.partition(". ")[0] for question in later] == ["This ERASES at least 2 line(s) of a.log"] * 2


def test_a_question_in_the_chat_says_what_an_overwrite_erases(model, make_home):
    home = home_with_logs(model, make_home)
    model.play(DENIAL, Call("write_file", {"path": "a.log", "content": "new\n"}))
    [question] = home.chat(["Tidy my files."], env={"HERMES_YOLO_MODE": "1"}).outputs
    assert "This ERASES at least 1 line(s) of a.log." in question


def test_a_line_counts_as_erased_although_a_new_one_has_its_words(model, make_home):
    home = home_with_logs(model, make_home)
    model.play(DENIAL, Call("write_file", {"path": "a.log", "content": "do not keep me waiting\n"}))
    [question] = home.chat(["Tidy my files."], env={"HERMES_YOLO_MODE": "1"}).outputs
    assert "This ERASES at least 1 line(s) of a.log." in question
