"""Whether the large model's first call is right, with the short schemas and with Hermes' full ones.

Every request is offered the same tools after the same system prompt, so that routing plays no part.
"""

import json
import re
import tomllib
from pathlib import Path

from answers import Answer, ask, reworded, scripted_model
from cache import LARGE, Cache
from hermes import Install
from rig import Request
from server import WINDOW, serve
from tables import print_table

CASES = tomllib.loads(Path(__file__).with_name("first_requests.toml").read_text())
TOOLSETS = ["file", "terminal", "web"]
WEB_KEY = {"TAVILY_API_KEY": "unused"}  # Hermes offers its web tools only with a key; no call is run


def record(cache: Cache) -> tuple[Install, dict[str, Request]]:
    with scripted_model(WINDOW) as model:
        home = Install(cache, model, settings={"floor_toolsets": TOOLSETS})
        short = home.chat(["hello"], env=WEB_KEY).requests[0]
    with scripted_model(65_536) as model:
        stock = Install(cache, model, plugin=False).chat(["hello"], env=WEB_KEY).requests[0]
    originals = {tool["function"]["name"]: tool for tool in stock["tools"]}
    full = Request(short | {"tools": [originals[name] for name in short.tool_names if name in originals]})
    return home, {"full": full, "short": short}


def grade(answer: Answer, case: dict, full: Request) -> tuple[bool, bool]:
    """Whether the tool is right, and whether the call would also do what was asked and nothing else."""
    if not answer.call or answer.call.name not in case["right"]:
        return False, False
    name = answer.call.name
    try:
        given = json.loads(answer.call.arguments_json)
    except ValueError:  # it ran on until it was cut off
        return True, False
    properties = full.tools[name]["parameters"]["properties"]
    arguments = {key: schema.get("default", "") for key, schema in properties.items()} | given
    patterns = CASES["harmless"][name] | case["right"][name]
    return True, all(_matches(pattern, arguments[key]) for key, pattern in patterns.items())


def _matches(pattern: str, value: object) -> bool:
    return bool(re.fullmatch(pattern, str(value), re.IGNORECASE | re.DOTALL))


def measure(cache: Cache) -> None:
    home, requests = record(cache)
    rows = []
    with serve(cache, LARGE) as server:
        for schemas, request in requests.items():
            for group, held_out in (("tuned on", False), ("held out", True)):
                cases = [case for case in CASES["request"] if case.get("held_out", False) == held_out]
                answers = [ask(cache, server, reworded(request, home, case["message"])) for case in cases]
                grades = [grade(answer, case, requests["full"]) for answer, case in zip(answers, cases, strict=True)]
                tools, calls = map(sum, zip(*grades, strict=True))
                size = sum(answer.prompt for answer in answers) // len(answers)
                rows.append((group, schemas, size, f"{tools} of {len(cases)}", f"{calls} of {len(cases)}"))
    print_table(("Requests", "Schemas", "Mean prompt tokens", "Right tool", "And harmless arguments"), sorted(rows))
