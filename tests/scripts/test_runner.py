import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import venv
from pathlib import Path

import pytest
from rig.waiting import wait_for

from hermes_lean.errors import ArchiveError, LeanError, SettingsError
from hermes_lean.scripts import Limits, SandboxScript, ToolCall, run_script
from hermes_lean.wire.view import Tool

TOOLS = [Tool("get-row", "", {"properties": {"n": {"type": "integer"}}, "required": ["n"]})]
IMPORT = "from hermes_tools import ToolError, call_tool, get_row, load_result\n"
every_mode = pytest.mark.parametrize("mode", ["project", "strict", "sandbox"])
child_modes = pytest.mark.parametrize("mode", ["project", "strict"])


def get_row(name, arguments):
    if arguments["n"] < 0:
        raise LookupError("no such row")
    return json.dumps({"tool": name, **arguments})


def run(code, mode, call=get_row, archive=None, load_archived=None, **limits):
    options = {"limits": Limits(**limits), "archive": archive, "load_archived": load_archived}
    return run_script(IMPORT + code, TOOLS, call, mode=mode, **options)


def processes(*selection):
    listing = subprocess.run(["ps", "-o", "stat=,pid=,comm=", *selection], capture_output=True, text=True).stdout
    return [line for line in listing.splitlines() if not line.startswith("Z") and line.split()[-1] != "ps"]


def children():
    return set(processes("--ppid", str(os.getpid())))


@pytest.fixture(autouse=True)
def scratch(monkeypatch):
    """Every test here also proves that nothing is left behind."""
    before = {line.split()[1] for line in children()}
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setattr(tempfile, "tempdir", folder)
        yield Path(folder)
        wait_for(lambda: not list(Path(folder).iterdir()), "its files to go")
    wait_for(lambda: {line.split()[1] for line in children()} <= before, "its processes to end")
    wait_for(lambda: not any(one.name.startswith("lean-script") for one in threading.enumerate()), "its threads to end")


@every_mode
def test_only_what_is_printed_comes_back(mode):
    result = run("rows = [get_row(n) for n in range(60)]\nprint(sum(r['n'] for r in rows), rows[0]['tool'])", mode)
    assert (result.ok, result.text, len(result.calls)) == (True, "1770 get-row\n", 60)


@every_mode
def test_a_failure_gives_the_scripts_own_lines_and_the_calls_so_far(mode):
    result = run("def fetch(n):\n    return get_row(n)\nprint(fetch(1)['n'])\nfetch(-1)", mode)
    assert result.text.replace("hermes_tools.ToolError", "RuntimeError") == (
        "1\n\nTraceback (most recent call last):\n"
        '  File "script.py", line 5, in <module>\n    fetch(-1)\n'
        '  File "script.py", line 3, in fetch\n    return get_row(n)\n'
        "RuntimeError: LookupError: no such row\n\n"
        'These calls had already run and were not undone:\n1. get-row({"n": 1})\n2. get-row({"n": -1}) [failed]'
    )


@every_mode
def test_a_syntax_error_names_its_line(mode):
    error = run("x = 1\ndef (", mode).error
    assert 'File "script.py", line 3' in error
    assert "SyntaxError" in error


@every_mode
def test_a_tool_that_was_not_offered_never_reaches_the_host(mode):
    code = "try:\n    call_tool('terminal', command='ls')\nexcept ToolError as error:\n    print(error)"
    result = run(code, mode, call=pytest.fail)
    assert (result.output, result.calls) == ("terminal is not a tool that this conversation may use.\n", ())


@every_mode
def test_what_is_missing_comes_with_a_remedy(mode):
    assert f"In {mode} mode" in run("import no_such_package", mode).error
    assert run("from hermes_tools import row", mode).error.endswith("Similar names: get_row.")


@every_mode
def test_an_archived_result_is_loaded_whole(mode):
    archived = {"m42": json.dumps([{"id": n, "text": "x" * 200} for n in range(10_000)] + ["\ud800"])}
    result = run("print(load_result('m42')[9999]['id'])\nload_result('m7')", mode, load_archived=archived.get)
    assert result.output == "9999\n"
    assert result.error.endswith("No archived result of this conversation has the id m7.")


@every_mode
@pytest.mark.parametrize("forever", ["while True: pass", "import time; time.sleep(600)", "get_row(1)"])
def test_the_time_limit_ends_a_loop_a_sleep_and_a_hanging_tool(mode, forever):
    release = threading.Event()
    result = run(f"print('so far')\n{forever}", mode, call=lambda *_: release.wait(), seconds=4)
    release.set()
    assert (result.stopped, result.output) == ("time", "so far\n")
    assert "4 seconds" in result.error
    assert [call.outcome for call in result.calls] == (["unfinished"] if "get_row" in forever else [])


@every_mode
def test_an_endless_print_is_ended_and_archived(mode):
    kept = []
    options = {"archive": lambda text: kept.append(text) or "m9", "output_bytes": 50_000, "shown_chars": 100}
    result = run("n = 0\nwhile True:\n    print(n)\n    n += 1", mode, **options)
    assert (result.stopped, result.archived_as) == ("output", "m9")
    assert kept == ["".join(f"{n}\n" for n in range(20_000))[:50_000]]
    gap = "[49,900 characters left out. The whole output is archived as m9.]"
    assert result.output == f"{kept[0][:50]}\n{gap}\n{kept[0][-50:]}"


def test_output_that_cannot_be_archived_is_returned_whole():
    def full_disk(text):
        raise ArchiveError("The disk is full.")

    for archive in (None, full_disk):
        assert run("print('x' * 500)", "sandbox", archive=archive, shown_chars=10).output == "x" * 500 + "\n"


@every_mode
def test_the_call_limit_cannot_be_caught(mode):
    result = run("while True:\n    try:\n        get_row(1)\n    except Exception:\n        print('on')", mode)
    assert (result.stopped, len(result.calls), result.output) == ("calls", 500, "")
    assert "… 490 × get-row\n496. " in result.text


@child_modes
def test_calls_from_threads_run_at_once(mode):
    together = threading.Barrier(8, timeout=20)
    code = "import concurrent.futures as f\nprint(list(f.ThreadPoolExecutor(8).map(get_row, range(8))))"
    result = run(code, mode, call=lambda name, arguments: (together.wait(), arguments["n"])[1])
    assert result.text == f"{list(range(8))}\n"


@child_modes
@pytest.mark.parametrize("ending", ["", "time.sleep(600)"])
def test_what_the_script_started_ends_with_it(mode, ending):
    code = "import subprocess, tempfile, time\ntempfile.mkdtemp()\nprint(subprocess.Popen(['sleep', '600']).pid)\n"
    pid = run(code + ending, mode, seconds=2).output.strip()
    assert pid.isdigit()
    wait_for(lambda: not processes("-p", pid), "the child to end")


def test_a_script_ends_when_its_host_is_killed(scratch, tmp_path):
    script = f"import os, time\nopen({str(tmp_path / 'pid')!r}, 'w').write(str(os.getpid()))\ntime.sleep(600)"
    host = f"from hermes_lean.scripts import run_script; run_script({script!r}, [], print, mode='strict')"
    with subprocess.Popen([sys.executable, "-c", host], env=os.environ | {"TMPDIR": str(scratch)}) as process:
        started = wait_for(lambda: (tmp_path / "pid").exists() and (tmp_path / "pid").read_text(), "the script")
        process.send_signal(signal.SIGKILL)
    assert started
    wait_for(lambda: not processes("-p", started), "the script to end")


@pytest.mark.parametrize("variable", ["VIRTUAL_ENV", "CONDA_PREFIX"])
def test_each_mode_has_its_folder_and_interpreter_and_no_secrets(variable, tmp_path, monkeypatch):
    venv.create(tmp_path / "env", symlinks=True)
    (tmp_path / "helper.py").write_text("")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    monkeypatch.setenv(variable, str(tmp_path / "env"))
    for name in ("OPENAI_API_KEY", "DATABASE_URL", "PATH_TOKEN"):
        monkeypatch.setenv(name, "hush")
    code = "import json, os, sys\nprint(json.dumps([sys.prefix, os.listdir(), dict(os.environ)]))\nimport helper"
    project, strict = run(code, "project"), run(code, "strict")
    prefix, files, _ = json.loads(project.output)
    assert (prefix, sorted(files), project.ok) == (str(tmp_path / "env"), ["env", "helper.py"], True)
    assert json.loads(strict.output)[:2] == [sys.prefix, []]
    assert "No module named 'helper'" in strict.error
    assert "hush" not in project.output + strict.output


def test_a_script_is_an_ordinary_main_module():
    code = """from __future__ import annotations
import multiprocessing, sys
from hermes_tools import get_row
def work(n): return get_row(n)["n"]
if __name__ == "__main__":
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        print(pool.map(work, [4]), repr(sys.stdin.read()), "é")
    sys.exit(3)"""
    result = run_script(code, TOOLS, get_row, mode="strict")
    assert (result.output, result.error) == ("[4] '' é\n", "The script exited with status 3.")


def test_without_unix_sockets_calls_travel_over_loopback(monkeypatch):
    monkeypatch.delattr(socket, "AF_UNIX")
    assert run("print(get_row(3)['n'])", "strict").text == "3\n"


@pytest.mark.parametrize("reach", [f"open({__file__!r}).read()", "import os; os.environ['PATH']", "import socket"])
def test_the_sandbox_has_no_files_environment_or_network(reach):
    result = run(f"{reach}\nprint('reached')", "sandbox")
    assert (result.ok, result.output) == (False, "")


def test_the_sandbox_survives_odd_scripts():
    assert "not JSON serializable" in run("get_row({1})", "sandbox").error
    assert "MemoryError" in run("x = 'x' * 2**33", "sandbox").error
    gather = "import asyncio\nasync def f():\n    await asyncio.gather(asyncio.sleep(0), asyncio.sleep(0))\n"
    assert run(f"{gather}asyncio.run(f())\nprint(1)", "sandbox").text == "1\n"


def test_a_sandbox_script_pauses_at_each_call():
    code = IMPORT + "print(get_row(1)['n'])\ntry:\n    get_row(2)\nexcept ToolError as error:\n    print(error)"
    script = SandboxScript(code, TOOLS)
    assert script.start() == ToolCall("get-row", {"n": 1})
    steps = []
    elsewhere = threading.Thread(target=lambda: steps.append(script.resume('{"n": 10}')))
    elsewhere.start()
    elsewhere.join()
    assert steps == [ToolCall("get-row", {"n": 2})]
    assert script.fail("denied").text == "10\ndenied\n"
    with pytest.raises(LeanError, match="only once"):
        script.start()


def test_an_abandoned_sandbox_script_ends_on_its_time_limit():
    script = SandboxScript(IMPORT + "print('before')\nget_row(1)\nprint('after')", TOOLS, limits=Limits(seconds=1))
    script.start()
    wait_for(lambda: script.result, "the script to end")
    late = script.resume("{}")
    assert (late.stopped, late.output, late.calls[0].outcome) == ("time", "before\n", "unfinished")


def test_closing_ends_a_busy_sandbox_script():
    script = SandboxScript(IMPORT + "get_row(1)\nwhile True: pass", TOOLS)
    script.start()
    threading.Timer(0.1, script.close).start()
    assert script.resume("").stopped == "cancelled"


def test_the_sandbox_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pydantic_monty", None)
    with pytest.raises(LeanError, match=r"`sandbox`.*pip install pydantic-monty"):
        run("", "sandbox")


@pytest.mark.parametrize("options", [{"mode": "safe"}, {"seconds": float("nan")}, {"calls": 0}, {"calls": "5"}])
def test_a_wrong_setting_is_named(options):
    with pytest.raises(SettingsError, match=next(iter(options))):
        run("", **{"mode": "strict"} | options)
