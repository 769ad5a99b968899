import pytest
from wire.edits import USER, edited, view_of

from hermes_lean.wire import FORMATS

SEALED = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "c2VhbGVk"}
CALL = {"type": "function_call", "id": "fc_1", "call_id": "c1", "name": "open", "arguments": "{}"}
SEARCH = {"type": "web_search_call", "id": "ws_1", "status": "completed", "action": {"type": "search", "query": "q"}}


def request(*items):
    return {"model": "m", "input": [USER, *items]}


def test_tools_that_open_the_input_pass_unchanged_and_are_counted():
    tools = {"type": "additional_tools", "role": "developer", "tools": [{"type": "custom", "name": "run_it"}]}
    body = {"input": [tools, {"role": "developer", "content": "Be brief."}, USER]}
    view = view_of(body)
    assert edited(body) == body and view.system == ["Be brief."] and "run_it" in view.opaque_text


@pytest.mark.parametrize(
    ("item", "stays"),
    [
        ({"type": "compaction", "encrypted_content": "c2VhbGVk"}, True),
        ({"type": "additional_tools", "role": "developer", "tools": []}, True),
        ({"type": "not_yet_invented", "setting": 3}, True),
        ({"id": "msg_1"}, False),
    ],
)
def test_a_state_item_takes_no_edit(item, stays):
    assert view_of(request(item)).messages[-1].must_stay == stays
    assert edited(request(item), after="A hint.") == request(item)


def test_stale_reasoning_leaves_with_the_ids_that_tie_items_to_it():
    (_, call) = edited(request(SEALED, CALL), drop_reasoning=True)["input"]
    assert call | {"id": "fc_1"} == CALL and "id" not in call


@pytest.mark.parametrize(
    "items",
    [[SEALED, SEARCH, CALL], [{"type": "reasoning", "content": [{"type": "reasoning_text", "text": "Hm."}]}, CALL]],
    ids=["beside an item that needs its id", "unsigned"],
)
def test_other_reasoning_stays(items):
    assert edited(request(*items), drop_reasoning=True) == request(*items)


def test_shell_output_is_read_and_shortened_in_its_own_shape():
    ran = [
        {"stdout": "built", "stderr": "", "outcome": {"type": "exit", "exit_code": 0}},
        {"stdout": "", "stderr": "2 failed", "outcome": {"type": "exit", "exit_code": 1}},
    ]
    body = request({"type": "shell_call_output", "call_id": "c1", "output": ran})
    read = view_of(body).messages[-1]
    assert (read.text, read.is_error) == ("built\n2 failed", True)
    assert edited(body, text="Short.")["input"][-1]["output"] == [
        ran[0] | {"stdout": "Short."},
        ran[1] | {"stderr": ""},
    ]


def test_a_programs_calls_stay_with_it_and_their_results_whole():
    program = {"type": "program", "id": "p", "call_id": "p1", "code": "open()", "fingerprint": "f"}
    call = CALL | {"caller": {"type": "program", "caller_id": "p1"}}
    body = request(program, call, {"type": "function_call_output", "call_id": "c1", "output": "rows"})
    assert edited(body, text="cut") == body

    body["input"].append({"type": "program_output", "id": "o", "call_id": "p1", "result": "3", "status": "completed"})
    _, started, answer, ended = view_of(body).messages
    assert [call.id for call in started.calls] == ["c1"]
    assert (started.follows_on, answer.for_program, ended.follows_on) == (False, True, True)


def test_an_approval_is_the_result_of_its_request():
    asked = {"type": "mcp_approval_request", "id": "a1", "name": "pay", "arguments": "{}", "server_label": "s"}
    approved = {"type": "mcp_approval_response", "approval_request_id": "a1", "approve": True}
    ran = asked | {"type": "mcp_call", "id": "m1", "approval_request_id": "a1", "output": "Paid."}
    _, question, answer, outcome = view_of(request(asked, approved, ran)).messages
    assert question.calls[0].id == answer.call_id and outcome.follows_on and "Paid." in outcome.opaque


def test_a_generated_picture_costs_what_any_picture_does():
    drawn = {"type": "image_generation_call", "id": "ig_1", "status": "completed", "result": "iVBO" * 50_000}
    read = view_of(request(drawn)).messages[-1]
    assert (read.media, read.media_bytes) == (1, 200_000) and len(read.opaque) < 200


@pytest.mark.parametrize(("output", "of_request"), [([SEALED, CALL], 9_000), ([SEARCH, CALL], 0)])
def test_usage_after_a_hosted_tool_is_not_the_size_of_the_request(output, of_request):
    reply = FORMATS["codex_responses"].read_reply({"output": output, "usage": {"input_tokens": 9_000}})
    assert reply.usage.of_request == of_request
