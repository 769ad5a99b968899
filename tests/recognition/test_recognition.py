"""What keeps a chat one conversation, and what keeps two chats apart. Each test asserts on what the model is sent."""

import json
import sqlite3
from contextlib import closing

import pytest
from archive.library_chats import GREETING, PHOTO, SETTINGS, TOOLS, Chat

from hermes_lean import Lean, LeanError
from hermes_lean.archive import database

REPORT = "I checked the stock of the northern warehouse, and all that you ordered last week is there, ready to ship."
SUMMARY = "The user asked about stock. " + " ".join(f"Step {number} was done and went well." for number in range(30))
RANDOM = "call_k3x9q2m7w1z8r4t6_"
NOTE = {"role": "user", "content": "<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>> It is late."}


@pytest.fixture
def lean():
    return Lean(settings=SETTINGS)


@pytest.fixture
def chat(lean):
    """Its secret is in a tool's result."""
    chat = Chat(lean)
    chat.say("Check the stock.", ("look_up", {"shelf": 1}), REPORT, result="The needle is in bay 77.")
    return chat


def ask(lean, messages, text="Done.", *, fields=None, **options):
    """One request. Gives what was sent, and the name of its conversation."""
    sent = []
    reply = {"choices": [{"message": {"role": "assistant", "content": text}}]}
    request = {"model": "m", "messages": messages, "tools": TOOLS, **(fields or {})}
    response = lean.complete(lambda **request: sent.append(request) or reply, request, **options)
    return sent[0], response["hermes_lean"]["conversation"]


def recalled(lean, history=(), **options):
    """What a search for the locker gives."""
    turn = lean.turn({"model": "m", "messages": [*history, user("A fresh start.")], "tools": TOOLS}, **options)
    call = {"id": "call_0", "type": "function", "function": {"name": "recall", "arguments": '{"query": "locker"}'}}
    turn.receive({"choices": [{"message": {"role": "assistant", "content": None, "tool_calls": [call]}}]})
    return turn.request["messages"][-1]["content"]


def user(text):
    return {"role": "user", "content": text}


def assistant(text):
    return {"role": "assistant", "content": text}


def respell_call_ids(history):
    history[1]["tool_calls"][0]["id"] = history[2]["tool_call_id"] = "call1"


def rewrite_first_message(history):
    history[0] = user("<system-reminder>Resumed at noon.</system-reminder>\nCheck the stock.")


def drop_tool_traffic(history):
    del history[1:3]


def summarise_the_start(history):
    history[:3] = [user("Summary: the stock was checked.")]


def change_the_prompt(history):
    history.insert(0, {"role": "system", "content": "It is now Tuesday."})


@pytest.mark.parametrize("change", [respell_call_ids, drop_tool_traffic, change_the_prompt])
def test_a_chat_with_its_whole_transcript_stays_one_and_recalls_its_tool_results(chat, change):
    name = chat.name
    change(chat.history)
    assert "bay 77" in chat.recall("needle") and chat.name == name


@pytest.mark.parametrize("change", [rewrite_first_message, summarise_the_start])
@pytest.mark.parametrize("ids", ["call_", RANDOM])
def test_only_a_random_call_id_brings_back_what_the_user_said(lean, change, ids):
    chat = Chat(lean, ids=ids)
    chat.say("Check the stock. My locker is otter5.", ("look_up", {"shelf": 1}), REPORT)
    chat.say("And shelf 2?", ("look_up", {"shelf": 2}), "It is empty.")
    chat.say("Why?", "It was all sold on Monday.")
    name = chat.name
    change(chat.history)
    change_the_prompt(chat.history)
    assert ("otter5" in chat.recall("locker")) == (chat.name == name) == (ids == RANDOM)


def test_a_random_call_id_proves_nothing_that_was_said_after_it(lean):
    ann = Chat(lean, ids=RANDOM)
    ann.say("My locker is otter5.", ("look_up", {}), "Noted.")
    bob = Chat(lean, [*ann.history[1:], user("When do you open?"), assistant(REPORT)])
    ann.say("My card is visa4111.", "Noted too.")
    del ann.history[-2:]
    ann.history.insert(4, user("My card is visa4111."))
    ann.say("When do you open?", REPORT)
    assert "otter5" in bob.recall("locker") and "visa4111" not in bob.recall("card")


def test_a_random_call_id_in_an_apps_example_is_no_proof(lean):
    maker = Chat(Lean(), ids=RANDOM)
    maker.say("An example.", ("look_up", {}), "Like that.")
    Chat(lean, [user("My card is visa4111."), *maker.history]).say("When do you open?", REPORT)
    bob = Chat(lean, [*maker.history, user("When do you open?"), assistant(REPORT)])
    assert "visa4111" not in bob.recall("card")


def test_a_shared_exchange_is_no_proof_however_rare(chat):
    chat.say("My card is visa4111.", "Noted.")
    chat.say("What are the terms of clause 17?", SUMMARY)
    stranger = Chat(chat.lean, chat.history[-2:])
    assert "visa4111" not in stranger.recall("card") and "bay 77" not in stranger.recall("needle")


def stop_the_stream(lean):
    lean.turn({"model": "m", "messages": [user("Check the stock.")], "tools": TOOLS}).refit("connection reset")
    return []


def keep_the_last_exchange(lean):
    ask(lean, [user("hi"), assistant("Hello!"), user("Check the stock.")], REPORT)
    return []


def serve_another_customer(_):
    return [{"role": "system", "content": "The customer is Bob."}]


@pytest.mark.parametrize("doubt", [stop_the_stream, keep_the_last_exchange, serve_another_customer])
def test_a_transcript_that_may_be_another_chats_gets_no_tool_results(chat, doubt):
    bob = Chat(chat.lean, [*doubt(chat.lean), user("Check the stock."), assistant(REPORT)])
    assert "bay 77" not in bob.recall("needle")


def test_a_transcript_gets_no_tool_results_while_the_archive_cannot_say_whom_else_it_fits(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "_WAIT_SECONDS", 0)
    (path := tmp_path / "archive.db").touch()
    with closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        lean = Lean(archive=path, settings=SETTINGS)
        Chat(lean).say("Check the stock.", ("look_up", {}), REPORT, result="The needle is in bay 77.")
        assert "bay 77" not in Chat(lean, [user("Check the stock."), assistant(REPORT)]).recall("needle")
    lean.close()


def test_a_note_that_moves_to_the_end_of_each_request_starts_no_new_conversation(lean):
    history, names = [], set()
    for number in range(6):
        history.append(user(f"Question {number}."))
        names.add(ask(lean, [*history, NOTE], f"Answer {number}.")[1])
        history.append(assistant(f"Answer {number}."))
    assert len(names) == 1


def test_a_summary_that_the_model_wrote_leads_back_to_the_chat_that_it_replaces(lean, chat):
    name = chat.name
    ask(lean, [*chat.history, user("Summarise this.")], SUMMARY, fields={"tools": []})
    chat.history = [user("What did we do so far?"), assistant(SUMMARY)]
    assert "bay 77" in chat.recall("needle") and chat.name == name


@pytest.mark.parametrize("question", ["What are your terms?", "Summarise this."])
def test_a_stock_reply_is_no_summary(lean, chat, question):
    """The model says it twice, or the other chat has it as the answer to the same question."""
    if question != "Summarise this.":
        chat.say("Tell me more.", SUMMARY)
    ask(lean, [*chat.history, user("Summarise this.")], SUMMARY, fields={"tools": []})
    assert "bay 77" not in Chat(lean, [user(question), assistant(SUMMARY)]).recall("needle")


def test_a_chat_that_gets_its_name_late_keeps_what_it_can_prove(lean):
    chat = Chat(lean, ids=RANDOM)
    chat.say("My locker is otter5.", "Noted.")
    chat.say("Check the stock.", ("look_up", {}), REPORT)
    assert "otter5" in recalled(lean, chat.history[2:], conversation="support")


def test_only_an_undo_withdraws(chat):
    chat.say("My locker is otter5.", "Noted.")
    del chat.history[-2:]
    assert "otter5" not in chat.recall("locker") and "bay 77" in chat.recall("needle")


@pytest.mark.parametrize("field", ["user", "safety_identifier"])
def test_the_user_in_the_body_separates_chats(lean, field):
    _, name = ask(lean, [user("Check the stock.")], REPORT, fields={field: "ann"})
    later = [user("Check the stock."), assistant(REPORT), user("Go on.")]
    assert ask(lean, later, fields={field: "bob"})[1] != name == ask(lean, later, fields={field: "ann"})[1]


def test_chats_that_differ_only_in_their_prompt_stay_apart(lean):
    chats = [Chat(lean, [{"role": "system", "content": f"Serve {name}."}]) for name in ("Ann", "Bob")]
    for chat in chats:
        chat.say("hi", "Hello!")
    names = [chat.name for chat in chats]
    for chat in chats:
        chat.say("thanks", "Welcome.")
    assert [chat.name for chat in chats] == names and len(set(names)) == 2


def test_chats_that_differ_only_in_an_attachment_stay_apart(lean):
    other_photo = json.loads(json.dumps(PHOTO).replace("iVBOR", "R0lGO"))
    _, name = ask(lean, [user(PHOTO)], "I see.")
    sent, other_name = ask(lean, [user(other_photo), assistant("I see."), user("Go on.")])
    assert other_name != name and "iVBOR" not in json.dumps(sent)


def test_a_server_that_counts_its_calls_never_gets_one_chats_arguments_in_another(lean):
    chats = [Chat(lean, [assistant(GREETING)]) for _ in range(2)]
    for chat, customer in zip(chats, ("ann", "bob"), strict=True):
        chat.say("hi", ("recall", {"query": f"of-{customer}"}), ("look_up", {"who": f"of-{customer}"}), "Hello!")
    first, second = (json.dumps(chat.say("thanks")) for chat in chats)
    assert (first.count("of-ann") > 1, "of-bob" in first, second.count("of-bob") > 1, "of-ann" in second) == (
        True,
        False,
        True,
        False,
    )


def test_a_name_settles_the_matter_for_one_user(lean):
    history = [user("My locker is otter5."), assistant("Noted."), user("Thanks.")]
    ask(lean, history, conversation="support", user="ann")

    assert "otter5" not in recalled(lean, conversation="support", user="bob")
    assert "otter5" not in recalled(lean, conversation="sales", user="ann")
    assert "otter5" in recalled(lean, conversation="support", user="ann")


@pytest.mark.parametrize("name", ["x" * 201, "two\nlines", 7])
def test_a_bad_name_is_refused(lean, name):
    with pytest.raises(LeanError, match="printable text of at most 200"):
        ask(lean, [user("hi")], conversation=name)


def test_an_exchange_that_an_app_supplies_is_no_proof_even_once_the_model_repeats_it(lean):
    example = [user("hi"), assistant(GREETING)]
    ann = Chat(lean, example)
    ann.say("My card is visa4111.", "Noted.")
    ann.say("hi", GREETING)
    assert "visa4111" not in Chat(lean, example).recall("card")


@pytest.mark.parametrize("ann_starts_at", ["noon", "one"])
def test_a_first_message_that_an_app_rewrites_alike_for_all_is_no_proof(lean, ann_starts_at):
    ann, bob = Chat(lean, [user(f"It is {ann_starts_at}.")]), Chat(lean, [user("It is noon.")])
    bob.say("thanks", "You're welcome!")
    ann.say("My card is visa4111.", "Noted.")
    ann.history[0] = bob.history[0] = user("It is one.")
    ann.say("thanks", "You're welcome!")
    assert "visa4111" not in bob.recall("card")
