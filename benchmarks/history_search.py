"""Search over a conversation's archive, on QMSum's meetings and questions.

    python benchmarks/history_search.py DATA [--semantic]

Recall@10 is the share of gold spans with a turn among the ten best turns. "Unasked" is the share of questions whose
request holds a turn of a gold span, with no call of `recall`; only questions whose spans have all left the window
count, and only turns of at least eight words. Even meetings are for tuning and odd ones are held out.
"""

import argparse
from pathlib import Path
from statistics import mean

from transcripts import rows

from hermes_lean.archive.conversation_store import ConversationStore
from hermes_lean.archive.tables import Archive
from hermes_lean.core.request_context import RequestContext
from hermes_lean.core.settings import Semantic, Settings
from hermes_lean.core.wording import without_quotes
from hermes_lean.engine.conversation import Conversation
from hermes_lean.engine.host import Host
from hermes_lean.engine.recall import Recall
from hermes_lean.engine.shared_cache import embedder_for
from hermes_lean.wire import FORMATS

CHAT = FORMATS["chat_completions"]
MIN_WORDS = 8


def messages_of(meeting: dict) -> list[dict]:
    """As the assistant's words, which unlike the user's are not carried over."""
    said = [{"role": "assistant", "content": f"{turn['speaker']}: {turn['text']}"} for turn in meeting["turns"]]
    return [{"role": "user", "content": "Play the meeting."}, *said]


def indexed(conversation: Conversation, context: RequestContext) -> Recall:
    memory = Recall(conversation.store)
    memory.search("", lambda _: False, context)
    if embedder := embedder_for(context.settings.semantic, None):
        embedder.wait()
    return memory


def recall_at_10(meeting: dict, settings: Settings) -> list[bool]:
    conversation = Conversation(ConversationStore(Archive(None), "meeting"))
    context = RequestContext(1_000_000, settings=settings)
    conversation.prepare({"messages": messages_of(meeting)}, CHAT, context, Host())
    memory, found = indexed(conversation, context), []
    for question in meeting["questions"]:
        passages = memory.search(question["question"], lambda _: True, context)
        turns = set(list(dict.fromkeys(passage.stored.number - 2 for passage in passages))[:10])
        found += [not turns.isdisjoint(span) for span in question["gold"]]
    return found


def answered_unasked(meeting: dict, window: int, settings: Settings) -> list[bool]:
    context = RequestContext(window, settings=settings)
    conversation, history = Conversation(ConversationStore(Archive(None), "meeting")), messages_of(meeting)
    # Other work follows, so that the meeting has left a window of any size.
    history += [{"role": "user", "content": "Count."}, {"role": "assistant", "content": "one two " * (window // 2)}]
    found = []
    for question in meeting["questions"]:
        body = {"messages": [*history, {"role": "user", "content": question["question"]}]}
        sent = [m["content"] for m in conversation.prepare(body, CHAT, context, Host()).request["messages"]]
        gold = [meeting["turns"][turn]["text"] for span in question["gold"] for turn in span]
        gold = [text[:120] for text in gold if len(text.split()) >= MIN_WORDS]
        if gold and not any(text in without_quotes(content) for text in gold for content in sent):
            found.append(any(text in content for text in gold for content in sent))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--semantic", action="store_true", help="search by meaning too")
    args = parser.parse_args()
    settings = Settings(semantic=Semantic(enabled=args.semantic))
    meetings = rows(args.data / "sessions/recall_qmsum.jsonl")
    print("| Meetings | Recall@10 | Unasked, 8K | Unasked, 32K |\n|---|--:|--:|--:|")
    for label, chosen in (("tuning", meetings[::2]), ("held out", meetings[1::2]), ("all", meetings)):
        scores = [[hit for meeting in chosen for hit in recall_at_10(meeting, settings)]]
        scores += [[hit for m in chosen for hit in answered_unasked(m, window, settings)] for window in (8_192, 32_768)]
        print(f"| {label} | " + " | ".join(f"{100 * mean(score):.1f} (n={len(score)})" for score in scores) + " |")


if __name__ == "__main__":
    main()
