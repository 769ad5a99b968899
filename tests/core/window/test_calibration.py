import json
import time
from dataclasses import replace
from types import SimpleNamespace

import pytest
from engine.simulated import Agent, prose, read, work
from rig import Call, Say
from rig.request import ANTHROPIC

from hermes_lean.core.window import calibration

LLAMA_CPP = {"type": "exceed_context_size_error", "message": "too long", "n_prompt_tokens": 33056, "n_ctx": 32768}


def warnings(agent):
    return [notice for notice in agent.conversation.take_notices() if not notice.startswith("Compacted")]


def test_a_stated_limit_is_learned_and_survives_a_restart():
    agent = Agent(window=131_072)
    work(agent, 55)
    agent.history.append(("user", "go on"))
    agent.prepare()
    assert agent.conversation.learn_from_error(json.dumps({"error": LLAMA_CPP}))
    agent.restart()
    retried = agent.prepare()
    assert retried.tokens < 20_000 and retried.tokens + retried.output_cap <= 32_768


@pytest.mark.parametrize(
    "error",
    [
        "max_tokens: 65536 > 8192, which is the maximum",
        "maximum context length is 8192 tokens (2500 in the messages, 65536 in the completion)",
    ],
)
def test_an_oversized_cap_is_lowered_and_no_history_is_dropped(error):
    agent = Agent(window=131_072)
    work(agent, 3)
    agent.history.append(("user", "go on"))
    refused = agent.prepare()
    assert agent.conversation.learn_from_error(error)
    assert agent.prepare().prompt == refused.prompt and agent.requests[-1].output_cap <= 8_192


def test_refitting_gives_up_in_the_end():
    agent = Agent(window=131_072)
    agent.turn("hello")
    assert [agent.conversation.learn_from_error("exceeds the context window") for _ in range(3)] == [True, True, False]


def test_silent_truncation_is_noticed_from_usage():
    agent = Agent(window=131_072, truncates_silently=True, window_advice="Raise OLLAMA_CONTEXT_LENGTH.")
    agent.count = lambda request: min(request.tokens, 3_900)
    work(agent, 14)
    (notice,) = warnings(agent)
    assert "4,096" in notice and "OLLAMA_CONTEXT_LENGTH" in notice
    assert all(request.tokens + request.output_cap <= 4_096 for request in agent.requests[-8:])


@pytest.mark.parametrize("factor", [0.6, 1.0, 1.25, 2.0])
def test_counts_follow_the_servers_tokenizer(factor):
    agent = Agent(window=16_384, truncates_silently=factor >= 1)
    agent.count = lambda request: int(request.tokens * factor)
    work(agent, 50)
    assert all(agent.count(request) + request.output_cap <= 16_384 for request in agent.requests[1:])
    assert max(map(agent.count, agent.requests)) > 16_384 * 0.6 and not warnings(agent)


@pytest.mark.parametrize("tokens_a_letter", [0.4, 1.5])
def test_a_result_in_another_script_fits_whatever_the_vocabulary_makes_of_it(tokens_a_letter):
    def count(request):
        letters = sum(not char.isascii() for char in request.prompt)
        return int((len(request.prompt) - letters) / 4 + letters * tokens_a_letter)

    agent = Agent()
    agent.count = count
    work(agent, 5)
    hindi = [
        (Call("read_file", {"path": "a"}), "आज मौसम बहुत अच्छा है और हम बाहर जाएंगे\n" * lines) for lines in (110, 60, 300)
    ]
    hindi.append((Call("read_file", {"path": "b"}), "कल बारिश बहुत तेज़ होगी और हम घर पर रहेंगे\n" * 110))
    agent.turn("Read them.", *hindi)
    assert all(count(request) + request.output_cap <= 8_192 for request in agent.requests)
    assert (hindi[-1][1] == agent.requests[-1].result(hindi[-1][0])) == (tokens_a_letter < 1)


@pytest.mark.parametrize("tokens_a_letter", [1.5, 3])
@pytest.mark.parametrize("lines", [60, 150, 600])
def test_a_pasted_text_in_another_script_gets_through_a_server_that_names_only_its_window(tokens_a_letter, lines):
    def size(request):
        letters = sum(not char.isascii() for char in request.prompt)
        return (len(request.prompt) - letters) / 4 + letters * tokens_a_letter + request.output_cap

    agent = Agent()
    work(agent, 3)
    agent.history.append(("user", "ዛሬ አየሩ በጣም ጥሩ ነው እና ወደ ውጭ እንወጣለን\n" * lines))
    while size(request := agent.prepare()) > 8_192:
        assert agent.conversation.learn_from_error("This model's maximum context length is 8192 tokens.")
    assert "ዛሬ አየሩ በጣም ጥሩ ነው" in request.prompt


def test_a_model_switch_refits_and_changes_the_loading_mode():
    agent = Agent(window=200_000, local=False, model="large")
    agent.turn("hello")
    work(agent, 30)
    agent.context = replace(agent.context, window=8_192, local=True, model="small")
    request = agent.turn("go on", read(99))
    assert (
        request.tokens + request.output_cap <= 8_192 and "use_tool" not in request.tools and not request.unoffered_calls
    )


def refuse(agent, error):
    """The server refuses the next request with this error. Gives the request that is sent instead."""
    agent.history.append(("user", "go on"))
    agent.prepare()
    assert agent.conversation.learn_from_error(error)
    return agent.round(Say())


def test_a_guess_rises_again_while_the_server_accepts_what_it_gets():
    agent = Agent(window=16_384)
    agent.output_cap = 1_000
    work(agent, 12)
    refuse(agent, "Input is too long.")
    refused = agent.requests[-2]
    windows = [agent.conversation.state.window]
    for _ in range(50):
        agent.turn("thanks")
        windows.append(agent.conversation.state.window)
    assert windows == sorted(windows) and windows[-1] == 16_384
    assert windows[0] == windows[5] < refused.tokens + agent.output_cap


def test_a_guess_gets_one_request_through_and_leaves_a_stated_window_alone():
    agent = Agent(window=32_768, window_stated=True)
    agent.output_cap = 1_000
    refused = work(agent, 20)
    assert refuse(agent, "Context size has been exceeded.").tokens < refused.tokens * 0.7
    agent.turn("thanks")
    assert agent.conversation.state.window == 32_768


def test_a_limit_that_the_server_names_replaces_a_lower_guess_and_is_tried_again_after_an_hour(monkeypatch):
    agent = Agent(window=131_072)
    agent.output_cap = 1_000
    work(agent, 12)
    refuse(agent, "Input is too long.")
    refuse(agent, "This model's maximum context length is 24000 tokens.")
    work(agent, 10, start=12)
    assert agent.conversation.state.window == 24_000

    monkeypatch.setattr(calibration, "time", SimpleNamespace(time=lambda: time.time() + 3_700))
    agent.turn("thanks")
    assert agent.conversation.state.window == 131_072


@pytest.mark.parametrize("stated", [False, True])
def test_dropped_reasoning_and_cheap_pictures_are_not_truncation(stated):
    def count(request):
        """As a template that shows only the reasoning of the current turn. The rig counts a picture as a few words."""
        last_user = max(place for place, message in enumerate(request.messages) if message.role == "user")
        return request.tokens - sum(len(message.thinking) // 4 for message in request.messages[:last_user])

    agent = Agent(ANTHROPIC, 65_536, truncates_silently=True, window_stated=stated)
    agent.count = count
    picture = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "AAAA"}}
    for number in range(6):
        call = Call("read_file", {"path": "a"}, thinking=prose(900, f"thought{number}"))
        agent.turn([picture, {"type": "text", "text": f"And picture {number}?"}], call)
    assert agent.conversation.state.window == 65_536 and not warnings(agent)


def test_one_text_that_the_tokenizer_finds_cheap_is_not_truncation():
    agent = Agent(window=65_536, truncates_silently=True)
    agent.count = lambda request: len(request.prompt.replace("=", "")) // 4
    work(agent, 2)
    agent.turn("Read the banner.", (Call("read_file", {"path": "banner"}), "=" * 9_000))
    work(agent, 8, start=2)
    assert agent.conversation.state.window == 65_536 and not warnings(agent)


def test_truncation_below_a_stated_window_is_reported_and_lowers_nothing():
    agent = Agent(window=32_768, truncates_silently=True, window_stated=True)
    agent.count = lambda request: min(request.tokens, 3_900)
    work(agent, 14)
    (notice,) = warnings(agent)
    assert "4,096" in notice and "set `window`" in notice and agent.conversation.state.window == 32_768
