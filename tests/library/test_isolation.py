"""Many chats under one key, alike wherever chats can be, while clients trim, edit, restart and delete.

Each secret has its chat's marker. Whatever happens, no marker reaches another chat, a chat can recall its own unless
its request fits two chats, and a deleted chat's marker is nowhere in the file.
"""

import json
import random
import re
from collections import defaultdict
from dataclasses import dataclass, field

import pytest

from hermes_lean import Lean
from hermes_lean.archive.conversation_store import ConversationStore
from hermes_lean.archive.tables import Archive
from hermes_lean.core.request_context import RequestContext
from hermes_lean.hermes.runtime.sessions import Profile
from hermes_lean.wire import FORMATS

SEEDS = range(2)
STEPS = 120
WINDOW = 4_096
TOOLS = [{"type": "function", "function": {"name": "look_up", "parameters": {"type": "object", "properties": {}}}}]
GREETING = "Welcome to the shop! I can look up orders, parcels and invoices for you. What would you like to know today?"
EXAMPLE = [{"role": "user", "content": "hi"}, {"role": "assistant", "content": GREETING}]  # that an app supplies
QUESTIONS = ["hi", "yes", "thanks"]
REPLIES = ["Hello!", "Done.", GREETING]
MARKER = re.compile(r"chat(\d+)secret\d+")


class Library:
    """Clients of `Lean`. Some name their conversation, and different users choose the same name."""

    def __init__(self, home):
        self.path = home / "hermes-lean/archive.db"
        self.lean = Lean(archive=self.path, settings={"window": WINDOW})

    def ask(self, chat, messages, model):
        request = {"model": "m", "messages": messages, "tools": TOOLS}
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

    def ask(self, chat, messages, model):
        self.asked += 1
        if self.asked % 2:
            self.lean, self.other = self.other, self.lean
        return super().ask(chat, messages, model)

    def close(self):
        super().close()
        self.other.close()


class ApiServer:
    """Hermes' API server, which names a session after its first message."""

    def __init__(self, home):
        self.profile = Profile(home, None)
        self.path = self.profile.archive.database.path

    def ask(self, chat, messages, model):
        request, chat_format = {"model": "m", "messages": messages, "tools": TOOLS}, FORMATS["chat_completions"]
        session = self.profile.turn_session(f"api-{len(chat.opening) % 2}", f"{chat.number} {chat.turns}", "api_server")
        session.recognise(chat_format.read(request))
        sent = session.conversation.prepare(request, chat_format, RequestContext(WINDOW), session.host).request
        response = model(sent, may_recall=False)
        session.note_reply(session.conversation.receive(response))
        return response["choices"][0]["message"], session.conversation.store.name

    def close(self):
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
    hour: int = 0
    history: list = field(default_factory=list)
    recallable: set = field(default_factory=set)
    sent: set = field(default_factory=set)
    spent: set = field(default_factory=set)
    known_at: dict = field(default_factory=dict)  # what was recallable at each reply
    exchanges: dict = field(default_factory=lambda: defaultdict(list))  # the replies, by question and text
    secrets: int = 0
    turns: int = 0

    def secret(self):
        self.secrets += 1
        return f"chat{self.number}secret{self.secrets}"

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
    def __init__(self, seed, host, home):
        self.random, self.make_host, self.host = random.Random(seed), lambda: host(home), host(home)
        self.chats, self.made, self.checked, self.steps = [], 0, 0, 0
        self.undone = []  # kept, so that no other message gets the id of one
        # Had the model given the example's reply before any client supplied it, that reply would be proof.
        self.say(Chat(0, EXAMPLE, "shared", 0, False, False, False, False))

    def step(self):
        if len(self.chats) < 4 or self.random.random() < 0.05:
            self.open_chat()
        self.steps += 1
        for chat in self.chats:
            chat.hour = self.steps // 3
        actions = {self.say: 20, self.regenerate: 2, self.edit: 2, self.fail: 1, self.restart: 1, self.delete: 1}
        self.random.choices(list(actions), list(actions.values()))[0](self.random.choice(self.chats))

    def open_chat(self):
        choice = self.random.choice
        self.made += 1
        opening = choice([[], [], EXAMPLE[1:], EXAMPLE])
        habits = choice(["shared", "shared", "own", "clock"]), choice([0, 0, 2, 4, 5]), choice([False, True])
        named = isinstance(self.host, Library) and self.random.random() < 0.15
        self.chats.append(Chat(self.made, opening, *habits, choice([False, True]), named, choice([False, False, True])))

    def question(self, chat):
        if chat.history and self.random.random() < 0.4:
            return {
                "role": "user",
                "content": f"Note {chat.secret()}. " + "It matters. " * self.random.choice([0, 300]),
            }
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

    def undo(self, chat):
        start = max(place for place, message in enumerate(chat.history) if message["role"] == "user")
        undone, chat.history = chat.history[start:], chat.history[:start]
        chat.recallable -= markers([message for message in undone if message["role"] != "assistant"])
        self.undone += undone
        return undone[0]

    def fail(self, chat):
        def refuse(sent, may_recall):
            self.check_request(chat, sent)
            raise ConnectionError

        chat.history.append(self.question(chat))
        self.note_request(chat, chat.messages())
        if isinstance(self.host, Library):
            with pytest.raises(ConnectionError):
                self.host.ask(chat, chat.messages(), refuse)
        self.run_turn(chat, is_retry=True)

    def restart(self, _):
        self.host.close()
        self.host = self.make_host()

    def delete(self, chat):
        """The user deletes each conversation that holds one of the chat's secrets, and the chat ends."""
        archive = Archive(self.host.path)
        own = re.compile(rf"chat{chat.number}secret")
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
            self.check_archive(chat, conversation)
            chat.history.append(reply)
            question = [message for message in messages if message["role"] == "user"][-1]
            chat.exchanges[identity(question), identity(reply)].append(id(reply))
            chat.known_at[id(reply)] = set(chat.recallable)
            if "tool_calls" not in reply:
                return
            result = self.random.choice(["Nothing found.", f"Found {chat.secret()}."])
            chat.history.append({"role": "tool", "tool_call_id": "call_0", "content": result})

    def model(self, chat, sent, may_recall):
        """It numbers its calls, and repeats a secret only if the request has it."""
        self.check_request(chat, sent)
        known = sorted(markers(sent["messages"]))
        roll = self.random.random() if sent["messages"][-1]["role"] == "user" else 1
        text = self.random.choice([*REPLIES, *REPLIES, *(f"About {marker}: fine." for marker in known[-1:])])
        message = {"role": "assistant", "content": text}
        if roll < 0.45:
            name, query = "look_up", self.random.choice(["orders", *known[-1:]])
            if may_recall and roll < 0.2:
                name, query = "recall", f"Note Found About Serve {' '.join(known[-1:])}"
            call = {
                "id": "call_0",
                "type": "function",
                "function": {"name": name, "arguments": json.dumps({"query": query})},
            }
            message = {"role": "assistant", "content": None, "tool_calls": [call]}
        return {"choices": [{"message": message}]}

    def note_request(self, chat, messages):
        """Work out what the chat must be able to recall, which is all that it knew at the last reply that is its alone.

        That is a reply after one of its secrets, which it has had only once for that question.
        """
        history, proven, question, has_secret = messages[1:], None, None, False
        for message in history:
            question = message if message["role"] == "user" else question
            has_secret |= bool(markers(message) - chat.spent)
            if has_secret and question and chat.exchanges[identity(question), identity(message)] == [id(message)]:
                proven = message
        if proven and not chat.named:
            chat.recallable = set(chat.known_at[id(proven)])
        elif not chat.named:
            chat.recallable = set()
            chat.spent |= (
                markers(history) & chat.sent
            )  # a new conversation gets them too, so they prove nothing any more
        chat.sent |= markers(history)
        chat.recallable |= markers([message for message in history if message["role"] != "assistant"])

    def check_request(self, chat, sent):
        assert set(MARKER.findall(json.dumps(sent))) <= {str(chat.number)}

    def check_archive(self, chat, conversation):
        archive = Archive(self.host.path)
        assert set(MARKER.findall(contents(archive, conversation, everything=True))) <= {str(chat.number)}
        assert chat.recallable <= markers(contents(archive, conversation))
        self.checked += len(chat.recallable - markers(chat.messages()))
        archive.database.close()


def contents(archive, name, *, everything=False):
    """What can be recalled in a conversation; or with `everything`, all that it holds."""
    store = ConversationStore(archive, name)
    store.refresh()
    texts = [store.read(stored).readable for stored in store.stored_messages if everything or not stored.withdrawn]
    return " ".join([*texts, store.state.dump(), json.dumps(store.hidden)] if everything else texts)


def markers(value):
    return {found[0] for found in MARKER.finditer(json.dumps(value))}


def identity(message):
    return message["role"], message["content"], json.dumps(message.get("tool_calls"))


@pytest.mark.parametrize("host", [Library, TwoWorkers, ApiServer])
@pytest.mark.parametrize("seed", SEEDS)
def test_no_chat_sees_anothers_text_and_none_loses_its_own(seed, host, tmp_path):
    world = World(seed, host, tmp_path)
    for _ in range(STEPS):
        world.step()
    world.host.close()
    assert world.checked > 10  # secrets that only the archive still had
