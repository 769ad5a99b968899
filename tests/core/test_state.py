import ast
import json
from pathlib import Path

import pytest

import hermes_lean
from hermes_lean.core.state import Cause, Part, Reason, State

FORMAT_1 = {
    "model": "m",
    "loading": "native",
    "detail": "compact",
    "offered": {"terminal": ["short", "floor"]},
    "described": {"patch": ["whole", "asked for"]},
    "fresh_tools": ["patch"],
    "listing": "todo",
    "short_prompt": True,
    "carry": [7, "before", "after"],
    "compactions": [[1.5, 4, 900, 300]],
    "summaries": [[1, 4, "text"]],
    "stale_through": 6,
    "off": True,
    "pins": ["pin"],
    "layout_due": "model changed to big",
    "compaction_due": True,
    "break_due": "loaded patch, todo",
    "limits_basis": "m 8192",
    "learned_window": 4_096,
    "learned_cap": 1_000,
    "scale": 1.1,
    "fixed_scale": 1.2,
    "script_scale": 2.2,
    "reported": 800,
    "sent_through": 9,
    "sent_other_script": True,
    "sent_system": "system",
    "sent_tools": ["terminal 1f"],
    "sent_parts": {"system prompt": 1, "tools": 2, "carried over": 3, "messages": 4},
    "stock": 5_000,
    "window": 4_096,
    "window_source": "an error",
    "notices": ["notice"],
}


def test_every_field_of_format_1_is_read_and_written_under_its_stored_name():
    state = State.parse(json.dumps(FORMAT_1))

    assert (state.non_latin_scale, state.sent_non_latin, state.sent_parts[Part.CARRIED]) == (2.2, True, 3)
    assert state.break_due == Reason(Cause.TOOL_LOADED, "patch, todo")
    assert json.loads(state.dump()).items() >= FORMAT_1.items()


@pytest.mark.parametrize("cause", Cause)
def test_a_reason_survives_storing(cause):
    assert Reason.parse(str(Reason(cause, "x"))) == Reason(cause, "x")


def test_only_the_state_assigns_its_fields():
    def is_field(node):
        while isinstance(node, ast.Subscript):
            node = node.value
        return isinstance(node, ast.Attribute) and ast.unparse(node.value).split(".")[-1] == "state"

    outside = [
        f"{path.name}:{node.lineno}"
        for path in Path(hermes_lean.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del) and is_field(node)
        if path.name != "state.py"
    ]
    assert not outside
