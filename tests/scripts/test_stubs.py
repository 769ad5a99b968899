import inspect

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hermes_lean.core.data import load
from hermes_lean.core.tokens import estimate
from hermes_lean.core.tools.signatures import exported_names, signature
from hermes_lean.scripts.stubs import module_source
from hermes_lean.wire.view import Tool


def tool(name="f", required=(), **properties):
    return Tool(name, "", {"type": "object", "properties": properties, "required": list(required)})


def stubs(*tools):
    """The module, in which each function returns the request that it would send."""
    namespace = {"ToolError": RuntimeError, "_send": lambda request: request}
    exec(module_source(tools), namespace)
    return namespace


@pytest.mark.parametrize(
    ("schema", "annotation"),
    [
        ({"type": "array", "items": {"type": "number"}}, "list[float]"),
        ({"type": ["string", "null"]}, "str | None"),
        ({"type": "integer", "nullable": True}, "int | None"),
        ({"enum": ["open", "it's", None]}, "Literal['open', \"it's\"] | None"),
        ({"type": "integer", "enum": list(range(99))}, "int"),
        ({"anyOf": [{"type": "boolean"}, {"type": "object"}]}, "bool | dict"),
        ({"$ref": "#/properties/x"}, "Any"),
        (True, "Any"),
    ],
)
def test_a_schema_becomes_an_annotation(schema, annotation):
    assert signature(tool(required=["x"], x=schema)) == f"f(x: {annotation}) -> Any"


def test_a_reference_is_followed():
    schema = {"properties": {"x": {"$ref": "#/$defs/id"}}, "$defs": {"id": {"type": "integer"}}}
    assert signature(Tool("f", "", schema)) == "f(*, x: int = ...) -> Any"


def test_names_that_python_refuses_are_respelled_and_sent_as_written():
    odd = tool("2fa.send-code", ["from"], **{"per-page": {"type": "integer"}, "from": {"type": "string"}})
    assert signature(odd) == "tool_2fa_send_code(from_: str, *, per_page: int = ...) -> Any"
    sent = stubs(odd)["tool_2fa_send_code"]("me", per_page=5)
    assert sent == {"tool": "2fa.send-code", "arguments": {"per-page": 5, "from": "me"}}


def test_tools_that_share_a_spelling_each_keep_a_name():
    names = ["a-b", "a_b", "import", "load_result"]
    assert exported_names(names) == {"a_b": "a_b", "a-b": "a_b_", "import": "import_", "load_result": "load_result_"}
    assert signature(tool("a-b"), among=names) == "a_b_() -> Any"


def test_none_is_sent_only_where_it_means_something():
    function = stubs(tool(required=["a"], a={}, b={"type": "string"}, c={"type": ["string", "null"]}, d={}))["f"]
    assert function(None, b=None, c=None)["arguments"] == {"a": None, "c": None}


def test_unlisted_keys_pass_only_an_open_schema():
    module = stubs(tool("closed"), Tool("open", "", {"type": "object"}))
    assert module["open"](x=1)["arguments"] == {"x": 1}
    with pytest.raises(TypeError, match="unexpected keyword argument 'x'"):
        module["closed"](x=1)


NAMES = st.text(st.characters(), max_size=6) | st.sampled_from(
    ["class", "None", "_invoke", "_given", "_send", "rest", "dict", "Any", "__debug__", "ﬁ", "fi", "call_tool", '"""']
)
KEYWORDS = st.sampled_from(["type", "items", "enum", "const", "anyOf", "$ref", "properties", "required"])
SCHEMAS = st.recursive(
    st.none() | st.booleans() | st.floats() | NAMES | st.sampled_from(["array", "string", "null"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYWORDS, inner, max_size=3),
    max_leaves=6,
)


@given(st.lists(NAMES, min_size=1, max_size=3, unique=True), NAMES, st.dictionaries(NAMES, SCHEMAS, max_size=4))
def test_any_names_and_schemas_give_functions_that_send_them_back(names, description, properties):
    schema = {"properties": properties, "required": list(properties)[::2]}
    module = stubs(*(Tool(name, description, schema) for name in names))
    for name, exported in exported_names(names).items():
        arguments = dict.fromkeys(inspect.signature(module[exported]).parameters, 1)
        assert module[exported](**arguments) == {"tool": name, "arguments": dict.fromkeys(properties, 1)}


@given(SCHEMAS)
def test_a_malformed_schema_still_gives_a_function(schema):
    assert callable(stubs(Tool("f", "", schema))["f"])


def test_the_note_for_the_model_is_short():
    assert estimate(load("scripts")["note"]) <= 70
