"""Short guidance and schemas against what real Hermes sends."""

import json
import re
from pathlib import Path

from rig import Call, Python, Say

import hermes_lean
from hermes_lean.core.conventions import HOST_SEARCH_TOOLS
from hermes_lean.core.prompt.guidance import blocks, shorten_prompt
from hermes_lean.core.tokens import estimate, tool_tokens
from hermes_lean.core.tools.short_schema import SchemaForm, has_own_text, shorten
from hermes_lean.wire import detect

READ_TEXTS = """
import sys
sys.path.append({path!r})
from hermes_lean.hermes.guidance_texts import known_guidance
result = known_guidance()
"""


def test_a_stock_request_is_recognised_and_shortened(model, make_home):
    home = make_home(model, plugin=False, skills=20, config={"agent": {"tool_use_enforcement": True}})
    (home.work / "AGENTS.md").write_text("Amounts are integers in cents.")
    chat = home.chat(["hello", Python(READ_TEXTS.format(path=str(Path(hermes_lean.__file__).parents[1])))])
    body, known = chat.requests[0], chat.outputs[1]
    view = detect(body).read(body)
    [stock] = view.system

    found = {block.name: stock[slice(*block.span)] for block in blocks(stock)}
    assert {"help", "task_completion", "memory", "steering", "enforcement", "skills_preamble", "cli"} <= set(found)
    assert found.keys() - known.keys() == {"skills_index"}
    short = shorten_prompt(stock)
    assert short == shorten_prompt(stock, known)
    assert len(short.skills) == 20 and estimate(short.text) < estimate(stock) / 3
    assert short.text.startswith(stock.partition("\n\n")[0]) and "integers in cents" in short.text
    markers = [line for line in found["steering"].splitlines() if line.startswith("[")]
    assert len(markers) == 2 and all(marker in short.text for marker in markers)

    tools = {tool.name: tool for tool in view.tools}
    for tool in tools.values():
        whole = shorten(tool, SchemaForm.WHOLE).parameters
        assert whole["required"] == tool.parameters.get("required", [])
        for name, node in tool.parameters["properties"].items():
            for key in {"type", "enum", "default"} & node.keys():
                assert whole["properties"][name][key] == node[key]
    assert "OVERWRITE" in shorten(tools["write_file"], SchemaForm.SHORT).description
    sent_whole = {"manage_connections", *HOST_SEARCH_TOOLS}  # which later releases offer
    others = [tool for name, tool in tools.items() if name not in sent_whole]
    assert [tool.name for tool in others if not has_own_text(tool)] == []
    assert sum(tool_tokens(shorten(tool, SchemaForm.SHORT)) for tool in others) < sum(map(tool_tokens, others)) / 3


def test_our_texts_hold_for_what_this_release_does(model, make_home):
    home = make_home(model)
    (home.work / "a.txt").write_text("one\ntwo\n")
    calls = []

    def call(name, **values):
        """A call that keeps to the short schema. A value may be a function of that schema."""

        def step(request):
            [tool] = [offered for offered in request.tools if offered.startswith(name)]
            schema = request.tools[tool]["parameters"]
            given = {key: value(schema) if callable(value) else value for key, value in values.items()}
            assert set(schema["required"]) <= given.keys() <= schema["properties"].keys()
            calls.append(Call(tool, given))
            return calls[-1]

        return step

    def example(kind, place):
        return lambda schema: re.findall("'(.+?)'", schema["properties"]["schedule"]["description"].split(kind)[1])[
            place
        ]

    schedules = [example("Once:", 0), example("Once:", 1), example("Repeating:", 0), example("Repeating:", 1)]
    model.play(
        call("read_file", path="a.txt", limit=1),
        call("patch", path="a.txt", old_string="two", new_string="three"),
        *(call("cronjob", action="create", prompt="Say hello.", schedule=schedule) for schedule in schedules),
        Say(),
    )
    chat = home.chat(["Fix a.txt, and remind me to stretch in 20 minutes."])
    jobs = json.loads((home.path / "cron/jobs.json").read_text())["jobs"]

    assert "two" not in model.result(calls[0]) and (home.work / "a.txt").read_text() == "one\nthree\n"
    assert [job["schedule"]["kind"] for job in jobs] == ["once", "once", "interval", "cron"]
    assert chat.requests[0].tools["patch"]["parameters"]["required"] == ["path", "old_string", "new_string"]
