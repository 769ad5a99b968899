import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hermes_lean.core.history.carry.file_pages import FilePage, page_of
from hermes_lean.core.history.carry.file_view import FileView
from hermes_lean.core.history.results.calls import FileEdit
from hermes_lean.wire.view import Call

STEPS = st.lists(
    st.tuples(st.sampled_from(["read", "edit"]), st.integers(0, 59), st.integers(1, 25), st.integers(0, 4)), max_size=12
)


@given(STEPS)
def test_a_view_shows_only_what_the_file_has_now_and_where_it_has_it(steps):
    file = [f"statement_number_{number:03}();" for number in range(60)]
    view = FileView("a.c")
    for count, (what, start, length, written) in enumerate(steps):
        start = min(start, len(file) - 1)
        if what == "read":
            lines = dict(list(enumerate(file, 1))[start : start + length])
            view.read(FilePage(lines, min(lines), max(lines), max(lines) == len(file)))
            continue
        old = file[start : start + length % 4 + 1]
        new = [f"written_by_edit_{count}_{line}();" for line in range(written + 1)]
        file[start : start + len(old)] = new
        edit = FileEdit("a.c", "\n".join(old), "\n".join(new))
        if not view.edit(edit):
            view.edit_elsewhere(edit)

    for run in view.runs():
        assert "\n".join(line.text for line in run) in "\n".join(file)
    if view.numbers_exact:
        assert all(file[line.number - 1] == line.text for line in view.lines if line.number > 0)


def hermes_read(content, total):
    return json.dumps({"content": content, "total_lines": total})


@pytest.mark.parametrize(
    ("name", "arguments", "result", "lines", "reaches_end"),
    [
        ("read_file", {"offset": 2, "limit": 2}, hermes_read("2|b\n3|c\n4|", 9), {2: "b", 3: "c"}, False),
        ("read_file", {"limit": 2}, hermes_read("1|a\n2|\n3|", 3), {1: "a", 2: ""}, False),
        ("read_file", {}, hermes_read("1|a\r\n2|b\r\n3|", 2), {1: "a", 2: "b"}, True),
        ("read_file", {}, hermes_read("1|", 0), {}, True),
        ("read_file", {}, hermes_read("1|a\n2|bbb... [truncated]\n3|c", 2), {1: "a", 3: "c"}, True),
        ("Read", {"limit": 2}, "     1→a\n     2→b", {1: "a", 2: "b"}, False),
        ("Read", {"limit": 50}, "     1→a\n     2→b", {1: "a", 2: "b"}, True),
        ("Read", {}, "The file has not changed since you read it.", {}, True),
        ("bash", {"command": "cat a.py"}, "a\nb\nc\n... [40 lines truncated] ...\nz", {1: "a", 2: "b"}, True),
        ("bash", {"command": "cat a.py"}, "1\tapples\n2\tpears", {}, True),
        ("bash", {"command": "sed -n 5,7p a.py"}, "stripped()\n    b\n    c", {6: "    b", 7: "    c"}, False),
    ],
)
def test_a_page_has_only_lines_of_the_file(name, arguments, result, lines, reaches_end):
    path = {} if "command" in arguments else {"path": "a.py"}
    page = page_of(Call("1", name, json.dumps(path | arguments)), result)
    assert (page.lines, page.reaches_end) == (lines, reaches_end)
