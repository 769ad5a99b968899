import json

import pytest
from engine.simulated import tool

from hermes_lean import Lean


@pytest.mark.parametrize("detail", ["compact", "full"])
def test_a_tool_that_the_caller_edits_in_place_goes_out_as_edited(detail):
    function = tool("paint_wall", f"Paint a wall, {detail}.", colour={"type": "string", "enum": ["red"]})
    request = {
        "messages": [{"role": "user", "content": "Use paint_wall."}],
        "tools": [{"type": "function", "function": function}],
    }

    def sent():
        return json.dumps(Lean(settings={"window": 8_192, "detail": detail}).turn(request).request["tools"])

    assert '["red"]' in sent()
    function["parameters"]["properties"]["colour"]["enum"].append("teal")
    assert '["red", "teal"]' in sent()
    function["description"] = "Paint a fence."
    assert "Paint a fence." in sent()
