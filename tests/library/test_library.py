"""The public library, through the real SDKs."""

import os
import subprocess
import sys
from pathlib import Path

import anthropic
import openai
import pytest
from proxy.harness import PARAMETERS, TOOLS, assert_prefix_holds, chat_body
from rig import Call, Fail, Say

import hermes_lean
from hermes_lean import Lean, LeanError, audit, run_script, search_tools

EXAMPLE = Path(__file__).parents[2] / "examples/agent.py"
ANTHROPIC_TOOLS = [{"name": name, "description": text, "input_schema": PARAMETERS} for name, text in TOOLS.items()]


def sdk(model):
    return openai.OpenAI(base_url=model.url, api_key="k", max_retries=0)


def test_the_example_reads_a_file_that_is_larger_than_its_window(make_model, tmp_path):
    model = make_model(4_096)
    (tmp_path / "log.txt").write_text("All is well.\n" * 3_000 + "The key is under the heron.\n" + "Fine.\n" * 3_000)
    recall = Call("recall", {"query": "key"})
    model.play(Call("read_file", {"path": "log.txt"}), recall, Say("Under the heron."), Say("Welcome."))
    env = os.environ | {"OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": "k", "NO_PROXY": "127.0.0.1"}
    lines = "Read log.txt: where is the key?\nthanks\n"
    done = subprocess.run(
        [sys.executable, EXAMPLE, "m"], input=lines, cwd=tmp_path, env=env, capture_output=True, text=True
    )

    assert done.stdout == "Under the heron.\nWelcome.\n", done.stderr
    assert "under the heron" in model.result(recall)
    assert not model.overflows
    assert_prefix_holds(model.requests)


def test_importing_the_package_loads_nothing_and_the_library_needs_no_other_package():
    code = """
import sys
import hermes_lean
assert [name for name in sys.modules if name.startswith("hermes_lean.")] == []
for name in hermes_lean.__all__:
    getattr(hermes_lean, name)
hermes_lean.Lean().turn({"messages": [{"role": "user", "content": "hi"}], "tools": [{"name": "t"}]})
assert not any(name.startswith("hermes_lean.hermes") for name in sys.modules)
"""
    source = Path(hermes_lean.__file__).parents[1]
    subprocess.run([sys.executable, "-S", "-c", code], env={"PYTHONPATH": str(source)}, check=True)


def test_a_turn_can_be_streamed_by_hand_with_sdk_objects_in_the_history(model):
    model.play(Call("request_toolset", {"tool_name": "share_flight"}, thinking="Hm."), Say("Ready."), Say("Bye."))
    client, lean, messages = anthropic.Anthropic(base_url=model.root, api_key="k"), Lean(model.url), []
    for text in ("hello", "thanks"):
        messages.append({"role": "user", "content": text})
        turn = lean.turn({"model": "m", "max_tokens": 500, "messages": messages, "tools": ANTHROPIC_TOOLS})
        while turn.response is None:
            with client.messages.stream(**turn.request) as stream:
                turn.receive(final := stream.get_final_message())
        messages.append({"role": "assistant", "content": final.content})

    assert turn.response["content"][0]["text"] == "Bye."
    assert ["share_flight" in request.tools for request in model.requests] == [False, True, True]
    assert_prefix_holds(model.requests[1:])
    assert len(messages) == 4
    with pytest.raises(LeanError, match="has its response"):
        turn.receive(final)


def test_an_overflow_is_refitted_and_other_errors_are_the_callers(make_model):
    model = make_model(4_096, props=False)
    request, send = chat_body("A long letter. " * 3_000), sdk(model).chat.completions.create
    response = Lean().complete(send, request)
    assert (response["choices"][0]["message"]["content"], len(model.overflows)) == ("Done.", 1)
    assert "archived whole" in response["hermes_lean"]["notices"][0]
    assert request == chat_body("A long letter. " * 3_000)

    model.play(Fail(429))
    with pytest.raises(openai.RateLimitError):
        Lean().complete(send, chat_body())


def test_users_share_no_conversation(model):
    model.play(Call("recall", {"query": "x"}), Say("Hi."))
    lean, send, request = Lean(), sdk(model).chat.completions.create, chat_body()
    reply = lean.complete(send, request, user="ann")["choices"][0]["message"]
    request["messages"] += [reply, {"role": "user", "content": "thanks"}]
    for user in ("bob", "ann"):
        lean.complete(send, request, user=user)
    assert [len(request.calls) for request in model.requests[2:]] == [0, 1]


def test_audit_search_and_scripts_take_the_tools_of_a_request():
    report = audit({"system": "Be brief.", "messages": [], "tools": ANTHROPIC_TOOLS})
    assert report["tokens"]["tools"] == sum(row["tokens"] for row in report["tools_breakdown"]) > 5_000
    assert search_tools("renew my contract", ANTHROPIC_TOOLS, top=1) == ["renew_contract"]
    code = "from hermes_tools import fetch_ticket\nprint(fetch_ticket('7')['name'])"
    assert (
        run_script(code, ANTHROPIC_TOOLS, lambda name, arguments: {"name": name + arguments["key"]}).text
        == "fetch_ticket7\n"
    )


def test_a_scripts_limits_and_archive_are_arguments():
    kept = {}

    def run(code, **options):
        code = f"from hermes_tools import fetch_ticket, load_result\n{code}"
        return run_script(code, ANTHROPIC_TOOLS, lambda *_: "ok", **options)

    assert run("while True: fetch_ticket('7')", calls=3).stopped == "calls"
    assert run("while True: print('x')", output_bytes=100).stopped == "output"
    assert run("print('x' * 900)", shown_chars=100, archive=lambda text: kept.update(m1=text) or "m1").archived_as
    assert run("print(len(load_result('m1')))", load_archived=kept.get).output == "901\n"


@pytest.mark.parametrize(
    ("act", "words"),
    [
        (lambda: Lean(settings={"windw": 1}), "did you mean window"),
        (lambda: Lean(max_rounds=0), "max_rounds"),
        (lambda: Lean().turn("hello"), "not str"),
        (lambda: Lean().turn(chat_body(n=2)), "`n` above 1"),
        (lambda: Lean().turn(chat_body(), api="gemini"), "chat | anthropic"),
        (lambda: Lean().turn(chat_body()).receive(iter([])), "whole response"),
        (lambda: Lean(settings={"window": 2_048}).turn({"instructions": "Obey. " * 9_000, "input": "hi"}), "not fit"),
        (lambda: search_tools("x", ["a name"]), "none of the tools"),
    ],
)
def test_wrong_use_is_named(act, words):
    with pytest.raises(LeanError) as raised:
        act()
    assert words in str(raised.value)
