import ast
import json
from pathlib import Path

import pytest

import hermes_lean
from hermes_lean.core.learned import Learned
from hermes_lean.core.state import Cause, Reason, State


@pytest.mark.parametrize("cause", Cause)
def test_a_state_survives_storing(cause):
    state = State(layout_due=Reason(cause, "x"), break_due=Reason(cause), learned=Learned(window=4_096, scale=1.2))
    assert State.parse(json.dumps(state.stored_values())) == state


def test_only_the_state_assigns_the_fields_that_must_agree():
    alone = {"stale_through", "cached_until", "skill_listing", "sent_non_latin", "fresh_tools"}
    alone |= {"guarded", "question", "reading", "parent_words"}

    def is_field(node):
        while isinstance(node, ast.Subscript):
            node = node.value
        return (
            isinstance(node, ast.Attribute)
            and ast.unparse(node.value).split(".")[-1] == "state"
            and node.attr not in alone
        )

    outside = [
        f"{path.name}:{node.lineno}"
        for path in Path(hermes_lean.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del) and is_field(node)
        if path.name != "state.py"
    ]
    assert not outside
