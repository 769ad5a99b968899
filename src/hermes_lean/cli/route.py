"""`hermes-lean route`: the tools that a first message gets, and why."""

from __future__ import annotations

import argparse
import json

from ..core.tools.routing import opening_tools, route
from ..terminal_text import printable
from .options import positive
from .queries import add_query_arguments, load_catalog, print_text, texts


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_query_arguments(parser, "message", top=None)
    parser.add_argument("--window", type=positive, default=65_536, metavar="TOKENS", help="the model's window")


def run(args: argparse.Namespace) -> int:
    messages = texts(args)
    catalog = load_catalog(args)
    for message in messages:
        decision = route(message, catalog)
        names = opening_tools(decision, catalog, args.window // 4)[: args.top]
        reasons = {name: decision.reasons.get(name, "built in, and the message is unclear") for name in names}
        if args.json:
            answer = {"tools": names, "confidence": decision.confidence, "sure": decision.sure, "reasons": reasons}
            print(json.dumps(answer))
            continue
        print_text(message)
        verdict = "Sure" if decision.sure else "Unsure"
        print(f"  {verdict} ({decision.confidence:.2f}): adds {len(names)} of {len(catalog.tools)} tools")
        width = max(map(len, names), default=0)
        for name, reason in reasons.items():
            print(f"  {printable(name):{width}}  {printable(reason)}")
    return 0
