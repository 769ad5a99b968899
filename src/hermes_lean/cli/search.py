"""`hermes-lean search`: the tools that a query finds, and the words that found them."""

from __future__ import annotations

import argparse
import json

from ..core.language.index import SearchHit
from ..terminal_text import printable
from .queries import add_query_arguments, load_catalog, print_text, texts


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_query_arguments(parser, "query", top=5)


def run(args: argparse.Namespace) -> int:
    queries = texts(args)
    catalog = load_catalog(args)
    for query in queries:
        hits = catalog.search(query, args.top)
        if args.json:
            print(json.dumps({"tools": [hit.name for hit in hits], "scores": [round(hit.score, 3) for hit in hits]}))
            continue
        print_text(query)
        width = max((len(hit.name) for hit in hits), default=0)
        for hit in hits:
            print(f"  {hit.score:.2f}  {printable(hit.name):{width}}  {printable(_why(hit))}")
        if not hits:
            print("  Nothing matches. The model would be shown the catalog.")
    return 0


def _why(hit: SearchHit) -> str:
    reasons = []
    if hit.words:
        reasons.append(f"words: {', '.join(sorted(hit.words))}")
    if hit.similarity is not None:
        reasons.append(f"meaning: {hit.similarity:.2f}")
    return "; ".join(reasons) or "words that usually call for it"
