"""Replays two long coding transcripts through the engine at three windows.

    python benchmarks/replay.py DATA [--tokenizer o200k_base]

"In view" is the share of the paths and identifiers in the model's next call that the request holds, of those that
the whole history holds. "Cached" is what a longest-prefix cache serves, in whole messages.
"""

import argparse
import json
from functools import cache
from itertools import takewhile
from pathlib import Path

import tiktoken
from transcripts import identifiers, plain_text, requests_in, rows, tools_of, used_by_calls

from hermes_lean.archive.conversation_store import ConversationStore
from hermes_lean.archive.tables import Archive
from hermes_lean.core.request_context import RequestContext
from hermes_lean.engine.conversation import Conversation
from hermes_lean.engine.host import Host
from hermes_lean.wire import FORMATS

SYSTEM = {"role": "system", "content": "You are a coding agent. Read before you edit, and run the tests. " * 60}
FRAME_TOKENS = 5


def replay(messages: list[dict], window: int, count) -> dict:
    conversation, tools = Conversation(ConversationStore(Archive(None), "replay")), tools_of(messages)
    totals = dict.fromkeys(("requests", "overflows", "tokens", "cached", "needed", "in_view"), 0)
    previous, known, read = [], set(), 0
    for history, reply in requests_in(messages):
        body = {"messages": [SYSTEM, *history], "tools": tools, "max_tokens": 65_536}
        sent = conversation.prepare(body, FORMATS["chat_completions"], RequestContext(window), Host()).request
        pieces = [json.dumps(sent["tools"]), *(plain_text(message) for message in sent["messages"])]
        size = sum(map(count, pieces))
        conversation.receive({"choices": [{"message": dict(reply, tool_calls=None)}], "usage": {"prompt_tokens": size}})

        known.update(*map(identifiers, history[read:]))
        needed, text, read = used_by_calls(reply) & known, "\n".join(pieces), len(history)
        totals["requests"] += 1
        totals["overflows"] += size + sent["max_tokens"] > window
        totals["tokens"] += size
        totals["cached"] += sum(count(now) for now, _ in takewhile(_same, zip(pieces, previous, strict=False)))
        totals["needed"] += len(needed)
        totals["in_view"] += sum(name in text for name in needed)
        previous = pieces
    records = [record for _, record in conversation.store.archive.records(1)]
    return totals | {"compactions": sum(record.cache_break == "compaction" for record in records)}


def _same(pair: tuple[str, str]) -> bool:
    return pair[0] == pair[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tokenizer", default="o200k_base", help="a tiktoken encoding, standing in for the server's")
    args = parser.parse_args()
    encoding = tiktoken.get_encoding(args.tokenizer)
    count = cache(lambda text: FRAME_TOKENS + len(encoding.encode_ordinary(text)))

    print("| Transcript | Window | Requests | Overflows | Compactions | Prompt tokens | Cached | In view |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    for row in rows(args.data / "sessions/pi_coding.jsonl"):
        for window in (8_192, 32_768, 65_536):
            found = replay(row["messages"], window, count)
            print(
                f"| {row['id']} | {window // 1024}K | {found['requests']} | {found['overflows']} "
                f"| {found['compactions']} | {found['tokens']:,} | {found['cached'] / found['tokens']:.1%} "
                f"| {found['in_view'] / found['needed']:.1%} |"
            )


if __name__ == "__main__":
    main()
