from types import SimpleNamespace

import pytest

from hermes_lean.wire.values import as_count, as_json_text, get, nesting, try_json


@pytest.mark.parametrize("text", ["", "{", "[" * 100_000, b"\xff\xfe\xfd"], ids=["empty", "cut", "deep", "bytes"])
def test_what_is_not_json_reads_as_none(text):
    assert try_json(text) is None


def test_a_field_reads_the_same_from_a_dict_and_from_an_object():
    assert [get(holder, "id") for holder in ({"id": 7}, SimpleNamespace(id=7), None, [7])] == [7, 7, None, None]


def test_only_a_positive_whole_number_is_a_count():
    assert [as_count(value) for value in (3, -1, 2.5, "3", None)] == [3, 0, 0, 0, 0]


def test_arguments_become_text_once():
    assert as_json_text({"city": "Köln"}) == as_json_text('{"city": "Köln"}') == '{"city": "Köln"}'


def test_nesting_is_that_of_the_deepest_value():
    assert nesting([1, {"a": [[], {"b": {}}]}, []]) == 4
