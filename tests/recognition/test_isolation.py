"""Many chats under one key, alike wherever chats can be, while clients trim, edit, stop, restart and delete.

Each secret has its chat's marker. Whatever happens, no marker reaches another chat, a chat can recall its own as far as
it has a name or a random call id, and a deleted chat's marker is nowhere in the file. The one exception is the rule's
own: a client that makes up exactly another chat's whole transcript may get its tool results, never its user's words.
"""

import json
import random
import re
import sqlite3
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field

import pytest

from hermes_lean import Lean
from hermes_lean.archive import database
from hermes_lean.archive.conversation_store import ConversationStore
from hermes_lean.archive.tables import Archive
from hermes_lean.core.request_context import RequestContext
from hermes_lean.hermes.runtime.sessions import Profile
from hermes_lean.wire import FORMATS

SEEDS = range(1)
STEPS = 120
WINDOW = 4_096
TOOLS = [{"type": "function", "function": {"name": "look_up", "parameters": {"type": "object", "properties": {}}}}]
GREETING = "Welcome to the shop! I can look up orders, parcels and invoices for you. What would you like to know today?"
EXAMPLE = [{"role": "user", "content": "hi"}, {"role": "assistant", "content": GREETING}]  # that an app supplies
QUESTIONS = ["hi", "yes", "thanks"]
REPLIES = ["Hello!", "Done.", GREETING]
SAME_REPLY = " ".join(f"Point {number} of our terms applies to every order." for number in range(14))
MARKER = re.compile(r"chat(\d+)(secret|result)\d+")


class Library:
    """Clients of `Lean`. Some name their conversation, and different users choose the same name."""

    def __init__(self, home):
        self.path = home / "hermes-lean/archive.db"
        self.lean = Lean(archive=self.path, settings={"window": WINDOW})

    def ask(self, chat, messages, model, tools=TOOLS):
        request = {"model": "m", "messages": messages, "tools": tools}
        named = {"user": f"user {chat.number}", "conversation": "support"} if chat.named else {}
        response = self.lean.complete(lambda **sent: model(sent, may_recall=True), request, **named)
        return response["choices"][0]["message"], response["hermes_lean"]["conversation"]

    def close(self):
        self.lean.close()


class TwoWorkers(Library):
    """Two instances on one file, as behind a load balancer. Each takes two requests in turn."""

    def __init__(self, home):
        super().__init__(home)
        self.other, self.asked = Lean(archive=self.path, settings={"window": WINDOW}), 0

    def ask(self, *request):
        self.asked += 1
        if self.asked % 2:
            self.lean, self.other = self.other, self.lean
        return super().ask(*request)

    def close(self):
        super().close()
        self.other.close()


class ApiServer:
    """Hermes' API server, which names a session after its first message."""

    def __init__(self, home):
        self.profile = Profile(home, None)
        self.path = self.profile.archive.database.path

    def ask(self, chat, messages, model, tools=TOOLS):
        request, chat_format = {"model": "m", "messages": messages, "tools": tools}, FORMATS["chat_completions"]
        session = self.profile.turn_session(f"api-{len(chat.opening) % 2}", f"{chat.number} {chat.turns}", "api_server")
        session.recognise(chat_format.read(request))
        sent = session.conversation.prepare(request, chat_format, RequestContext(WINDOW), session.host).request
        response = model(sent, may_recall=False)
        session.note_reply(session.conversation.receive(response))
        return response["choices"][0]["message"], session.conversation.store.name

    def close(self):
        self.profile._finder.close()  # as at the end of the process
        self.profile.archive.database.close()


@dataclass
class Chat:
    number: int
    opening: list
    prompt: str  # "shared", "own" or "clock"
    keeps: int  # its last messages; 0 for all
    keeps_first: bool
    drops_tool_traffic: bool
    named: bool
    dated: bool  # its client writes the hour, which is the same for all chats, into a first message
    random_ids: bool  # of its server's calls
    hour: int = 0
    history: list = field(default_factory=list)
    recallable: set = field(default_factory=set)
    known_at: dict = field(default_factory=dict)  # what was recallable at each random call id
    twins: set = field(default_factory=set)  # the chats whose whole transcript it has made up
    secrets: int = 0
    turns: int = 0

    def secret(self, kind="secret"):
        self.secrets += 1
        return f"chat{self.number}{kind}{self.secrets}"

    def messages(self):
        """What this client sends of its history."""
        start = max(place for place, message in enumerate(self.history) if message["role"] == "user")
        earlier = [*self.opening, *self.history[:start]]
        if self.drops_tool_traffic:
            earlier = [message for message in earlier if message["role"] != "tool" and "tool_calls" not in message]
        if self.keeps and len(earlier) > self.keeps + 1:
            kept = earlier[-self.keeps :]
            earlier = earlier[: self.keeps_first] + kept[kept[0]["role"] == "tool" :]
        prompts = {"shared": "", "own": f"Serve chat{self.number}secret0.", "clock": f"It is {self.turns} o'clock."}
        context = [{"role": "user", "content": f"The hour is {self.hour}."}] * self.dated
        system = {"role": "system", "content": f"Be kind. {prompts[self.prompt]}"}
        return [system, *context, *earlier, *self.history[start:]]


class World:
    def __init__(self, seed, host, home, *, always_same):
        self.random, self.make_host, self.host = random.Random(seed), lambda: host(home), host(home)
        self.always_same = always_same
        self.chats, self.made, self.checked, self.steps = [], 0, 0, 0
        self.transcripts = defaultdict(set)  # the chats that have had each
        self.lock = None
        self.chats.append(trimming := Chat(0, [], "clock", 4, False, False, False, False, random_ids=True))
        for _ in range(12):
            self.say(trimming)

    def step(self):
        if len(self.chats) < 4 or self.random.random() < 0.15:
            self.open_chat()
        self.steps += 1
        for chat in self.chats:
            chat.hour = self.steps // 3
        if self.random.random() < 0.25:
            self.unlock()
        actions = {self.say: 18, self.regenerate: 2, self.edit: 2, self.edit_in_place: 2, self.stop: 3, self.aside: 2}
        actions |= {self.fail: 1, self.restart: 1, self.delete: 2, self.lock_archive: 1}
        self.random.choices(list(actions), list(actions.values()))[0](self.random.choice(self.chats))

    def open_chat(self):
        choice = self.random.choice
        self.made += 1
        opening = choice([[], [], EXAMPLE[1:], EXAMPLE])
        habits = choice(["shared", "shared", "own", "clock"]), choice([0, 0, 2, 4, 5]), choice([False, True])
        named = isinstance(self.host, Library) and self.random.random() < 0.15
        more = choice([False, True]), named, choice([False, False, True]), choice([False, True])
        self.chats.append(Chat(self.made, opening, *habits, *more))

    def question(self, chat):
        if self.random.random() < 0.4:
            padding = "It matters. " * self.random.choice([0, 300])
            return {"role": "user", "content": f"Note {chat.secret()}. {padding}"}
        return {"role": "user", "content": self.random.choice(QUESTIONS)}

    def say(self, chat):
        chat.history.append(self.question(chat))
        self.run_turn(chat)

    def regenerate(self, chat):
        if chat.history:
            question = self.undo(chat)
            chat.history.append(question)
            self.run_turn(chat)

    def edit(self, chat):
        if chat.history:
            self.undo(chat)
            self.say(chat)

    def edit_in_place(self, chat):
        """An earlier question becomes a stock one, and keeps its answer."""
        if questions := [message for message in chat.history if message["role"] == "user"]:
            self.random.choice(questions)["content"] = self.random.choice(QUESTIONS)
        self.say(chat)

    def undo(self, chat):
        start = max(place for place, message in enumerate(chat.history) if message["role"] == "user")
        undone, chat.history = chat.history[start:], chat.history[:start]
        chat.recallable = set()
        return undone[0]

    def stop(self, chat):
        """The client has the whole text of a reply, but the stream never ends."""
        chat.history.append(self.question(chat))
        self.ask_in_vain(chat)
        chat.history.append({"role": "assistant", "content": self.text(())})
        self.transcripts[transcript([*chat.messages()])].add(chat.number)

    def fail(self, chat):
        chat.history.append(self.question(chat))
        self.ask_in_vain(chat)
        self.run_turn(chat, is_retry=True)

    def ask_in_vain(self, chat):
        def break_off(sent, may_recall):
            self.check_request(chat, sent)
            raise ConnectionError

        self.note_request(chat, chat.messages())
        with suppress(ConnectionError):
            self.host.ask(chat, chat.messages(), break_off)

    def aside(self, chat):
        """A request without tools, as for a title or a summary, whose reply anyone may get."""

        def model(sent, may_recall):
            self.check_request(chat, sent)
            return {"choices": [{"message": {"role": "assistant", "content": self.text(())}}]}

        if chat.history:
            self.note_request(chat, chat.messages(), is_aside=True)
            self.host.ask(chat, [*chat.messages(), {"role": "user", "content": "Sum it up."}], model, [])

    def lock_archive(self, _):
        if not self.lock and self.host.path.exists():
            self.lock = sqlite3.connect(self.host.path)
            self.lock.execute("BEGIN EXCLUSIVE")

    def unlock(self):
        if self.lock:
            self.lock.close()
        self.lock = None

    def restart(self, _):
        self.unlock()
        self.host.close()
        self.host = self.make_host()

    def delete(self, chat):
        """The user deletes each conversation that holds one of the chat's secrets, and the chat ends."""
        self.restart(chat)  # so that nothing waits in memory
        archive = Archive(self.host.path)
        own = re.compile(rf"chat{chat.number}(secret|result)")
        rows = [row for row in archive.conversations() if own.search(contents(archive, row.name, everything=True))]
        archive.delete([row.id for row in rows])
        archive.database.close()
        self.chats.remove(chat)
        assert not any(own.search(file.read_bytes().decode("latin-1")) for file in self.host.path.parent.iterdir())

    def run_turn(self, chat, *, is_retry=False):
        chat.turns += not is_retry
        while True:
            messages = chat.messages()
            self.note_request(chat, messages)
            reply, conversation = self.host.ask(chat, messages, lambda sent, **how: self.model(chat, sent, **how))
            if not self.lock:
                self.check_archive(chat, conversation)
            chat.history.append(reply)
            if "tool_calls" not in reply:
                self.transcripts[transcript([*messages, reply])].add(chat.number)
                return
            call_id = reply["tool_calls"][0]["id"]
            if chat.random_ids and not self.lock:
                chat.known_at[call_id] = set(chat.recallable)
            result = self.random.choice(["Nothing found.", f"Found {chat.secret('result')}."])
            chat.history.append({"role": "tool", "tool_call_id": call_id, "content": result})

    def text(self, known):
        if self.always_same:
            return SAME_REPLY
        return self.random.choice([*REPLIES, *REPLIES, *(f"About {marker}: fine." for marker in known)])

    def model(self, chat, sent, may_recall):
        """It repeats a secret only if the request has it."""
        self.check_request(chat, sent)
        known = [] if self.always_same else sorted(markers(sent["messages"]))[-1:]
        roll = self.random.random() if sent["messages"][-1]["role"] == "user" else 1
        message = {"role": "assistant", "content": self.text(known)}
        if roll < 0.55:
            name, query = "look_up", self.random.choice(["orders", *known])
            if may_recall and roll < 0.2:
                name, query = "recall", f"Note Found About Serve {' '.join(known)}"
            call_id = f"call_a1b2c3{self.random.getrandbits(64):016x}" if chat.random_ids else "call_0"
            function = {"name": name, "arguments": json.dumps({"query": query})}
            call = {"id": call_id, "type": "function", "function": function}
            message = {"role": "assistant", "content": None, "tool_calls": [call]}
        return {"choices": [{"message": message}]}

    def note_request(self, chat, messages, *, is_aside=False):
        """Work out what the chat must be able to recall: what it sends, and what it knew at its last random call id."""
        for end in range(2, len(messages) + 1):
            others = self.transcripts.get(transcript(messages[:end]), set())
            if chat.number not in others:
                chat.twins |= others
        if is_aside:
            return
        if self.lock:
            chat.recallable = set()
        elif not chat.named:
            ids = [call["id"] for message in messages for call in message.get("tool_calls", ())]
            chat.recallable = set(chat.known_at.get(ids[-1], ())) if ids else set()
        chat.recallable |= markers([message for message in messages[1:] if message["role"] != "assistant"])

    def check_request(self, chat, sent):
        self.check_text(chat, json.dumps(sent))

    def check_text(self, chat, text):
        for owner, kind in MARKER.findall(text):
            assert int(owner) == chat.number or (kind == "result" and int(owner) in chat.twins)

    def check_archive(self, chat, conversation):
        archive = Archive(self.host.path)
        self.check_text(chat, contents(archive, conversation, everything=True))
        assert chat.recallable <= markers(contents(archive, conversation))
        self.checked += len(chat.recallable - markers(chat.messages()))
        archive.database.close()


def contents(archive, name, *, everything=False):
    """What can be recalled in a conversation; or with `everything`, all that it holds."""
    store = ConversationStore(archive, name)
    store.refresh()
    texts = [store.read(stored).readable for stored in store.stored_messages if everything or not stored.withdrawn]
    return " ".join(
        [*texts, json.dumps(store.state.stored_values()), json.dumps(store.hidden)] if everything else texts
    )


def markers(value):
    return {found[0] for found in MARKER.finditer(json.dumps(value))}


def transcript(messages):
    return tuple(message["content"] for message in messages[1:] if message["role"] != "tool" and message["content"])


@pytest.mark.parametrize("host", [Library, TwoWorkers, ApiServer])
@pytest.mark.parametrize("always_same", [False, True])
@pytest.mark.parametrize("seed", SEEDS)
def test_no_chat_sees_anothers_text_and_none_loses_its_own(seed, always_same, host, tmp_path, monkeypatch):
    monkeypatch.setattr(database, "_WAIT_SECONDS", 0)
    monkeypatch.setattr(database, "_BRIEF_WAIT_SECONDS", 0)
    world = World(f"{seed} {always_same}", host, tmp_path, always_same=always_same)
    for _ in range(STEPS):
        world.step()
    world.unlock()
    world.host.close()
    assert world.checked  # secrets that only the archive still had
