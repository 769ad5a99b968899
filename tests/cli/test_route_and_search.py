import io
import json
import re
from pathlib import Path

import pytest
from rig import Mcp

from hermes_lean.cli import COMMANDS, main

TOOLS = [
    {"type": "function", "function": {"name": name, "description": description, "parameters": {}}}
    for name, description in {"terminal": "Run it.", "web_search": "Search.", "mcp__sea__\x1btides": "Tides."}.items()
]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    def run(command, *arguments, tools=TOOLS, stdin=""):
        (tmp_path / "tools.json").write_text(json.dumps(tools))
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        status = main([command, "--tools", str(tmp_path / "tools.json"), *arguments])
        return status, "".join(capsys.readouterr())

    return run


def tools_by_line(output):
    return [json.loads(line)["tools"] for line in output.splitlines()]


def test_route_answers_each_line_with_what_a_first_message_gets(run):
    _, output = run("route", "--json", "-", stdin="hello\r\n\r\nlatest\u2028news\r\nsort that out")
    assert tools_by_line(output) == [[], [], ["web_search"], ["terminal", "web_search"]]


@pytest.mark.parametrize("tools", [TOOLS, {"tools": TOOLS}, {"result": {"tools": TOOLS}}])
def test_search_answers_each_line_with_the_best_tools(run, tools):
    _, output = run("search", "--json", "--top", "1", "-", tools=tools, stdin="web search for tides\nzzyzx\n")
    assert tools_by_line(output) == [["web_search"], []]


def test_decisions_are_explained_in_plain_text(run):
    assert 'web_search  the message says "latest news"' in run("route", "latest", "news")[1]
    assert "mcp__sea__?tides  words: tide" in run("search", "tide")[1]


def test_a_file_without_tools_is_an_error(run):
    status, output = run("search", "tide", tools={"a": 1})
    assert status == 2 and "has no tools; expected an array" in output


def test_the_users_hermes_gives_the_tools_by_default_and_no_mcp_starts_no_server(model, make_home, tmp_path):
    started = tmp_path / "started"
    config = {"mcp_servers": {"flag": {"command": "touch", "args": [str(started)]}}}
    without = make_home(model, plugin=False, config=config).run(
        "hermes-lean", "route", "--no-mcp", "--json", "fix a.py"
    )
    assert {"read_file", "patch", "terminal"} <= set(json.loads(without.stdout)["tools"])
    assert not started.exists() and "MCP" not in without.stderr

    done = make_home(model, plugin=False, mcp={"shop": Mcp(2)}).run("hermes-lean", "search", "--json", "get invoice")
    assert json.loads(done.stdout)["tools"][0].endswith("get_invoice")
    assert "(--no-mcp skips them): shop" in done.stderr


def test_the_privacy_page_names_exactly_the_commands_that_have_no_mcp(capsys):
    page = (Path(__file__).parents[2] / "docs/privacy.md").read_text()
    section = page.partition("## Commands that start your MCP servers")[2].partition("\n## ")[0]
    named = re.findall(r"`(\w+)`", " ".join(re.findall(r"(?m)^\|[^|]+", section)))
    with_flag = []
    for name in COMMANDS:
        with pytest.raises(SystemExit):
            main([name, "--help"])
        if "--no-mcp" in capsys.readouterr().out:
            with_flag.append(name)
    assert sorted(named) == sorted(with_flag)
