import io
import json

import pytest

from hermes_lean.cli import main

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
    assert 'web_search  "latest news"' in run("route", "latest", "news")[1]
    assert "mcp__sea__?tides  words: tide" in run("search", "tide")[1]


def test_a_file_without_tools_is_an_error(run):
    status, output = run("search", "tide", tools={"a": 1})
    assert status == 2 and "has no tools; expected an array" in output


def test_the_users_hermes_gives_the_tools_by_default(model, make_home):
    done = make_home(model, plugin=False).run("hermes-lean", "route", "--json", "fix main.py")
    assert {"read_file", "patch", "terminal"} <= set(json.loads(done.stdout)["tools"])
