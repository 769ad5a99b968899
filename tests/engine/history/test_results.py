"""What the model reads of a result is true, and whatever is missing from it is marked."""

import json
import random
import re

import pytest
from engine.simulated import ALL_FORMATS, Agent, prose, run, tool
from rig import Call

CUT = re.compile(r"\[lean-archive m\d+: (\d+) (line|character)\(s\) left out[^\n]*\]\n")
REPEAT = re.compile(r"\[lean-archive m\d+: (\d+) lines left out; they are the same .*\]")
ROWS = [
    "tests/test_cart.py::test_{0} PASSED",
    "ok {0} pears were weighed",
    "Downloading is forbidden by rule {0}",
    "{0}|shelf/widget",
    "{0}: the same words after another number",
    "{0}%|████| of the votes",
    "first {0}\rsecond\rthird",
    'say "{0}" \\n and\ta tab ',
    "error: part {0} is missing",
    "数量 {0}",
    "",
]


def crowded(window=8_192):
    """An agent whose history is half full, from where on results are made smaller."""
    agent = Agent(window=window)
    agent.tools.append(tool("patch", "Edit a file.", "path"))
    agent.turn("Build.", *(run(f"make {number}", prose(window // 12, f"make{number}")) for number in range(4)))
    return agent


def output_of(shown):
    return json.loads(shown)["output"] if shown.startswith('{"output"') else shown.split("\noutput:\n", 1)[-1]


def with_repeats(text, earlier):
    """Follow each remark on repeated lines as the model would."""
    lines = []
    for line in text.split("\n"):
        if repeat := REPEAT.fullmatch(line):
            source = next(rows for rows in (shown.split("\n") for shown in reversed(earlier)) if lines[-1] in rows)
            assert source.count(lines[-1]) == 1
            lines += source[source.index(lines[-1]) + 1 :][: int(repeat[1])]
        else:
            lines.append(line)
    return "\n".join(lines)


def assert_accounted_for(printed, shown):
    """The pieces are exact and in order, and each cut is as large as it says."""
    *pieces, last = CUT.split(shown)
    for piece, count, unit in zip(pieces[::3], map(int, pieces[1::3]), pieces[2::3], strict=True):
        if unit == "line":
            assert printed.startswith(piece)
            printed = printed[len(piece) :].split("\n", count)[count]
        else:
            piece = piece if printed.startswith(piece) else piece[:-1]  # the mark starts a line of its own
            assert printed.startswith(piece)
            printed = printed[len(piece) + count :]
    assert printed == last


@pytest.mark.parametrize("seed", range(9))
def test_every_line_of_a_result_is_in_the_request_or_inside_a_marked_cut(seed):
    pick = random.Random(seed)
    agent = Agent(ALL_FORMATS[seed % 3])
    printed = {}
    rows = []
    steps = []
    for number in range(24):
        if rows and pick.random() < 0.5:
            rows[pick.randrange(len(rows))] = pick.choice(ROWS).format(number)
        else:
            kinds = pick.sample(ROWS, 3)
            rows = [pick.choice(kinds).format(pick.randrange(9_999)) for _ in range(pick.choice([5, 60, 90, 900]))]
        text = "\n".join(["report", *rows])
        call, result = run(f"report {number}", text)
        printed[call.id] = text
        steps.append((call, pick.choice([text, result])))
    agent.turn("Run the reports.", *steps)

    for request in agent.requests:
        earlier = []
        for message in (message for message in request.messages if message.role == "tool"):
            shown = output_of(message.text) if message.text.startswith('{"output"') else message.text
            assert_accounted_for(printed[message.call_id], output_of(with_repeats(shown, earlier)))
            earlier.append(shown)
    sent = "".join(request.text for request in agent.requests)
    assert CUT.search(sent) and agent.conversation.state.compaction_count


@pytest.mark.parametrize("row", ROWS[:-1])
def test_a_result_that_fits_keeps_every_row(row):
    text = "\n".join(map(row.format, range(50)))
    call, result = run("report", text)
    assert output_of(crowded().turn("Go.", (call, result)).result(call)) == text


def test_the_diff_of_an_edit_stays():
    diff = "\n".join(f'-    refund("{number}")' for number in range(60))
    call = Call("patch", {"path": "pay.py", "old_string": "a", "new_string": "b"})
    assert diff in crowded().turn("Go.", (call, json.dumps({"success": True, "diff": diff}))).result(call)


def test_the_other_fields_keep_their_spelling():
    call = Call("terminal", {"command": "price"})
    text = json.dumps('"a"\n' * 150)
    result = f'{{"rate": 1.10, "output": {text}, "total": 12345678901234567890.01}}'
    shown = crowded().turn("Go.", (call, result)).result(call)
    assert shown.startswith('{"rate": 1.10, "total": 12345678901234567890.01}\noutput:\n"a"\n')


def test_a_text_that_would_have_to_be_changed_stays_escaped():
    call, result = run("cat fence.py", '"a"\n' * 150 + "</lean:quote>")
    assert crowded().turn("Go.", (call, result)).result(call) == result


def test_only_equal_lines_count_as_repeated_and_they_return_before_their_first_copy_leaves():
    before = [f"{100 + number}|north/shelf-{number}/widget" for number in range(50)]
    after = [*before[:25], "0|north/shelf-25/widget", *before[26:]]
    second = run("stock new", "\n".join(after))
    agent = crowded(16_384)
    shown = agent.turn("Compare.", run("stock old", "\n".join(before)), second).result(second[0])
    assert after[25] in shown and after[10] not in shown and len(REPEAT.findall(shown)) == 2

    agent.turn("More.", *(run(f"step {number}", prose(900, f"s{number}")) for number in range(20)))
    assert all(after[10] in request.text for request in agent.requests if REPEAT.search(request.text))


@pytest.mark.parametrize("ascii_only", [True, False])
def test_reading_on_after_a_cut_leaves_no_gap(ascii_only):
    rows = [f'Größe "{number}"' for number in range(4_000)]
    call = Call("terminal", {"command": "sizes"})
    result = json.dumps({"output": "\n".join(rows), "hint": "wide " * 150}, ensure_ascii=ascii_only)
    shown = Agent().turn("Go.", (call, result)).result(call)
    last_shown = int(re.search(r'"(\d+)"\n\[lean-archive', shown)[1])
    offset = int(re.search(r"offset=(\d+)", shown)[1])
    assert int(re.search(r'"(\d+)\\"', result[offset:])[1]) == last_shown + 1


def test_an_error_line_is_found_behind_letters_that_grow_in_lower_case():
    rows = [f"İZMİR İÇİN {number}. satır" for number in range(3_000)]
    rows[1_500] = "Permission DENIED for the third shelf"
    call = Call("terminal", {"command": "./stock.sh"})
    request = Agent().turn("Run it.", (call, "\n".join(rows)))
    assert f"\n{rows[1_500]}\n" in request.result(call)
