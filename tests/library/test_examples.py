"""The examples for frameworks, on releases whose SDKs have moved to httpx2. Hermes pins older ones."""

import os
import subprocess
from pathlib import Path

from proxy.harness import assert_sound
from rig import Call, Say
from rig.environments import installed

CHECKOUT = Path(__file__).parents[2]
FRAMEWORKS = ("pydantic-ai-slim[openai,anthropic]==2.82.0", "openai-agents==0.28.0")
FINDING = {"line": 3_001, "cause": "disk full"}
STREAMS = """
import sys, anthropic, httpx2, openai
from hermes_lean import Lean
ask = {"model": "m", "messages": [{"role": "user", "content": "hello"}]}
with Lean() as lean:
    client = lean.wrap(openai.OpenAI())
    assert isinstance(client._client, httpx2.Client)
    chunks = client.chat.completions.create(**ask, tools=[{"type": "function", "function": {"name": "t"}}], stream=True)
    print("".join(chunk.choices[0].delta.content or "" for chunk in chunks if chunk.choices))
    client = lean.wrap(anthropic.Anthropic(base_url=sys.argv[1], api_key="k"))
    tools = [{"name": "t", "input_schema": {"type": "object"}}]
    with client.messages.stream(**ask, max_tokens=99, tools=tools) as stream:
        print(stream.get_final_text())
"""


def test_the_frameworks_finish_on_a_window_that_their_log_overflows(make_model, request, tmp_path):
    """One test, so that two workers never install into one folder."""
    python = installed(request.config.cache, *FRAMEWORKS) / "bin/python"
    log = tmp_path / "job.log"
    log.write_text("All is well.\n" * 3_000 + "The heron reports: disk full.\n" + "Fine.\n" * 3_000)

    def run(model, *arguments):
        variables = {"OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": "k", "PYTHONPATH": str(CHECKOUT / "src")}
        variables |= {"PATH": os.defpath, "HOME": str(tmp_path), "HTTPS_PROXY": model.root}
        done = subprocess.run([python, *arguments], env=variables, capture_output=True, text=True, timeout=120)
        assert (done.returncode, model.overflows, model.blocked, list(model.script)) == (0, [], [], []), done.stderr
        assert_sound(model.requests)
        return done.stdout

    recall = Call("recall", {"query": "heron"})
    model = make_model(4_096).play(Call("read_log"), recall, Call("final_result", FINDING))
    assert run(model, CHECKOUT / "examples/with_pydantic_ai.py", "m", log) == "line=3001 cause='disk full'\n"
    assert "disk full" in model.result(recall)

    recall = Call("recall", {"query": "heron"})
    answer = Say('{"line": 3001, "cause": "disk full"}')
    model = make_model(4_096).play(Call("transfer_to_analyst"), Call("read_log"), recall, answer)
    assert run(model, CHECKOUT / "examples/with_openai_agents.py", "m", log) == "line=3001 cause='disk full'\n"
    assert "disk full" in model.result(recall) and "You read logs." in model.requests[-1].system
    assert model.requests[-1]["text"]["format"]["type"] == "json_schema"

    model = make_model().play(Call("recall", {"query": "x"}), Say("One."), Call("recall", {"query": "y"}), Say("Two."))
    assert run(model, "-c", STREAMS, model.root) == "One.\nTwo.\n"
