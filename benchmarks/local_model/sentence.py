"""Which sentence, and in which place, has SmolLM3-3B begin a task of the tuning half with a fitting call.

Each task's first request is taken from the default arm, and only its sentence is changed.
"""

import copy
import re
from functools import partial
from pathlib import Path

import httpx
import tasks
from cache import Cache
from server import connect
from tables import print_table
from task_list import TASKS

from hermes_lean.core.wording import Wording, paragraphs, split_quotes

# The tools with which each task may begin. These tasks get the same tools, so their prompt is read only once.
FITTING = {
    "wifi-password": "read_file search_files terminal",
    "fix-typo": "read_file patch terminal",
    "find-note": "search_files terminal",
    "rename": "terminal",
    "run-python": "terminal",
    "count-lines": "read_file terminal",
    "status-update": "skill_view status-update",  # a call of the skill's name is made into one of skill_view
}
AFTER = "after the message"
BEFORE = "before the message"
SYSTEM = "in the system prompt"
IN_TAGS = "after the message, fenced in tags"
_IN_USE = "the plugin's own"
TRIED = (
    ("", AFTER),
    ("Your tools really work on the user's files and commands, so do this with a tool call if one fits.", AFTER),
    ("You have access to this machine through your tools. If one fits, reply with its call and nothing else.", AFTER),
    (_IN_USE, AFTER),
    (_IN_USE, IN_TAGS),
    (_IN_USE, BEFORE),
    (_IN_USE, SYSTEM),
)
_OPENING_TOKENS = 24  # of a reply; by then a call has named its tool
_CALLED = re.compile(r'"name": ?"([\w-]+)"|\A\W*(\w+)\(')


def reworded(request: dict, sentence: str, place: str) -> dict:
    """The request with `sentence` in place of the plugin's own, which is the last paragraph of its hint."""
    changed = copy.deepcopy(request)
    system = changed["messages"][0]
    latest = changed["messages"][-1]
    (_, words), (_, hint) = split_quotes(latest["content"])
    other_notes, _, own_sentence = hint.rpartition("\n\n")
    if sentence == _IN_USE:
        sentence = own_sentence
    if place == SYSTEM:
        system["content"] = paragraphs(system["content"], sentence)
    before = sentence if place == BEFORE else ""
    after = paragraphs(other_notes, sentence if place in (AFTER, IN_TAGS) else "")
    fence = partial(Wording().quote, "hint") if place == IN_TAGS else Wording().aside
    latest["content"] = paragraphs(fence(before), words, fence(after))
    return changed


def opening(http: httpx.Client, request: dict) -> str:
    """The start of the model's reply."""
    prompt = http.post("/apply-template", json=request).raise_for_status().json()["prompt"]
    body = {"prompt": prompt, "n_predict": _OPENING_TOKENS, "temperature": 0, "stop": ['"arguments"']}
    return http.post("/completion", json=body).raise_for_status().json()["content"]


def first_tool(reply: str) -> str:
    called = _CALLED.search(reply)
    return (called[1] or called[2]) if called else ""


def measure(cache: Cache, socket: Path | None = None) -> None:
    with tasks.serving(cache, socket) as served, connect(served) as http:
        called: dict[tuple[str, str], list[str]] = {variant: [] for variant in TRIED}
        for name in FITTING:  # task by task, since the variants of one share most of their prompt
            request = tasks.run(cache, served, "default", TASKS[name])["answered"][0]["request"]
            for variant in TRIED:
                called[variant].append(first_tool(opening(http, reworded(request, *variant))))
    rows = []
    for (sentence, place), tools in called.items():
        fitting = sum(tool in names.split() for tool, names in zip(tools, FITTING.values(), strict=True))
        rows.append((sentence or "none", place, sum(map(bool, tools)), fitting))
    print_table(("Sentence", "Place", f"Calls, of {len(FITTING)}", "Of a fitting tool"), rows)
