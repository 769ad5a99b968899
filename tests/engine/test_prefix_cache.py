"""A compaction is free once the server's cache has expired, and has to pay while it is warm."""

from dataclasses import replace
from itertools import pairwise

import pytest
from engine.simulated import ALL_FORMATS, Agent, prose, run
from rig import Call, Say
from rig.request import ANTHROPIC

from hermes_lean.core.request_context import RequestContext
from hermes_lean.core.settings import strict_settings
from hermes_lean.core.window.prefix_cache import documented_prices, lifetime


class Clock:
    now = 1_000.0

    def __call__(self):
        return self.now


def hosted(*arguments, seconds=300, **context):
    clock = Clock()
    settings = {"cache_seconds": seconds, "loading": "bridge"}
    return Agent(*arguments, local=False, clock=clock, settings=settings, **context), clock


def checks(count, tokens=3_000):
    return [run(f"make check{number}", prose(tokens, f"check{number}")) for number in range(count)]


def marked(ttl):
    return [{"type": "text", "text": "Hi", "cache_control": {"type": "ephemeral", **ttl}}]


@pytest.mark.parametrize(
    ("model", "request_", "settings", "seconds"),
    [
        ("anthropic/claude-sonnet-5", {}, {}, 300),
        ("openai/gpt-5", {}, {}, 86_400),
        ("gpt-5", {"prompt_cache_retention": "in_memory"}, {}, 3_600),
        ("gpt-5.6", {"prompt_cache_options": {"ttl": "30m"}, "system": marked({})}, {}, 86_400),
        ("openai/gpt-oss-120b", {"prompt_cache_retention": "in_memory"}, {}, None),
        ("deepseek-v4-pro", {"system": marked({})}, {}, None),
        ("some-new-model", {"system": marked({})}, {}, None),
        ("qwen3-max", {}, {}, None),
        ("qwen3-max", {"messages": [{"role": "user", "content": marked({})}]}, {}, 300),
        ("claude", {"system": marked({"ttl": "1h"}), "messages": [{"content": marked({})}]}, {}, 3_600),
        ("claude", {"cache_control": {"type": "ephemeral", "ttl": "6h"}}, {}, None),
        ("claude", {"system": marked({"ttl": "1h"})}, {"cache_seconds": 20}, 20),
        ("claude", {}, {"cache_seconds": 0}, None),
    ],
)
def test_the_lifetime_comes_from_the_setting_the_markers_or_the_provider(model, request_, settings, seconds):
    context = RequestContext(65_536, model=model, local=False, settings=strict_settings(settings))
    assert lifetime(request_, context) == seconds


def test_a_local_server_keeps_its_prefix_whatever_the_markers_say():
    assert lifetime({"system": marked({})}, RequestContext(65_536, model="claude-distill")) is None


@pytest.mark.parametrize("api_mode", ALL_FORMATS)
def test_a_long_history_is_compacted_after_a_pause_also_across_a_restart(api_mode):
    agent, clock = hosted(api_mode, 131_072)
    agent.turn("Run the checks. Never push.", *checks(12))
    clock.now += 299
    warm = agent.turn("And now?")
    assert warm.extends(agent.requests[-2])

    clock.now += 301
    agent.restart()
    cold = agent.turn("And then?")
    assert cold.tokens < warm.tokens * 0.6 and "Never push." in cold.text
    assert (
        agent.records[-1].fresh == agent.records[-1].sent and agent.records[-1].stock_fresh == agent.records[-1].stock
    )
    assert agent.turn("Thanks.").extends(cold)


def test_a_cache_that_the_host_has_renewed_is_warm_for_another_lifetime():
    agent, clock = hosted(ANTHROPIC, 131_072)
    agent.turn("Run the checks.", *checks(12))
    agent.context = replace(agent.context, cache_renewed=clock.now + 250)
    clock.now += 500
    warm = agent.turn("And now?")
    assert warm.extends(agent.requests[-2])

    clock.now += 301
    assert agent.turn("And then?").tokens < warm.tokens * 0.6


def test_a_short_history_stays_whole_after_a_pause_with_its_signed_reasoning():
    agent, clock = hosted(ANTHROPIC, 131_072)
    agent.history.append(("user", "Run the checks."))
    before = agent.round(Call("terminal", {"command": "make"}, thinking="Try make first."), prose(3_000))
    clock.now += 3_600
    after = agent.round(Say())
    assert after.extends(before) and "Try make first." in after.prompt
    assert agent.records[-1].cache_break == "the cache had expired"


def test_tools_from_the_bridge_join_the_list_after_a_pause():
    agent, clock = hosted(ANTHROPIC, 131_072)
    warm = agent.turn("hello", Call("request_toolset", {"tool_name": "mcp__shop__report_3"}))
    clock.now += 301
    assert "mcp__shop__report_3" not in warm.tools and "mcp__shop__report_3" in agent.turn("Go on.").tools


@pytest.mark.parametrize(("local", "compactions"), [(False, 1), (True, 0)])
def test_a_hosted_model_is_compacted_sooner_than_a_local_one(local, compactions):
    agent = Agent(window=131_072, local=local)
    agent.turn("Run the checks.", *checks(18))
    assert agent.conversation.state.compaction_count == compactions


@pytest.mark.parametrize(("options", "waits"), [({}, True), ({"threshold": 0.5}, False), ({"seconds": 0}, False)])
def test_a_warm_cache_is_kept_past_the_threshold_until_a_compaction_pays(options, waits):
    agent, _ = hosted(ANTHROPIC, 65_536, **options)
    agent.turn("Run the checks.", *checks(4, 9_000))
    assert (agent.conversation.state.compaction_count == 0) == waits
    agent.turn("Look again.", *checks(10, 20))
    assert agent.conversation.state.compaction_count == 1


def test_the_cheaper_a_provider_reads_its_cache_the_longer_a_compaction_waits():
    def requests_before_it(model):
        agent = Agent(ANTHROPIC, 65_536, local=False, model=model)
        agent.turn("Run the checks.", *checks(4, 9_000), *checks(40, 20))
        extended = [later.extends(earlier) for earlier, later in pairwise(agent.requests)]
        return extended.index(False)

    unknown, usual, cheap = map(requests_before_it, ["some-new-model", "claude-haiku-4-5", "deepseek-v4-pro"])
    assert unknown < usual < cheap


@pytest.mark.parametrize(
    ("model", "prices"),
    [
        ("us.anthropic.claude-opus-5-5-v1", (0.05, 1.25)),
        ("claude-fable-5-10", (0.1, 1.25)),
        ("gpt-5.5-pro", (0.1, 1)),
        ("openai/gpt-5.6-luna", (0.1, 1.25)),
        ("deepseek-ai/DeepSeek-V4-Pro", None),
        ("google/gemma-4", None),
    ],
)
def test_a_price_is_found_under_a_gateways_name_but_not_for_another_host_of_open_weights(model, prices):
    assert documented_prices(model) == prices
