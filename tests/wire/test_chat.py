import pytest
from wire.edits import USER, edited, view_of

from hermes_lean.wire.openrouter import is_openrouter, without_middle_out

THOUGHT = "First the tests, then the fix."
CLAUDE = {"type": "reasoning.text", "text": THOUGHT, "signature": "c2ln", "format": "anthropic-claude-v1"}
GEMINI = {"type": "reasoning.text", "text": THOUGHT, "signature": "c2ln", "format": "google-gemini-v1"}
OPENAI = {"type": "reasoning.summary", "summary": THOUGHT, "format": "openai-responses-v1"}
BLOCK = {"type": "thinking", "thinking": THOUGHT}


def request(**fields):
    return {"messages": [USER, {"role": "assistant", "content": "Done.", **fields}]}


@pytest.mark.parametrize(
    ("fields", "stays"),
    [
        ({"reasoning_content": THOUGHT}, True),
        ({"reasoning": THOUGHT}, True),
        ({"reasoning": THOUGHT, "reasoning_content": THOUGHT, "reasoning_details": [GEMINI]}, True),
        ({"reasoning_details": [OPENAI]}, True),
        ({"reasoning_details": [CLAUDE]}, False),
        ({"thinking_blocks": [BLOCK]}, True),
        ({"thinking_blocks": [BLOCK | {"signature": "c2ln"}]}, False),
    ],
)
def test_reasoning_counts_once_under_any_name_and_only_claudes_leaves_when_the_prefix_moves(fields, stays):
    assert view_of(request(**fields)).messages[-1].reasoning == THOUGHT
    assert edited(request(**fields), drop_reasoning=True) == (request(**fields) if stays else request())


def test_the_input_of_a_custom_tool_is_read():
    call = {"id": "c1", "type": "custom", "custom": {"name": "patch", "input": "*** Begin"}}
    (read,) = view_of(request(tool_calls=[call])).messages[-1].calls
    assert (read.name, read.parsed()) == ("patch", {"input": "*** Begin"})


def test_a_users_picture_can_give_way_to_a_note():
    content = [
        {"type": "text", "text": "Look."},
        {"type": "image_url", "image_url": {"url": "data:image/png;base64,AA"}},
    ]
    sent = edited({"messages": [{"role": "user", "content": content}]}, drop_media=True, after="[a picture]")
    assert sent["messages"][0]["content"] == [{"type": "text", "text": "Look.\n\n[a picture]"}]


def test_openrouters_cut_is_switched_off_beside_other_plugins_unless_the_sender_chose():
    off, web = {"id": "context-compression", "enabled": False}, {"id": "web"}
    assert without_middle_out({"extra_body": {"plugins": [web]}}) == {"extra_body": {"plugins": [web, off]}}
    assert without_middle_out({"plugins": [web]}) == {"plugins": [web, off]}
    for chosen in ({"transforms": ["middle-out"]}, {"extra_body": {"plugins": [{"id": "context-compression"}]}}):
        assert without_middle_out(chosen) == chosen


def test_openrouter_is_told_by_its_host():
    urls = ("https://openrouter.ai/api/v1", "https://eu.openrouter.ai/api/v1", "https://myopenrouter.ai", "http://[")
    assert [is_openrouter(url) for url in urls] == [True, True, False, False]
