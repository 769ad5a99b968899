"""What a replay counts."""

import json

import pytest
from engine.simulated import TOOLS, prose

from hermes_lean.core.request_context import RequestContext
from hermes_lean.core.settings import strict_settings
from hermes_lean.replay import lean
from hermes_lean.replay.player import Agent, Player
from hermes_lean.replay.transcript import transcript_of

SHOP = [{"type": "function", "function": tool} for tool in TOOLS]


def step(name, result, **arguments):
    call = {"id": "c", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
    return [{"role": "assistant", "tool_calls": [call]}, {"role": "tool", "tool_call_id": "c", "content": result}]


def session(*steps, words="hello"):
    messages = [{"role": "user", "content": words}, *(message for step in steps for message in step)]
    return [*messages, {"role": "assistant", "content": "Done."}]


def played(*sessions, window=65_536, local=False, **settings):
    context = RequestContext(window, local=local, settings=strict_settings(settings))
    player = Player(context, Agent(["You are an agent."], SHOP, SHOP))
    for messages in sessions:
        player.play(transcript_of("session", {"messages": messages}))
    return player


def noise(count, tokens=900):
    return [step("terminal", prose(tokens, f"job{number}"), command=f"make {number}") for number in range(count)]


def test_a_hidden_tool_costs_a_request_and_a_floor_is_suggested_that_ends_that():
    sessions = [session(step(f"mcp__shop__report_{number}", "42")) for number in (3, 4)]
    player = played(*sessions)
    _, stock, ours = player.total()
    assert (stock.requests, stock.calls_not_offered, ours.requests, ours.calls_not_offered) == (4, 0, 6, 2)

    with_floor = played(*sessions, floor_toolsets=player.suggested_floor())
    assert with_floor.total().lean.requests == 4 and with_floor.suggested_floor() == []


def test_an_edit_is_out_of_view_where_its_lines_have_left_and_a_guessed_one_is_not_counted():
    shown = step("terminal", 'first\nprint("the old greeting")\nlast', command="./show")
    edits = [step("patch", "ok", path="a.py", old_string=old, new_string="") for old in ('print("the old', "unseen")]
    _, stock, ours = played(session(shown, *noise(12), *edits), window=8_192).total()
    assert (stock.edits, stock.edits_out_of_view, ours.edits, ours.edits_out_of_view) == (1, 0, 1, 1)
    assert ours.compactions and not ours.overflows


def test_stock_compresses_its_middle_with_one_more_request():
    _, stock, _ = played(session(*noise(16, 5_000))).total()
    assert (stock.compactions, stock.requests, stock.overflows) == (1, 18, 0)


@pytest.mark.parametrize(("pause", "cached"), [(200, True), (400, False)])
def test_the_cache_expires_in_a_recorded_pause(pause, cached):
    messages = session(step("terminal", "ok", command="make"), words="Run make.")
    messages[2]["timestamp"] = pause
    for tally in played(messages, cache_seconds=300).total()[1:]:
        assert (tally.uncached_tokens < tally.prompt_tokens) == cached


def turns_with_pauses(seconds):
    turns = [session(one, words="Run the next job.") for one in noise(20)]
    return [{**message, "timestamp": number * seconds} for number, turn in enumerate(turns) for message in turn]


def test_a_compaction_is_waited_for_as_far_as_the_pause_is_too_short_to_read_it():
    _, stock, without = played(turns_with_pauses(60), window=8_192, local=True, read_ahead="off").total()
    none, short, long = (
        played(turns_with_pauses(seconds), window=8_192, local=True, read_ahead="on").total().lean
        for seconds in (0, 2, 60)
    )
    assert stock.waited_tokens == stock.uncached_tokens and without.waited_tokens == without.uncached_tokens
    assert none == without and long.requests == without.requests and long.compactions
    assert long.waited_tokens < short.waited_tokens < short.uncached_tokens
    assert long.waited_tokens == pytest.approx(20 * 900, rel=0.35)  # the results, which nobody can read sooner


def test_calls_of_our_own_tools_are_not_replayed():
    work = step("terminal", "ok", command="make")
    assert played(session(step("recall", "found", query="x"), work)).outcomes == played(session(work)).outcomes


def test_shedding_a_long_history_keeps_the_figures(monkeypatch):
    messages = session(*noise(30), words="Run the jobs.")
    whole = played(messages, window=8_192).total().lean
    monkeypatch.setattr(lean, "MAX_HIDDEN_MESSAGES", 10)
    shed = played(messages, window=8_192).total().lean
    assert shed.requests == whole.requests and shed.prompt_tokens == pytest.approx(whole.prompt_tokens, rel=0.03)
