from dataclasses import replace

import pytest
from wire.edits import SCHEMA, USER, edited, view_of

from hermes_lean.wire import FORMATS

ANTHROPIC = FORMATS["anthropic_messages"]
MARKER = {"cache_control": {"type": "ephemeral", "ttl": "1h"}}
CALL = {"type": "tool_use", "id": "t1", "name": "open", "input": {"path": "a"}}


def request(*messages, **more):
    return {"model": "m", "max_tokens": 900, "system": "Help.", "messages": [USER, *messages], **more}


def tool(name, **more):
    return {"name": name, "description": f"The {name} tool.", "input_schema": SCHEMA, **more}


def said(*blocks):
    return {"role": "assistant", "content": list(blocks)}


def result(content, **more):
    return {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "t1", "content": content, **more}]}


def test_tools_that_the_server_manages_go_out_whole_and_count_once_they_are_shown():
    waiting, scripted = (
        tool("waiting", defer_loading=True),
        tool("scripted", allowed_callers=["code_execution_20260120"]),
    )
    found = result([{"type": "tool_reference", "tool_name": name} for name in ("waiting", "open")])
    body = request(said(CALL), found, tools=[tool("open"), tool("spare"), waiting, scripted])
    view = view_of(body)

    assert [entry.name for entry in view.tools] == ["open", "spare"] and view.forced_tools == ("open",)
    assert "The scripted tool." in view.opaque_text and "waiting" not in view.opaque_text
    assert "The waiting tool." in view.messages[-1].opaque
    sent = edited(body, tools=view.tools[:1], text="Shortened.", after="A hint.", drop_media=True)
    assert sent["tools"] == [waiting, scripted, tool("open")] and sent["messages"][-1] == found


def test_a_result_for_a_program_is_never_edited_and_its_turn_is_not_split():
    program = {"type": "server_tool_use", "id": "s1", "name": "code_execution", "input": {"code": "await open('a')"}}
    call = CALL | {"caller": {"type": "code_execution_20260120", "tool_id": "s1"}}
    body = request(said(program, call), result("rows"))
    assert edited(body, text="cut") == body

    body["messages"].append(said({"type": "code_execution_tool_result", "tool_use_id": "s1", "content": {}}))
    _, started, answer, ended = view_of(body).messages
    assert (started.follows_on, answer.for_program, ended.follows_on) == (False, True, True)


@pytest.mark.parametrize("marked", [0, 1, 2])
def test_a_cache_marker_survives_its_tool_being_hidden(marked):
    tools = [tool(name) for name in "abc"]
    tools[marked] |= MARKER
    body = request(tools=tools)
    a, _, c = view_of(body).tools
    sent = edited(body, tools=[c, a])["tools"]
    assert [entry.get("cache_control") for entry in sent] == [None, MARKER["cache_control"]]


def test_examples_that_a_short_schema_would_refuse_are_left_out():
    properties = {"path": {"type": "string", "description": "Long."}, "lines": {"type": "integer"}}
    examples = [{"path": "a"}, {"path": "a", "lines": 3}]
    body = request(tools=[tool("open", input_schema=SCHEMA | {"properties": properties}, input_examples=examples)])
    short = replace(view_of(body).tools[0], parameters=SCHEMA)
    assert edited(body, tools=[short])["tools"][0]["input_examples"] == examples[:1]
    assert edited(body)["tools"][0]["input_examples"] == examples


def test_only_signed_thinking_leaves_when_the_prefix_moves():
    unsigned = {"type": "thinking", "thinking": "Mine.", "signature": ""}
    signed = [unsigned | {"signature": "c2ln"}, {"type": "redacted_thinking", "data": "ZGF0YQ"}]
    assert edited(request(said(*signed, unsigned, CALL)), drop_reasoning=True)["messages"][-1] == said(unsigned, CALL)


def test_the_servers_summary_can_stay_without_the_reply_beside_it():
    summary = {"type": "compaction", "content": "What happened so far."}
    body = request(said(summary, CALL), result("text"))
    _, kept, reply, _ = view_of(body).messages
    assert kept.must_stay and "What happened so far." in kept.opaque and reply.calls and not reply.must_stay
    assert edited(body) == body and edited(body, keep=[0, 1])["messages"] == [USER, said(summary)]


def test_a_system_message_whose_turn_has_left_follows_the_next_user_message():
    rule, settings = {"role": "system", "content": "Be brief."}, {"role": "system", "output_config": {"effort": "low"}}
    later = {"role": "user", "content": "And now?"}
    body = request(rule, settings, said({"type": "text", "text": "Yes."}), later)
    assert edited(body) == body and edited(body, keep=[1, 2, 4])["messages"] == [later, rule, settings]


def test_search_hits_in_a_result_are_text_and_a_picture_is_not():
    hit = {"type": "search_result", "source": "s", "title": "t", "content": [{"type": "text", "text": "The answer."}]}
    picture = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "A" * 5_000}}
    body = request(said(CALL), result([hit, picture], is_error=True))
    read = view_of(body).messages[-1]
    assert "The answer." in read.text and len(read.text) < 200
    assert (read.media, read.media_bytes // 1_000, read.is_error) == (1, 5, True)
    shortened = edited(body, text="Short.")["messages"][-1]["content"][0]["content"]
    assert shortened == [picture, {"type": "text", "text": "Short."}]


def test_a_thread_is_history_on_the_server():
    assert view_of(request(thread={"type": "continue", "previous_message_id": "msg_1"})).history_on_server


@pytest.mark.parametrize(
    ("more", "of_request"),
    [
        ({}, 9_000),
        (
            {
                "iterations": [
                    {"type": "message", "input_tokens": n, "cache_read_input_tokens": 5} for n in (2_000, 7_000)
                ]
            },
            2_005,
        ),
        ({"iterations": [{"type": "compaction", "input_tokens": 50}, {"type": "message", "input_tokens": 900}]}, 0),
        ({"server_tool_use": {"web_search_requests": 2}}, 0),
        ({"server_tool_use": {"web_search_requests": 0}}, 9_000),
    ],
)
def test_a_sum_over_the_servers_own_rounds_is_not_the_size_of_the_request(more, of_request):
    usage = ANTHROPIC.read_reply({"content": [], "usage": {"input_tokens": 9_000, **more}}).usage
    assert (usage.prompt, usage.of_request) == (9_000, of_request)


def test_the_thinking_budget_holds_while_it_can_and_then_moves_in_halves():
    body = request(max_tokens=32_000, thinking={"type": "enabled", "budget_tokens": 16_000})
    sent = [edited(body, cap=cap) for cap in range(32_000, 400, -500)]
    assert view_of(body).min_output_cap == 16_001
    assert all(1_024 <= one["thinking"]["budget_tokens"] < one["max_tokens"] for one in sent)
    assert {one["thinking"]["budget_tokens"] for one in sent} == {16_000, 8_000, 4_000, 2_000, 1_024}
