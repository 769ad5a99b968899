"""What a new session recalls of earlier ones, what it is spared, and what that costs.

    python benchmarks/earlier_sessions.py DATA [--only questions|work|time] [--half tuning]

questions (LongMemEval): each conversation is stored by Hermes' own code as sessions of three user messages, and each
question opens a new session at 16K. "All turns" is the share of questions whose request holds part of every turn that
the answer needs. "Stale" is the share of questions about a changed fact that get the old turn without the new one.
"Unrelated" is the share of other first messages that get any passage: those of data/first_messages_*.txt and of the
public Hermes benchmarks. The first three conversations, the tuning file and the even public messages are for tuning.

work: ten real sessions on one project, each of which has the others as its earlier ones. It gives the share of the
user's messages that get passages, although few need any.

time: CPU time of the plugin for the first request of a process, and the median for ten later sessions in it that open
with other messages of the same kind, with and without 1,000 earlier sessions. Those have ten turns each, with a tool's
result in every turn. Each figure is the median of three runs.
"""

import argparse
import json
import os
import random
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from statistics import mean, median

from history_search import CHAT, HALVES, pieces, print_row, share
from overhead import catalog, in_scratch_home
from transcripts import plain_text, rows

from hermes_lean.archive.conversation_store import ConversationStore
from hermes_lean.archive.tables import Archive
from hermes_lean.core.history.earlier.source import EarlierSessions
from hermes_lean.core.messages import NoteKind
from hermes_lean.core.request_context import RequestContext
from hermes_lean.core.tokens import estimate
from hermes_lean.engine.conversation import Conversation
from hermes_lean.engine.host import Host
from hermes_lean.hermes.runtime.ties.earlier_sessions import Reach
from hermes_lean.hermes.runtime.ties.persons import OWNER

WINDOW = 16_384
USER_MESSAGES_A_SESSION = 3
MANY_SESSIONS = 1_000
RUNS = 3
TIMED_SESSIONS = ["new", *(f"later{number}" for number in range(10))]

Messages = list[tuple[str, str]]  # role and text


class OwnersHost(Host):
    """Has the sessions of a state.db, as the plugin does."""

    def __init__(self, home: Path, session: str) -> None:
        self._reach = Reach(home, session, OWNER)

    def earlier_sessions(self) -> AbstractContextManager[EarlierSessions]:
        return self._reach.open()

    def announce(self, line: str) -> bool:
        return True


def store(home: Path, sessions: Iterable[Messages]) -> Path:
    """A state.db with these sessions, and the empty `TIMED_SESSIONS`."""
    from hermes_state import SessionDB

    home.mkdir(exist_ok=True)
    database = SessionDB(home / "state.db")
    for number, messages in enumerate(sessions):
        name = session_name(number)
        database.create_session(name, "cli", system_prompt="You are an agent. " * 800)
        database.replace_messages(name, [{"role": role, "content": text} for role, text in messages])
    for name in TIMED_SESSIONS:
        database.create_session(name, "cli")
    database.close()
    return home


def session_name(number: int) -> str:
    """As long as Hermes makes them, since each passage's label has one."""
    return f"20250303_091502_{number:06x}"


def as_sessions(turns: list[dict]) -> Iterator[Messages]:
    session: Messages = []
    for turn in turns:
        if turn["role"] == "user" and sum(role == "user" for role, _ in session) == USER_MESSAGES_A_SESSION:
            yield session
            session = []
        session.append((turn["role"], turn["text"]))
    yield session


def recalled(host: Host, history: Messages, conversation: Conversation | None = None) -> str:
    """The passages that the last message of `history` gets."""
    conversation = conversation or Conversation(ConversationStore(Archive(None), "new"))
    messages = [{"role": role, "content": text} for role, text in history]
    conversation.prepare({"messages": messages}, CHAT, RequestContext(WINDOW), host)
    return "".join(note.text for note in conversation.store.stored_messages[-1].notes if note.kind is NoteKind.EARLIER)


def openers(data: Path, half: str) -> list[str]:
    lines = (Path(__file__).with_name("data") / f"first_messages_{half.replace(' ', '_')}.txt").read_text().splitlines()
    public = [row["prompt"] for row in rows(data / "routing/hermes_first_messages.jsonl")]
    return [line for line in lines if line and line[0] not in "#["] + public[HALVES.index(half) :: 2]


def report_questions(data: Path, halves: list[str], scratch: Path) -> None:
    conversations = rows(data / "memory/longmemeval_mixed.jsonl")
    print("| Conversations | All turns | Stale | Recalled tokens | Unrelated |\n|---|--:|--:|--:|--:|")
    for half in halves:
        found, stale, tokens, unrelated = [], [], [], []
        for row in conversations[:3] if half == "tuning" else conversations[3:]:
            host = OwnersHost(store(scratch / row["id"], as_sessions(row["turns"])), "new")
            for question in row["questions"]:
                shown = recalled(host, [("user", question["question"])])
                turns = [row["turns"][place]["text"] for place in sorted(question["evidence"])]
                seen = [any(piece in shown for piece in pieces(turn)) for turn in turns]
                found.append(all(seen))
                tokens.append(estimate(shown))
                if question["kind"] == "knowledge-update":
                    stale.append(seen[0] and not seen[-1])
            unrelated += [bool(recalled(host, [("user", text)])) for text in openers(data, half)]
        print_row(half, share(found), share(stale), f"{mean(tokens):.0f}", share(unrelated))


def report_work(data: Path, _halves: list[str], scratch: Path) -> None:
    sessions = []
    for row in rows(data / "sessions/claude_code.jsonl"):
        said = [(message["role"], plain_text(message)) for message in row["messages"]]
        sessions.append([(role, text) for role, text in said if role in ("user", "assistant") and text])
    home = store(scratch / "work", sessions)
    tokens = []
    for number, session in enumerate(sessions):
        host = OwnersHost(home, session_name(number))
        conversation = Conversation(ConversationStore(Archive(None), "new"))
        places = [place for place, (role, _) in enumerate(session) if role == "user"]
        tokens += [estimate(recalled(host, session[: place + 1], conversation)) for place in places]
    print("| Messages with passages | Tokens a message |\n|--:|--:|")
    print_row(share([count > 0 for count in tokens]), f"{mean(tokens):.0f}")


def many_sessions(data: Path) -> Iterator[Messages]:
    turns = [turn for row in rows(data / "memory/longmemeval_mixed.jsonl") for turn in row["turns"]]
    texts = {role: [turn["text"] for turn in turns if turn["role"] == role] for role in ("user", "assistant")}
    messages = [message for row in rows(data / "sessions/livemcp.jsonl") for message in row["messages"]]
    texts["tool"] = [plain_text(message)[:1_000] for message in messages if message["role"] == "tool"]
    choose = random.Random(1).choice
    for _ in range(MANY_SESSIONS):
        yield [(role, choose(texts[role])) for _ in range(10) for role in ("user", "tool", "assistant")]


def timed_messages(data: Path) -> dict[str, list[str]]:
    """First messages, by their kind."""
    held_out = rows(data / "memory/longmemeval_mixed.jsonl")[3:]
    questions = [question["question"] for row in held_out for question in row["questions"]]
    kinds = {"Greeting": ["hello"] * len(TIMED_SESSIONS), "Unrelated": openers(data, HALVES[1]), "Personal": questions}
    return {kind: random.Random(1).sample(texts, len(TIMED_SESSIONS)) for kind, texts in kinds.items()}


def time_requests(data: Path, state_db: Path, kind: str) -> list[float]:
    """In a scratch home, the milliseconds of a process's first request, and the median of later sessions' first."""
    Path(os.environ["HERMES_HOME"], "state.db").symlink_to(state_db)
    from hermes_cli.middleware import run_llm_execution_middleware
    from hermes_cli.plugins import discover_plugins, get_plugin_context_engine
    from run_agent import AIAgent

    discover_plugins()
    get_plugin_context_engine().update_model("m", 65_536, provider="benchmark")
    tools = catalog(data, 0)
    agent = AIAgent.__new__(AIAgent)  # the plugin looks for one up the stack, to learn who is asking
    times = []
    for agent.session_id, message in zip(TIMED_SESSIONS, timed_messages(data)[kind], strict=True):
        messages = [{"role": "system", "content": "You are an agent."}, {"role": "user", "content": message}]
        response = {"choices": [{"message": {"role": "assistant", "content": "Yes."}}]}
        context = {"model": "m", "provider": "benchmark", "api_mode": "chat_completions", "platform": "cli"}
        request = {"model": "m", "messages": messages, "tools": tools}
        start = time.process_time()
        run_llm_execution_middleware(request, lambda _, sent=response: sent, session_id=agent.session_id, **context)
        times.append(1000 * (time.process_time() - start))
    return [times[0], median(times[1:])]


def report_time(data: Path, _halves: list[str], scratch: Path) -> None:
    homes = store(scratch / "none", []), store(scratch / "many", many_sessions(data))
    print("| First message | First in a process, none | 1,000 | Ratio | Later session, none | 1,000 | Ratio |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for kind in timed_messages(data):
        commands = [[__file__, str(data), "--time", str(home / "state.db"), kind] for home in homes]
        runs = [[json.loads(in_scratch_home(command, WINDOW)) for command in commands] for _ in range(RUNS)]
        cells = []
        for place in (0, 1):
            none, many = (median(run[arm][place] for run in runs) for arm in (0, 1))
            cells += [f"{none:.0f} ms", f"{many:.0f} ms", f"{many / none:.2f}"]
        print_row(kind, *cells)


REPORTS = {"questions": report_questions, "work": report_work, "time": report_time}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=REPORTS, help="run one of the measurements")
    parser.add_argument("--half", choices=HALVES, help="use one half of the data")
    parser.add_argument("--time", nargs=2, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.time:
        json.dump(time_requests(args.data, Path(args.time[0]), args.time[1]), sys.stdout)
        return
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HERMES_HOME"] = scratch
        for name in [args.only] if args.only else REPORTS:
            REPORTS[name](args.data, [args.half] if args.half else HALVES, Path(scratch))
            print()


if __name__ == "__main__":
    main()
