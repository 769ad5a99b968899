"""Which calls are known to just read."""

import json

import pytest

from hermes_lean.core.loading.reading import just_reads
from hermes_lean.wire.view import Call, Tool


def reads(name, arguments, **raw):
    return just_reads(Call("1", name, json.dumps(arguments)), Tool(name, "", {}, raw))


@pytest.mark.parametrize(
    "command",
    [
        "ls -la ~/notes",
        "grep -rn 'a > b; rm c' *.py | wc -l",
        'grep "one\\|two" née.txt',
        "cd src && git log --oneline -5",
        "cut -d, -f2 a.csv | sort -t, -k2,2 -nr | uniq -c",
        "find . -name '*.md' -mtime -3",
    ],
)
def test_a_reading_command_reads(command):
    assert reads("terminal", {"command": command, "workdir": "/tmp", "background": False})


@pytest.mark.parametrize(
    "command",
    [
        *("", "rm a", "./ls", "PAGER=x git log", "sudo cat a", "ls | xargs rm", "ls | tee a", "sed -i s/a/b/ c"),
        *("cat a > b", "cat a >> b", "cat a 2>b", "cat <(rm a)", "cat <<E", "ls |& tee a", "ls & rm a"),
        *("ls; rm a", "ls && rm a", "ls || rm a", "ls\nrm a", "ls\rrm a", "ls #'\nrm a #'", "ls \\' ; rm a \\'"),
        *("echo $(rm a)", "echo `rm a`", 'echo "$(rm a)"', 'echo "`rm a`"', 'echo "\\" "; rm a; " "', "cat 'a"),
        *(
            "find . -delete",
            "find . -de'lete'",
            "find . -exec rm {} +",
            "find . -fprint a",
            "find *",
            "find . {-delete,}",
        ),
        *("sort -o a b", "sort -ro a b", "sort --out=a b", "sort *", "uniq a b", "date 01010000", "rg --pre=sh a"),
        *("git diff --output=a", "git -c core.pager=x log", "git branch new", "git branch -D old", "git stash", "git"),
    ],
)
def test_a_command_that_may_do_more_is_a_change(command):
    assert not reads("terminal", {"command": command})


def test_the_other_arguments_of_a_shell_count():
    assert reads("shell", {"command": ["bash", "-lc", "ls | wc -l"]}) and reads("shell", {"command": ["cat", "a; b"]})
    assert not reads("shell", {"command": ["bash", "-lc", "rm a"]})
    assert not reads("terminal", {"command": "ls", "env": {"LD_PRELOAD": "x.so"}})
    assert not reads("terminal", {"command": "ls", "cmd": "rm a"})
    assert not reads("send_to_robot", {"command": "ls"})


def test_claude_codes_names_are_known():
    assert reads("Read", {"file_path": "a"}) and reads("Bash", {"command": "ls", "description": "List"})
    assert not reads("Bash", {"command": "rm a"})


def test_annotations_decide_and_the_unknown_is_a_change():
    assert reads("get_order", {}, annotations={"readOnlyHint": True})
    assert reads("get_order", {}, function={"annotations": {"readOnlyHint": True}})
    assert not reads("read_file", {}, annotations={"readOnlyHint": False})
    assert not reads("get_order", {}) and not reads("get_order", {}, annotations={"readOnlyHint": "false"})
    assert not just_reads(Call("1", "read_file", "{}"), None)
