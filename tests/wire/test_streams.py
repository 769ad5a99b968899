"""Stream events, as servers really send them and as they never should."""

import json
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rig import Call, Parallel
from rig.replies import BUILDERS, Usage

from hermes_lean.wire import FORMATS, sse
from hermes_lean.wire.errors import HttpError
from hermes_lean.wire.stream import StreamFailed

LINE = st.text(st.characters(exclude_characters="\r\n", exclude_categories=["Cs"]), max_size=12)
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 3) | st.sampled_from(["", "x", "tool_use", "function_call", "{"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["type", "id", "text"]), inner),
    max_leaves=4,
)


def read(data, cuts=()):
    places, reader = [0, *sorted(cut % (len(data) + 1) for cut in cuts), len(data)], sse.Reader()
    pieces = (data[start:stop] for start, stop in zip(places, places[1:], strict=False))  # noqa: RUF007
    return [event for piece in pieces for event in reader.feed(piece)] + reader.end()


def reply_and_events(api):
    step = Parallel(Call("a", {"k": "é"}, id="c1"), Call("b", {"k": 2}, id="c2"), text="Some text.", thinking="Why.")
    return json.loads(json.dumps(BUILDERS[api](step, Usage(9, 2, 3), {"id": "r", "model": "m"})))


def played(api, events):
    stream = FORMATS[api].stream({})
    sent = b"".join(stream.take(sse.Event("", event if event == "[DONE]" else json.dumps(event))) for event in events)
    return stream, sent


@given(
    st.lists(st.tuples(st.sampled_from(["", "ping", "é"]), st.lists(LINE, min_size=1, max_size=3)), max_size=4),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.booleans(),
    st.lists(st.integers(0, 400)),
)
def test_events_survive_any_line_end_and_any_split(events, end, mark, cuts):
    blocks = ([": comment", f"event:{name}", *(f"data: {line}" for line in lines), ""] for name, lines in events)
    data = ("\ufeff" * mark + "".join(line + end for block in blocks for line in block)).encode()
    assert read(data, cuts) == [(name, "\n".join(lines)) for name, lines in events]


@given(
    st.lists(
        st.sampled_from([b"data:", b"event: e", b"error:", b"\r", b"\n", b"\xe2\x80", b"\xa8"]) | st.binary(max_size=4)
    ),
    st.lists(st.integers(0, 200)),
)
def test_any_bytes_read_the_same_however_they_are_split(pieces, cuts):
    def outcome(cuts):
        with suppress(HttpError):
            return read(b"".join(pieces), cuts)

    assert outcome(cuts) == outcome(())


def test_an_endless_event_is_refused(monkeypatch):
    monkeypatch.setattr(sse, "_MAX_EVENT_CHARACTERS", 1_000)
    assert len(read(b"data: x\n\n" * 500, range(0, 4_500, 90))) == 500
    with pytest.raises(HttpError):
        read(b"data: x\n" * 500, range(0, 4_000, 90))


@pytest.mark.parametrize("api", FORMATS)
def test_a_stream_adds_up_to_the_whole_response_and_holds_its_calls_back(api):
    reply, events = reply_and_events(api)
    stream, sent = played(api, [data for _, data in events])
    rounds = FORMATS[api]
    assert rounds.as_history_items(stream.whole()) == rounds.as_history_items(reply)
    assert rounds.read_reply(stream.whole()) == rounds.read_reply(reply)
    assert (b"Why." in sent, b"c1" in sent) == (True, False)


def slots(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    return [slot for key in keys for slot in [(value, key), *slots(value[key])]]


@pytest.mark.parametrize("api", FORMATS)
@settings(max_examples=400)
@given(st.lists(st.tuples(st.integers(0, 10_000), JUNK), max_size=6), st.lists(st.integers(0, 30), max_size=3))
def test_damaged_events_give_a_well_formed_stream_or_a_clear_error(api, damages, losses):
    events = [data for place, (_, data) in enumerate(reply_and_events(api)[1]) if place not in losses]
    for number, junk in damages:
        holder, key = (places := slots(events))[number % len(places)]
        holder[key] = junk
    with suppress(HttpError, StreamFailed):
        stream, sent = played(api, events)
        whole = stream.whole()
        FORMATS[api].read_reply(whole)
        FORMATS[api].as_history_items(whole)
        sent += stream.finish(whole, "")
        assert re.fullmatch(rb"((event: [^\n]+\n)?data: (\{[^\n]*\}|\[DONE\])\n\n)+", sent)


@pytest.mark.parametrize("line", [b'data: {"choices": [{"del', b'ta": {"content": "not"}}]}', b'data: {"a": "\xe9"}'])
@pytest.mark.parametrize("api", FORMATS)
def test_an_event_that_has_lost_a_part_is_an_error(api, line):
    with pytest.raises(HttpError, match="damaged"):
        FORMATS[api].stream({}).take(*read(line + b"\n\n"))


@pytest.mark.parametrize("api", FORMATS)
def test_a_stream_that_breaks_off_anywhere_gives_no_part_of_a_call_although_it_says_done(api):
    reply, named_events = reply_and_events(api)
    events = [data for _, data in named_events]
    read_reply = FORMATS[api].read_reply
    for end in range(len(events)):
        with suppress(HttpError):
            assert set(read_reply(played(api, [*events[:end], "[DONE]"])[0].whole()).calls) <= set(
                read_reply(reply).calls
            )


def whole_message(*deltas):
    events = [{"id": "r", "choices": [{"delta": delta}]} for delta in deltas]
    return played("chat_completions", [*events, {"choices": [{"finish_reason": "stop"}]}])[0].whole()["choices"][0][
        "message"
    ]


@pytest.mark.parametrize("index", [{}, {"index": 0}])
def test_calls_without_an_index_of_their_own_stay_apart(index):
    signed = {"extra_content": {"google": {"thought_signature": "s"}}}
    calls = [{"id": key, "type": "function", "function": {"name": key, "arguments": "{}"}, **signed} for key in "ab"]
    assert whole_message(*({"tool_calls": [call | index]} for call in calls))["tool_calls"] == calls


def test_fragments_of_signed_reasoning_are_joined():
    part = {"type": "reasoning.text", "index": 0}
    fragments = (part | {"text": "So "}, part | {"text": "then."}, part | {"signature": "s", "text": ""})
    details = whole_message(*({"reasoning_details": [fragment]} for fragment in fragments))["reasoning_details"]
    assert details == [part | {"text": "So then.", "signature": "s"}]


def test_the_output_of_a_responses_stream_may_be_missing_from_its_last_event():
    reply, events = reply_and_events("codex_responses")
    events[-1][1]["response"]["output"] = []
    assert played("codex_responses", [data for _, data in events])[0].whole()["output"] == reply["output"]


def test_responses_items_are_told_apart_by_id_where_the_server_numbers_nothing():
    reply, events = reply_and_events("codex_responses")
    unnumbered = [{key: value for key, value in data.items() if key != "output_index"} for _, data in events]
    unnumbered.sort(key=lambda event: event["type"] in ("response.output_item.done", "response.completed"))
    stream, sent = played("codex_responses", unnumbered)
    last = read(sent + stream.finish(stream.whole(), ""))[-1]
    assert json.loads(last.data)["response"]["output"] == reply["output"]
