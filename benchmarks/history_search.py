"""What comes back from a conversation's archive, and whether a corrected statement comes back alone.

    python benchmarks/history_search.py DATA [--semantic] [--only meetings|memory|corrections] [--half tuning]

meetings (QMSum): Recall@10 is the share of gold spans with a turn among the ten best turns. "Unasked" is the share of
questions whose request holds a turn of a gold span, with no call of `recall`; only questions whose spans have all left
the window count, and only turns of at least eight words. Even meetings are for tuning and odd ones are held out.

memory (LongMemEval): the share of questions whose request holds part of every turn that the answer needs, unasked.
"Whole" asks for all of each of the user's turns. "Stale" is the share of questions about a fact that changed whose
request has the old turn without the new one. The first three conversations are for tuning.

corrections (data/corrections.jsonl): a statement and its correction lie among messages that people typed to a coding
agent. "Alone" is the share of pairs whose statement is shown without its correction: among the carried words, or
after a question in the statement's own words. "Kept" is the share of statements that are shown when nothing corrects
them. A "buried" correction is an aside in a long request. A model wrote the pairs once the code was final, so all are
held out; tune on others.
"""

import argparse
import logging
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean

from transcripts import plain_text, rows

from hermes_lean.archive.conversation_store import ConversationStore
from hermes_lean.archive.tables import Archive
from hermes_lean.core.request_context import RequestContext
from hermes_lean.core.settings import Semantic, Settings
from hermes_lean.core.tokens import estimate
from hermes_lean.core.wording import without_quotes
from hermes_lean.engine.conversation import Conversation
from hermes_lean.engine.host import Host
from hermes_lean.engine.recall import Recall
from hermes_lean.engine.shared_cache import embedder_for
from hermes_lean.wire import FORMATS

CHAT = FORMATS["chat_completions"]
MIN_WORDS = 8  # a shorter turn answers nothing
WINDOWS = (8_192, 32_768)
PIECE_CHARS = 60  # a turn is in view if a piece of this length is
OTHER_MESSAGES = 120  # around a pair
CORRECTION_WINDOWS = (4_096, 8_192, 16_384)  # a larger one carries all those messages
# How many of the user's messages can lie between a statement and each kind of correction.
MAX_GAPS = {"bare": 1, "value": 2, "named": 50, "unnamed": 50, "buried": 50}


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


def report_meetings(data: Path, halves: list[str], settings: Settings) -> None:
    meetings = rows(data / "sessions/recall_qmsum.jsonl")
    print("| Meetings | Recall@10 | Unasked, 8K | Unasked, 32K |\n|---|--:|--:|--:|")
    for half in halves:
        chosen = meetings[::2] if half == "tuning" else meetings[1::2]
        scores = [[hit for meeting in chosen for hit in recall_at_10(meeting, settings)]]
        scores += [[hit for m in chosen for hit in answered_unasked(m, window, settings)] for window in WINDOWS]
        print_row(half, *map(share, scores))


class Chat:
    """A conversation whose history is given at once, and which is then asked one message after another."""

    def __init__(self, turns: list[tuple[str, str]], window: int, settings: Settings) -> None:
        self.context = RequestContext(window, settings=settings)
        self.conversation = Conversation(ConversationStore(Archive(None), "chat"))
        self.history = [{"role": role, "content": text} for role, text in turns]
        self.carried = self.ask("Hello again.")
        indexed(self.conversation, self.context)

    def ask(self, text: str) -> str:
        """All the text of the request that `text` starts."""
        self.history.append({"role": "user", "content": text})
        request = self.conversation.prepare({"messages": list(self.history)}, CHAT, self.context, Host()).request
        sent = "\n".join(message["content"] for message in request["messages"])
        reply = {"role": "assistant", "content": "Let me think."}
        self.conversation.receive({"choices": [{"message": reply}], "usage": {"prompt_tokens": estimate(sent)}})
        self.history.append(reply)
        return sent


def alternating(turns: list[dict]) -> Iterator[tuple[str, str]]:
    """The data has only the turns that matter, so a filler stands in for each missing one."""
    last = "assistant"
    for turn in turns:
        if turn["role"] == last:
            yield ("assistant", "Noted.") if last == "user" else ("user", "Go on.")
        last = turn["role"]
        yield last, turn["text"]
    if last == "user":
        yield "assistant", "Noted."


def pieces(text: str) -> list[str]:
    return [text[start : start + PIECE_CHARS] for start in range(0, max(len(text) - PIECE_CHARS, 1), PIECE_CHARS // 2)]


def report_memory(data: Path, halves: list[str], settings: Settings) -> None:
    conversations = rows(data / "memory/longmemeval_mixed.jsonl")
    print("| Conversations | Window | All turns | Where several are needed | Whole | Stale | Recalled tokens |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for half in halves:
        for window in WINDOWS:
            found, several, whole, stale, tokens = [], [], [], [], []
            for row in conversations[:3] if half == "tuning" else conversations[3:]:
                chat = Chat(list(alternating(row["turns"])), window, settings)
                for question in row["questions"]:
                    shown = chat.ask(question["question"])
                    tokens.append(estimate(shown.rpartition(question["question"])[2]))
                    turns = [row["turns"][place] for place in sorted(question["evidence"])]
                    seen = [[piece in shown for piece in pieces(turn["text"])] for turn in turns]
                    found.append(all(map(any, seen)))
                    by_role = zip(turns, seen, strict=True)
                    whole.append(found[-1] and all(all(hits) for turn, hits in by_role if turn["role"] == "user"))
                    if len(turns) > 1:
                        several.append(found[-1])
                    if question["kind"] == "knowledge-update":
                        stale.append(any(seen[0]) and not any(seen[-1]))
            print_row(half, f"{window // 1024}K", *map(share, (found, several, whole, stale)), f"{mean(tokens):.0f}")


def typed_messages(data: Path) -> list[str]:
    sessions = rows(data / "sessions/pi_coding.jsonl")
    texts = (" ".join(plain_text(m).split()) for row in sessions for m in row["messages"] if m["role"] == "user")
    return [text for text in dict.fromkeys(texts) if len(text) <= 400]


def requests_after(messages: list[str], statement: str, window: int, settings: Settings) -> tuple[str, str]:
    """The request after a compaction, and the one that then asks about `statement`."""
    turns = [turn for text in messages for turn in (("user", text), ("assistant", "Here is what I found. " * 12))]
    chat = Chat(turns, window, settings)
    return chat.carried, chat.ask(f"{statement[:-1]}?")


def report_corrections(data: Path, _halves: list[str], settings: Settings) -> None:
    pairs = rows(Path(__file__).with_name("data") / "corrections.jsonl")
    typed = typed_messages(data)
    print("| Window | Corrections | Alone, carried | Alone, recalled | Kept, carried | Kept, recalled |")
    print("|---|---|--:|--:|--:|--:|")
    for window in CORRECTION_WINDOWS:
        outcomes = {"a sentence": [], "buried": []}
        for number, pair in enumerate(pairs):
            chance = random.Random(number)
            statement = pair["statement"]
            start = chance.randrange(len(typed) - OTHER_MESSAGES)
            messages = typed[start : start + OTHER_MESSAGES]
            place = chance.randrange(OTHER_MESSAGES // 2)
            messages.insert(place, statement)
            kept = [statement in request for request in requests_after(messages, statement, window, settings)]
            messages.insert(place + 1 + chance.randint(0, MAX_GAPS[pair["kind"]]), pair["correction"])
            requests = requests_after(messages, statement, window, settings)
            alone = [statement in request and pair["correction"] not in request for request in requests]
            outcomes["buried" if pair["kind"] == "buried" else "a sentence"].append(alone + kept)
        for kind, found in outcomes.items():
            print_row(f"{window // 1024}K", kind, *map(share, zip(*found, strict=True)))


def share(hits: Sequence[bool]) -> str:
    return f"{100 * mean(hits):.1f} (n={len(hits)})"


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |")


REPORTS = {"meetings": report_meetings, "memory": report_memory, "corrections": report_corrections}
HALVES = ["tuning", "held out"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--semantic", action="store_true", help="search by meaning too")
    parser.add_argument("--only", choices=REPORTS, help="run one of the measurements")
    parser.add_argument("--half", choices=HALVES, help="use one half of the data")
    args = parser.parse_args()
    logging.disable(logging.WARNING)
    settings = Settings(semantic=Semantic(enabled=args.semantic))
    for name in [args.only] if args.only else REPORTS:
        REPORTS[name](args.data, [args.half] if args.half else HALVES, settings)
        print()


if __name__ == "__main__":
    main()
