"""What the optional classifier and the optional summary add, with a model on an OpenAI-compatible server.

    python benchmarks/helper_models.py classifier [--url URL --model NAME]
    python benchmarks/helper_models.py summary --data FOLDER [--url URL --model NAME] [--turns N]

Without a server, each gives the figures that a model has to beat. A key is read from HERMES_LEAN_API_KEY.
"""

import argparse
import os
import re
import time
from pathlib import Path
from statistics import mean

from routing import BUDGET, FLOOR, hermes_tools, own_cases
from tool_search import rows

from hermes_lean.backends import summariser
from hermes_lean.backends.classifier import classify
from hermes_lean.core.history import user_words
from hermes_lean.core.history.statements import Statements
from hermes_lean.core.messages import StoredMessage
from hermes_lean.core.settings import Endpoint
from hermes_lean.core.tokens import estimate
from hermes_lean.core.tools.catalog import Catalog
from hermes_lean.core.tools.routing import Route, opening_tools, route
from hermes_lean.core.wording import Wording
from hermes_lean.wire.view import Role

TIMEOUT_MS = 600_000  # so that a slow server is judged by its answers
CARRIED_TOKENS = 1_000  # for the user's words, where no summaries give a size to match


def report_classifier(endpoint: Endpoint | None, key: str) -> None:
    """On the held-out first messages that routing is unsure of, which are the only ones that the classifier gets."""
    catalog = Catalog(hermes_tools())
    cases = [(text, needed) for text, needed in own_cases("held_out") if needed <= catalog.toolsets.keys()]
    unsure = [(text, needed) for text, needed in cases if not route(text, catalog).sure]
    wanted = [tuple(tool for toolset in sorted(needed) for tool in catalog.toolsets[toolset]) for _, needed in unsure]
    arms = {
        "routing alone": [route(text, catalog) for text, _ in unsure],
        "the labels": [Route(tools, 1.0, sure=True) for tools in wanted],
    }
    print(f"Routing is unsure of {len(unsure)} of {len(cases)} messages.")
    if endpoint:
        started = time.perf_counter()
        answers = [classify(text, catalog, endpoint, key) for text, _ in unsure]
        seconds = (time.perf_counter() - started) / len(unsure)
        print(f"The classifier settled {sum(map(bool, answers))} of them, in {seconds:.1f} s each.")
        arms[endpoint.model] = [answer or own for answer, own in zip(answers, arms["routing alone"], strict=True)]
    print("\n| Chosen by | Has every needed tool | Tokens of schemas |\n|---|--:|--:|")
    for name, routes in arms.items():
        offered = [FLOOR | set(opening_tools(chosen, catalog, BUDGET)) for chosen in routes]
        served = sum(tools.issuperset(needed) for tools, needed in zip(offered, wanted, strict=True))
        tokens = mean(sum(map(catalog.short_tokens, tools)) for tools in offered)
        print(f"| {name} | {served} of {len(unsure)} | {tokens:,.0f} |")


def report_summary(data: Path, turns: int, endpoint: Endpoint | None, key: str) -> None:
    """On the first turns of LongMemEval's held-out conversations: summaries against as many tokens of the user's words.

    An answer is kept if the text has it letter for letter. Only questions whose evidence has it so are asked.
    """
    kept: dict[str, list[bool]] = {}
    sizes: dict[str, list[int]] = {}
    for conversation in rows(data / "memory/longmemeval_mixed.jsonl")[3:]:
        opening = conversation["turns"][:turns]
        prose = [(as_stored(number, turn), turn["text"]) for number, turn in enumerate(opening, 1)]
        texts = {}
        budget = CARRIED_TOKENS
        if endpoint:
            summaries = summariser.summarise(prose, *summariser.connect(endpoint, key), TIMEOUT_MS / 1000)
            texts[endpoint.model] = "\n".join(summary.text for summary in summaries)
            budget = estimate(texts[endpoint.model])
        said = [stored for stored, _ in prose if stored.words]
        texts["the user's words"] = user_words.render(said, Statements().update(said), budget, Wording()).text
        asked = [question for question in conversation["questions"] if is_answered_in(opening, question)]
        for name, text in texts.items():
            kept.setdefault(name, []).extend(has_answer(text, question) for question in asked)
            sizes.setdefault(name, []).append(estimate(text))
    print("| Carried | Answers kept | Tokens |\n|---|--:|--:|")
    for name, flags in kept.items():
        print(f"| {name} | {sum(flags)} of {len(flags)} | {mean(sizes[name]):,.0f} |")


def as_stored(number: int, turn: dict) -> StoredMessage:
    is_users = turn["role"] == "user"
    return StoredMessage(number, "", Role(turn["role"]), words=turn["text"] if is_users else "", opens_turn=is_users)


def is_answered_in(turns: list[dict], question: dict) -> bool:
    places = question["evidence"]
    return max(places) < len(turns) and any(has_answer(turns[place]["text"], question) for place in places)


def has_answer(text: str, question: dict) -> bool:
    """As whole words, since a small number is part of many others."""
    return any(re.search(rf"(?<!\w){re.escape(answer)}(?!\w)", text, re.IGNORECASE) for answer in question["answer"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("helper", choices=("classifier", "summary"))
    parser.add_argument("--url", help="the server's base URL")
    parser.add_argument("--model", default="model")
    parser.add_argument("--data", type=Path)
    parser.add_argument("--turns", type=int, default=200, help="of each conversation; default: %(default)s")
    args = parser.parse_args()
    endpoint = Endpoint(True, args.url, args.model, timeout_ms=TIMEOUT_MS) if args.url else None
    key = os.environ.get("HERMES_LEAN_API_KEY", "")
    if args.helper == "classifier":
        report_classifier(endpoint, key)
    elif args.data:
        report_summary(args.data, args.turns, endpoint, key)
    else:
        parser.error("summary needs --data")


if __name__ == "__main__":
    main()
