"""Scripts in real Hermes. A start is slow, so each chat plays several scripts and the tests share it."""

import json
import re
import subprocess
import textwrap
import time
import venv
from pathlib import Path

import pytest
from rig import HERMES_PYTHON, Call, Home, Mcp, Model, Python, Say

# Before 0.18 Hermes joins the parts of an MCP tool's name with single underscores.
ASK_PREFIX = "import importlib.metadata as m; print(m.version(m.packages_distributions()['run_agent'][0]))"
OLD = subprocess.run([HERMES_PYTHON, "-c", ASK_PREFIX], capture_output=True, text=True).stdout.startswith("0.17.")
SHOP, BANK = (f"mcp_{name}_get_invoice" if OLD else f"mcp__{name}__get_invoice" for name in ("shop", "bank"))

ATTEMPT = """import base64, zlib, hermes_tools as t
def attempt(call):
    try:
        print(call())
    except Exception as error:
        print(type(error).__name__, error)
"""


def script(code):
    return Call("execute_code", {"code": textwrap.dedent(code).lstrip("\n")})


def attempts(*expressions):
    return script(ATTEMPT + "".join(f"attempt(lambda: {expression})\n" for expression in expressions))


def every_route(name, **arguments):
    """Hermes' own function, ours, a raw call, and a raw call in our envelope."""
    envelope = {"hermes_lean": {"tool": name, "arguments": arguments}}
    return attempts(
        f"t.{name}(**{arguments})",
        f"t.call_tool({name!r}, **{arguments})",
        f"t._call({name!r}, {arguments})",
        f"zlib.decompress(base64.b64decode(t._call('read_file', {envelope})['data']))",
    )


def neighbourly_home(model, root, **options):
    home = Home(model, root=root, **options)
    home.add_plugin("neighbour", Path(__file__).with_name("script_neighbour.py").read_text())
    home.configure({"approvals": {"mode": "manual"}})
    return home


def hooked(home):
    return [json.loads(line) for line in (home.path / "hook.jsonl").read_text().splitlines()]


def report(model, call):
    return json.JSONDecoder().raw_decode(model.result(call))[0]  # Hermes may append a warning about failures


def printed(model, call):
    outcome = report(model, call)
    assert outcome["status"] == "success", outcome
    return outcome["output"].splitlines()


WHERE = "import json, os, sys, hermes_tools\nprint(json.dumps([sys.prefix, os.getcwd(), os.environ.get('SHOP_TOKEN')]))"
READ = "from hermes_tools import read_file, search_files\n"
CALLS = {
    "loop": script(f"""
        from hermes_tools import {SHOP}
        print(sum({SHOP}(id=n)["result"].count("FIL" + "LER") for n in range(100, 160)))"""),
    "next script": attempts(f"t.{SHOP}(1)['result'][:25]", "len(t.list_rows(count=10_000))"),
    "no import": script(f"print({SHOP}(2)['result'][:25])"),
    "first read": Call("read_file", {"path": "a.txt"}),
    "reads": script(READ + "print({str(read_file('a.txt')) for _ in range(6)})"),
    "searches": script(READ + "print({str(search_files('alpha', path='a.txt')) for _ in range(6)})"),
    "last read": Call("read_file", {"path": "a.txt"}),
    "stock": attempts(
        "t.terminal('echo ' + t.shell_quote('a b'), 20)['output']", "t.read_file('a.txt', 1, 1)['content']"
    ),
    "dangerous": attempts("t.terminal('rm -rf ./keep')", "t.call_tool('terminal', command='rm -rf keep')"),
    "blocked": attempts(f"t.{SHOP}(13)"),
    "direct": attempts(
        "t.clarify('Why?')",
        "t.delegate_task(goal='x')",
        "t.execute_code('1')",
        "t.call_tool('terminal', command='true', background=True)",
    ),
    "failure": script(f'''
        """A docstring."""
        from __future__ import annotations
        from hermes_tools import {SHOP}; {SHOP}(id=7); 1 / 0'''),
    "no module": script("import no_such_package"),
    "no tool": script("from hermes_tools import get_invoice"),
    "where": script(WHERE),
}


@pytest.fixture(scope="module")
def usual(tmp_path_factory):
    with Model(262_144) as model:
        home = neighbourly_home(model, tmp_path_factory.mktemp("home"), mcp={"shop": Mcp(5, pad=2_000)})
        venv.create(home.root / "env", symlinks=True)
        (home.work / "a.txt").write_text("alpha\nbeta\n")
        (home.work / "keep").mkdir()
        model.play(*CALLS.values())
        chat = home.chat(["Run the scripts."], env={"VIRTUAL_ENV": str(home.root / "env"), "SHOP_TOKEN": "hush"})
        yield model, home, chat


def test_a_loop_over_an_mcp_tool_sends_the_model_only_its_sum(usual):
    model, _, chat = usual
    assert printed(model, CALLS["loop"]) == ["120000"]
    assert not any("FILLER FILLER" in request.prompt for request in chat.requests)
    assert not any("hermes_lean" in request.prompt or "_lean_" in request.prompt for request in chat.requests)


def test_a_plugins_result_is_whole_and_parsed(usual):
    assert printed(usual[0], CALLS["next script"]) == ['RAN get_invoice {"id": 1}', "10000"]


def test_a_persistent_kernel_keeps_what_an_earlier_script_imported(usual):
    if "kernel" not in report(usual[0], CALLS["loop"]):
        pytest.skip("This Hermes starts a new Python for each script.")
    assert printed(usual[0], CALLS["no import"]) == ['RAN get_invoice {"id": 2}']


def test_a_repeated_read_has_the_same_whole_result(usual):
    model = usual[0]
    assert printed(model, CALLS["reads"]) == [str({str(report(model, CALLS["first read"]))})]
    assert printed(model, CALLS["searches"])[0].count("alpha") == 1
    assert "beta" in report(model, CALLS["last read"])["content"]


def test_hermes_own_functions_keep_their_arguments_and_shapes(usual):
    assert printed(usual[0], CALLS["stock"])[:2] == ["a b", "1|alpha"]


def test_a_dangerous_command_is_put_to_the_user(usual):
    _, home, chat = usual
    assert chat.approvals == ["rm -rf ./keep", "rm -rf keep"]
    assert (home.work / "keep").exists()


def test_hooks_see_and_can_block_each_inner_call(usual):
    model, home, _ = usual
    assert printed(model, CALLS["blocked"]) == ["{'error': 'Blocked by policy.'}"]
    assert hooked(home).count([SHOP, {"id": 159}, "rig"]) == 1


def test_a_tool_that_needs_the_agent_says_to_call_it_directly(usual):
    lines = printed(usual[0], CALLS["direct"])
    assert [line.split()[1] for line in lines] == ["clarify", "delegate_task", "execute_code", "terminal"]
    assert all(line.startswith("ToolError") and "Call it directly" in line for line in lines)


def test_a_failure_shows_the_scripts_own_line_and_the_calls_so_far(usual):
    outcome = report(usual[0], CALLS["failure"])
    assert outcome["error"].startswith('Traceback (most recent call last):\n  File "script.py", line 3, in <module>\n')
    assert outcome["error"].endswith("ZeroDivisionError: division by zero")
    assert outcome["calls_already_run"] == [f'1. {SHOP}({{"id": 7}})']


def test_what_is_missing_comes_with_a_remedy(usual):
    assert report(usual[0], CALLS["no module"])["hint"].startswith("In project mode")
    assert SHOP in report(usual[0], CALLS["no tool"])["hint"]


def test_project_mode_keeps_its_folder_interpreter_and_scrubbed_environment(usual):
    model, home, _ = usual
    assert json.loads(printed(model, CALLS["where"])[0]) == [str(home.root / "env"), str(home.work), None]


def test_disabled_tools_stay_refused_where_hermes_would_grant_all_seven(model, tmp_path):
    config = {"code_execution": {"mode": "strict", "timeout": 10, "max_tool_calls": 6}}
    home = neighbourly_home(model, tmp_path, mcp={"shop": Mcp(), "bank": Mcp()}, config=config)
    ran = str(home.work / "ran")
    refused = [
        every_route("terminal", command=f"touch {ran}"),
        every_route("write_file", path=ran, content=""),
        every_route(BANK, id=1),
        script(f"from hermes_tools import terminal\nprint(terminal('touch {ran}'))"),
    ]
    allowed, where = attempts(f"t.{SHOP}(1)"), script(WHERE)
    too_many = script(f"from hermes_tools import {SHOP}\nwhile True: {SHOP}(2)")
    endless = script(f"from hermes_tools import {SHOP}\n{SHOP}(3)\nwhile True: pass")
    blocked = script(f"from hermes_tools import {SHOP}")  # after a timeout, so in a new kernel
    model.play(*refused, allowed, where, too_many, endless, lambda _: (home.path / "no-reads").touch() or blocked)
    chat = home.chat(["Run the scripts.", "/lean status"], toolsets=["code_execution", "shop", "lean"])

    assert not Path(ran).exists()
    assert BANK not in [name for name, _, _ in hooked(home)]
    for call in refused:
        assert all(re.search("is not a tool|is not available|has no attribute", line) for line in printed(model, call))
    assert "RAN get_invoice" in printed(model, allowed)[0]
    assert json.loads(printed(model, where)[0])[1] != str(home.work)
    assert "limit reached (6)" in report(model, too_many)["error"]
    assert report(model, endless)["status"] == "timeout"
    assert report(model, endless)["calls_already_run"] == [f'1. {SHOP}({{"id": 3}})']
    assert "call it directly" in report(model, blocked)["hint"]
    assert "that tool itself stays refused" in chat.outputs[1]
    assert "something blocks their read_file calls" in chat.outputs[1]


TWO_CHATS = """
import threading
threads = []
for name, toolset in (("shop", "file"), ("bank", "terminal")):
    chat.job["toolsets"] = ["code_execution", "neighbour", "lean", name, toolset]
    chat.open(name)
    threads.append(threading.Thread(target=agent.run_conversation, args=(f"I am the {name}.",)))
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
print("The streams still work.")
"""


def test_two_chats_at_once_each_reach_only_their_own_deferred_tools(model, tmp_path):
    config = {"tools": {"tool_search": {"enabled": "on"}}}
    home = neighbourly_home(model, tmp_path, mcp={"shop": Mcp(), "bank": Mcp()}, config=config)
    through_tool_search = f"t.call_tool('tool_call', name={BANK!r}, arguments={{'id': 1}})"
    both = [f"[t.call_tool({name!r}, id=n)['result'] for n in (1, 2)]" for name in (SHOP, BANK)]
    calls = {name: attempts("t.meet()", *both, "t.meet()", through_tool_search) for name in ("shop", "bank")}

    def step(request):
        name = "shop" if "I am the shop." in request.user_texts[0] else "bank"
        deadline = time.monotonic() + 60
        while name == "bank" and not (home.path / "met").exists() and time.monotonic() < deadline:
            time.sleep(0.05)  # start while the other script is running
        return Say() if request.calls else calls[name]

    model.play(step, step, step, step)
    chat = home.chat([Python(TWO_CHATS)])

    assert "The streams still work." in chat.log
    assert not any(name in request.tools for request in chat.requests for name in (SHOP, BANK))
    ran = str([f'RAN get_invoice {{"id": {n}}}' for n in (1, 2)])
    refusal = "ToolError {} is not a tool that this conversation may use."
    assert printed(model, calls["shop"])[:4] == ["{}", ran, refusal.format(BANK), "{}"]
    assert printed(model, calls["bank"])[:4] == ["{}", refusal.format(SHOP), ran, "{}"]
    assert all("Call it directly" in printed(model, call)[4] for call in calls.values())
    assert {(name, session) for name, _, session in hooked(home) if name in (SHOP, BANK)} == {
        (SHOP, "shop"),
        (BANK, "bank"),
    }


# Stands in for ssh: skips the options and runs the command on this machine, in a home of its own.
SSH = """#!/bin/sh
while [ $# -gt 0 ]; do case "$1" in *@*) shift; break;; *) shift;; esac; done
cd "$REMOTE_HOME" && HOME="$REMOTE_HOME" exec sh -c "$*"
"""


def test_a_remote_backend_carries_a_large_result_in_pages(model, tmp_path):
    home = neighbourly_home(model, tmp_path)
    remote = tmp_path / "remote"
    remote.mkdir()
    for name, text in (("ssh", SSH.replace("$REMOTE_HOME", str(remote))), ("scp", "#!/bin/sh\n")):
        (remote / name).write_text(text)
        (remote / name).chmod(0o755)
    env = {"TERMINAL_ENV": "ssh", "TERMINAL_SSH_HOST": "127.0.0.1", "TERMINAL_SSH_USER": "rig"}
    call = script("""
        import os
        from hermes_tools import list_rows
        print(os.environ["HOME"], sum(row["id"] for row in list_rows(count=2_000)))
        import no_such_package""")
    model.play(call)
    home.chat(["Run the script."], env={**env, "PATH": f"{remote}:{home.env['PATH']}"})

    outcome = report(model, call)
    assert outcome["output"].startswith(f"{remote} {sum(range(2_000))}\n")
    assert outcome["hint"].startswith("On a remote terminal backend")
    assert outcome["tool_calls_made"] > 3
    assert [name for name, _, _ in hooked(home)].count("list_rows") == 1


def test_a_script_filters_an_archived_result_that_the_model_never_saw(make_model, tmp_path):
    model = make_model(32_768)
    home = neighbourly_home(model, tmp_path)
    rows, filters = Call("list_rows", {"count": 10_000}), []

    def use_the_id(request):
        result_id = re.search(r"\bm\d+\b", request.result(rows))[0]
        filters.append(attempts(f"sum(row['id'] for row in t.load_result({result_id!r}))", "t.load_result('m9999')"))
        return filters[0]

    model.play(Call("request_toolset", {"tool_name": "list_rows"}), rows, use_the_id)
    home.chat(["List the rows and add up their ids."])

    assert len(model.result(rows)) < 50_000
    assert printed(model, filters[0]) == [
        str(sum(range(10_000))),
        "ToolError No archived result of this conversation has the id m9999.",
    ]
