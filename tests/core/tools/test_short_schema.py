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


def test_the_contract_and_warnings_stay():
    mode = {"type": "string", "enum": ["soft", "hard"], "default": "soft"}
    description = "Remove a bucket. " + "It has a long and winding history. " * 20 + "This cannot be undone."
    properties = {"title": TEXT, "mode": {**mode, "title": "Mode"}, "dry_run": {"type": "boolean", "default": False}}
    tool = tool_of(properties, ["title"], description=description)
    short, whole = shorten(tool, SchemaForm.SHORT), shorten(tool, SchemaForm.WHOLE)
    assert short.description.startswith("Remove a bucket.") and len(short.description) < 270
    assert short.description.endswith("This cannot be undone. (Shortened.) On request: mode.")
    assert list(short.parameters["properties"]) == ["title", "dry_run"] and left_out(tool) == ["mode"]
    assert whole.parameters == {**tool.parameters, "properties": {**properties, "mode": mode}}
    assert shorten(tool, SchemaForm.FULL) is tool


def test_parameters_that_may_be_required_all_stay():
    tool = tool_of({"id": TEXT, "cursor": TEXT}, [], anyOf=[{"required": ["id"]}, {"required": ["cursor"]}])
    assert left_out(tool) == []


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


HISTORY = "It has a long and winding history. " * 12


@pytest.mark.parametrize(
    "rule",
    [
        "Do not push unless told to.",
        "Dates must be in UTC.",
        "Call list_rooms first.",
        "Never do these:\n- skip hooks\n- amend",
        "Supported kinds:\n- oak: slow to grow.\n- fir: stays green.",
    ],
)
def test_rules_and_the_values_of_a_required_parameter_stay(rule):
    tool = tool_of({"kind": TEXT}, description=f"Plant a tree. {HISTORY}\n{rule}\n\n{HISTORY}")
    short = shorten(tool, SchemaForm.SHORT).description
    assert rule in short and short.endswith("(Shortened.)") and short.count("winding") < 6


def test_a_parameters_text_keeps_its_values_and_says_that_it_was_cut():
    tool = tool_of({"unit": {**TEXT, "description": f"The unit. {HISTORY}Either 'cm' or 'in'. {HISTORY}"}})
    assert shorten(tool, SchemaForm.SHORT).parameters["properties"]["unit"]["description"].endswith("'cm' or 'in'. …")


def test_a_heading_goes_with_what_is_under_it():
    tool = tool_of({}, description=f"Plant a tree.\n\nBackground:\n- {HISTORY.replace('.', ',')}\n\n## More\n{HISTORY}")
    assert shorten(tool, SchemaForm.SHORT).description == "Plant a tree. (Shortened.)"


def test_an_item_that_introduces_a_passage_goes_with_it():
    passage = HISTORY.replace(".", ",")
    tool = tool_of({}, description=f"Plant a tree.\n\n{passage}\n- Dig like this:\n{passage}\n- Never dig at night.")
    assert shorten(tool, SchemaForm.SHORT).description == "Plant a tree.\n- Never dig at night. (Shortened.)"


def test_a_quotation_is_not_cut_in_two():
    rule = 'It will fail with "No room. Pick another spot" in a full bed.'
    assert rule in shorten(tool_of({}, description=f"Plant a tree. {HISTORY} {rule}"), SchemaForm.SHORT).description


def test_a_text_that_is_not_cut_does_not_say_so():
    assert shorten(tool_of({}, description="Plant a tree."), SchemaForm.SHORT).description == "Plant a tree."


def test_parameters_stay_that_narrow_the_result_or_that_a_remaining_text_or_value_names():
    rare = {**TEXT, "default": "x"}
    properties = {
        "mode": {**TEXT, "enum": ["graft"], "description": "How; see root_stock."},
        **dict.fromkeys(("max_results", "graft", "root_stock", "soil_kind", "label"), rare),
    }
    assert left_out(tool_of(properties, ["mode"], description="Plant a tree in soil_kind.")) == ["label"]
