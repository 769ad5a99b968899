import pytest

from hermes_lean.core.tools.validation import problems
from hermes_lean.wire.view import Tool

TOOL = Tool(
    "ship",
    "",
    {
        "type": "object",
        "properties": {
            "id": {"type": "integer", "minimum": 1},
            "mode": {"type": "string", "enum": ["air", "sea"], "default": "sea"},
            "rush": {"type": "boolean"},
            "note": {"anyOf": [{"type": "string"}, {"type": "null"}]},
            "boxes": {"type": "array", "items": {"$ref": "#/$defs/box"}},
        },
        "required": ["id", "mode"],
        "$defs": {"box": {"type": "object", "properties": {"kg": {"type": "number"}}, "required": ["kg"]}},
    },
)


@pytest.mark.parametrize(
    "arguments",
    [
        {"id": 7},
        {"id": "7", "rush": "True", "note": 12},
        {"id": 7.0, "rush": None, "unknown": 1},
        {"id": 7, "boxes": '[{"kg": 1.5}]'},
        {"id": 7, "boxes": {"kg": "2"}},
    ],
)
def test_what_converts_plainly_is_accepted(arguments):
    assert problems(TOOL, arguments) == []


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ({}, "id is required"),
        ({"id": None}, "id must be of type integer"),
        ({"id": True}, "id must be of type integer"),
        ({"id": "seven"}, "id must be of type integer"),
        ({"id": 0}, "id must be at least 1, not 0"),
        ({"id": 7, "mode": "rail"}, 'mode must be one of "air", "sea"'),
        ({"id": 7, "note": {}}, "note must be of type string"),
        ({"id": 7, "boxes": [{"kg": 1}, {}]}, "boxes[1].kg is required"),
    ],
)
def test_a_problem_names_its_place(arguments, problem):
    assert problems(TOOL, arguments) == [problem]
