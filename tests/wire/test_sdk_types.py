"""Every kind of input that the installed SDKs define, in a conversation that is compacted."""

import json

import pytest
from engine.simulated import Agent, prose
from rig.request import ANTHROPIC, CHAT, RESPONSES
from rig.sdk_types import example, fields, listed_types, request_type, type_problems

from hermes_lean.wire import FORMATS

# Anthropic's types do not say which role a block belongs to.
USER_BLOCKS = ("text", "image", "document", "search_result", "tool_result", "container_upload")
STATE = ("compaction", "configuration_update", "reasoning_deadline")
START = {"role": "user", "content": "Start."}
LONG_TALK = [
    {"role": role, "content": prose(size, f"{role}{number}")}
    for number in range(12)
    for role, size in (("assistant", 900), ("user", 12))
]


def specimens(api_mode):
    """A history item for each type of item, of message and of content block."""
    found = []
    for kind in listed_types(request_type(api_mode), history_key(api_mode)):
        item = example(kind)
        found.append(item)
        for block in map(example, listed_types(kind, "content") if "role" in fields(kind) else ()):
            if api_mode == ANTHROPIC and item["role"] != "system":
                item = {"role": "user" if block["type"] in USER_BLOCKS else "assistant"}
            found.append(item | {"content": [block]})
    return list({json.dumps(item): item for item in found}.values())


def history_key(api_mode):
    return "input" if api_mode == RESPONSES else "messages"


def send(api_mode, history):
    """What goes out of a history, in a new conversation. It has to be as valid as what came in."""
    agent = Agent(api_mode, 8_192)
    body = {"model": "m", history_key(api_mode): history} | ({"max_tokens": 600} if api_mode == ANTHROPIC else {})
    sent = agent.conversation.prepare(body, FORMATS[api_mode], agent.context, agent.host).request
    assert type_problems(sent, api_mode) == type_problems(body, api_mode) == []
    return sent[history_key(api_mode)]


def is_signed(item):
    return "thinking" in json.dumps(item)  # a new conversation has a new prefix, so those leave


def must_stay(item):
    blocks = item["content"] if isinstance(item.get("content"), list) else []
    return item.get("role") in ("system", "developer") or any(part.get("type") in STATE for part in (item, *blocks))


@pytest.mark.parametrize("api_mode", [CHAT, ANTHROPIC, RESPONSES])
def test_each_kind_of_input_goes_out_whole_or_leaves_with_its_turn(api_mode):
    # A list of tools gains ours.
    items = [item for item in specimens(api_mode) if not is_signed(item) and item.get("type") != "additional_tools"]
    assert len(items) > 10
    for item in items:
        assert send(api_mode, [START, item]) == [START, item]

        old = send(api_mode, [START, item, *LONG_TALK])
        assert len(old) < len(LONG_TALK) and (item in old or not must_stay(item)), item

        new = send(api_mode, [START, *LONG_TALK, item])
        assert len(new) < len(LONG_TALK), item
        if item.get("role") == "user":  # it may bear the text that stands for the older turns
            blocks = item["content"] if isinstance(item["content"], list) else []
            assert all(block in new[-1]["content"] for block in blocks if "text" not in block), item
        else:
            assert new[-1] == item
