import copy

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from hermes_lean.core.tools.short_schema import SchemaForm, left_out, shorten
from hermes_lean.core.tools.validation import bound_problems, problems
from hermes_lean.wire.view import Tool

TEXT = {"type": "string"}


def tool_of(properties, required=None, name="thing", description="", **more):
    required = list(properties) if required is None else required
    return Tool(name, description, {"type": "object", "properties": properties, "required": required, **more})


def rejected_forms(node, root=None):
    """What Gemini, Moonshot or llama.cpp would refuse."""
    root = root or node
    if "$ref" in node:
        return [] if len(node) == 1 and node["$ref"].removeprefix("#/$defs/") in root["$defs"] else [node]
    branches = [branch for key in ("anyOf", "oneOf", "allOf") for branch in node.get(key, [])]
    kind = node.get("type")
    wrong = (
        not (isinstance(kind, str) or (kind is None and branches))
        or (kind == "array" and not isinstance(node.get("items"), dict))
        or (kind == "object" and not isinstance(node.get("required"), list))
        or not all(isinstance(option, str) for option in node.get("enum", []))
        or node.get("maxLength") == 2000
    )
    children = [*branches, *node.get("$defs", {}).values()]
    children += node["properties"].values() if kind == "object" else [node["items"]] if kind == "array" else []
    return [node] * wrong + [found for child in children for found in rejected_forms(child, root)]


@pytest.mark.parametrize(
    "node",
    [
        {"type": "array"},
        {"type": "array", "items": {}},
        {"type": "array", "items": [TEXT, {"type": "integer"}]},
        {"type": "object"},
        {"type": ["array", "null"]},
        {"description": "Any value."},
        {"enum": [1, 2]},
        {"$ref": "#/$defs/tree", "description": "A tree."},
        {"$ref": "#/nowhere"},
        {"$ref": "#/properties/page"},
        {"$ref": "#"},
        True,
    ],
)
@pytest.mark.parametrize("detail", [SchemaForm.SHORT, SchemaForm.WHOLE])
def test_forms_that_providers_reject_are_repaired(node, detail):
    tree = {"type": "object", "properties": {"children": {"type": "array", "items": {"$ref": "#/$defs/tree"}}}}
    tool = tool_of({"value": node, "page": tree}, ["value"], **{"$defs": {"tree": tree}})
    assert rejected_forms(shorten(tool, detail).parameters) == []


def test_a_long_bound_leaves_the_wire_and_is_checked_on_the_call():
    tool = tool_of({"lines": {"type": "array", "maxItems": 2, "items": {"type": "string", "maxLength": 2000}}})
    lines = shorten(tool, SchemaForm.SHORT).parameters["properties"]["lines"]
    assert lines == {"type": "array", "maxItems": 2, "items": TEXT}
    arguments = {"lines": ["a", "b", "c" * 2001]}
    assert bound_problems(tool, arguments) == ["lines[2] must have at most 2000 characters, not 2001"]
    assert len(problems(tool, arguments)) == 2


def test_an_enum_of_numbers_moves_to_the_description_and_is_checked_on_the_call():
    tool = tool_of({"days": {"type": "integer", "enum": [1, 7]}})
    assert shorten(tool, SchemaForm.SHORT).parameters["properties"]["days"] == {
        "type": "integer",
        "description": "One of [1, 7].",
    }
    assert bound_problems(tool, {"days": 3}) == ["days must be one of 1, 7"]


def test_our_texts_are_only_for_tools_of_the_shape_they_describe():
    hermes = tool_of({"code": TEXT}, name="execute_code", description="Uses hermes_tools.")
    other = tool_of({"code": TEXT}, name="execute_code", description="Run Ruby.")
    changed = tool_of({"code": TEXT, "kernel": TEXT}, name="execute_code", description="Uses hermes_tools.")
    assert "Python script" in shorten(hermes, SchemaForm.SHORT).description
    assert shorten(other, SchemaForm.SHORT).description == "Run Ruby."
    assert shorten(changed, SchemaForm.SHORT).description == "Uses hermes_tools."


def test_references_that_multiply_do_not_grow():
    levels = {f"n{n}": {"anyOf": [{"$ref": f"#/$defs/n{n + 1}"}] * 3} for n in range(30)} | {"n30": TEXT}
    tool = tool_of({"value": {"$ref": "#/$defs/n0"}}, **{"$defs": levels})
    assert len(str(shorten(tool, SchemaForm.SHORT).parameters)) < 2 * len(str(tool.parameters))
    assert problems(tool, {"value": "text"}) == []


def test_a_schema_nested_without_end_is_cut():
    node = TEXT
    for _ in range(5_000):
        node = {"type": "array", "items": node}
    assert rejected_forms(shorten(tool_of({"value": node}), SchemaForm.SHORT).parameters) == []


KEYS = "type properties required items prefixItems anyOf allOf enum const $ref $defs description default maxLength a"
LEAVES = st.sampled_from([None, True, 0, 2000, 1.5, "", "a", "object", "array", "string", "null", "#", "#/$defs/a"])
OBJECTS = st.dictionaries(
    st.sampled_from(KEYS.split()),
    st.recursive(
        LEAVES,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=4),
        max_leaves=12,
    ),
    max_size=5,
)


@hypothesis_settings(max_examples=200)
@given(OBJECTS, OBJECTS, st.sampled_from(["thing", "browser_back"]))
def test_any_schema_comes_out_acceptable_and_untouched(node, arguments, name):
    for tool in (Tool(name, "", node), tool_of({"a": node}, name=name, **{"$defs": {"a": node}})):
        before = copy.deepcopy(tool)
        short = shorten(tool, SchemaForm.SHORT)
        assert rejected_forms(short.parameters) == []
        assert short.parameters["type"] == "object" and short.raw is tool.raw
        assert set(bound_problems(tool, arguments)) <= set(problems(tool, arguments))
        assert tool == before


SENTENCES = st.lists(st.text("abcдеж的一.:-# ", min_size=1, max_size=200).map(str.strip), max_size=12).map("\n".join)


@hypothesis_settings(max_examples=50, derandomize=True)
@given(SENTENCES, st.dictionaries(st.sampled_from(["cursor", "page", "debug", "amount"]), SENTENCES.filter(bool)))
def test_a_tool_that_we_do_not_know_keeps_every_word_and_parameter_or_says_that_it_was_cut(description, texts):
    properties = {name: {**TEXT, "description": text, "default": "x"} for name, text in texts.items()}
    tool = tool_of(properties, [], description=description)
    assert shorten(tool, SchemaForm.SHORT) == shorten(tool, SchemaForm.WHOLE) == tool and not left_out(tool)
    cut = shorten(tool, SchemaForm.CUT)
    assert cut == tool or "Cut for lack of room" in cut.description


def test_examples_and_titles_that_say_something_move_into_the_description():
    properties = {
        "sum": {**TEXT, "title": "Sum in cents", "examples": ["1000"]},
        "order_id": {**TEXT, "title": "Order Id"},
    }
    assert shorten(tool_of(properties), SchemaForm.SHORT).parameters["properties"] == {
        "sum": {**TEXT, "description": 'Sum in cents. For example: ["1000"].'},
        "order_id": TEXT,
    }


def test_a_tool_with_too_many_parameters_to_fit_keeps_the_required_and_names_others():
    cut = shorten(tool_of({f"field_{number}": TEXT for number in range(400)}, ["field_7"]), SchemaForm.CUT)
    assert list(cut.parameters["properties"]) == ["field_7"] and "On request: field_0, " in cut.description


def test_a_memory_that_takes_only_a_list_of_changes_is_shortened_and_keeps_its_shape():
    long = {"description": "Much more on this. " * 20}
    change = {"action": TEXT | {"enum": ["add", "patch", "remove"]}, "content": TEXT | long, "old_text": TEXT | long}
    changes = {"type": "array", "items": tool_of(change, ["action"]).parameters}
    parameters = {"target": TEXT | {"enum": ["user"]} | long, "operations": changes | long}
    memory = tool_of(parameters, name="memory", description="You may remove/patch old entries. " * 20)

    short = shorten(memory, SchemaForm.SHORT)
    assert len(str(short)) < len(str(memory)) / 2
    assert not problems(short, {"target": "user", "operations": [{"action": "add", "content": "Likes tea."}]})
    assert problems(short, {"target": "user", "operations": [{"action": "replace"}]})
    assert problems(short, {"target": "user", "action": "add", "content": "Likes tea."})
