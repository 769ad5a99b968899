"""What keeps a chat one conversation, and what keeps two chats apart. Each test asserts on what the model is sent."""

import json

import pytest
from archive.library_chats import GREETING, PHOTO, SETTINGS, TOOLS, Chat

from hermes_lean import Lean, LeanError

REPORT = "I checked the stock of the northern warehouse, and all that you ordered last week is there, ready to ship."
SUMMARY = "The user asked about stock. " + " ".join(f"Step {number} was done and went well." for number in range(30))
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


@pytest.mark.parametrize(
    "change", [respell_call_ids, rewrite_first_message, drop_tool_traffic, summarise_the_start, change_the_prompt]
)
def test_a_chat_stays_one_and_recalls_what_its_client_dropped(chat, change):
    name = chat.name
    change(chat.history)
    assert "bay 77" in chat.recall("needle") and chat.name == name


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
    def recalled(**options):
        turn = lean.turn({"model": "m", "messages": [user("A fresh start.")], "tools": TOOLS}, **options)
        call = {"id": "call_0", "type": "function", "function": {"name": "recall", "arguments": '{"query": "locker"}'}}
        turn.receive({"choices": [{"message": {"role": "assistant", "content": None, "tool_calls": [call]}}]})
        return turn.request["messages"][-1]["content"]

    history = [user("My locker is otter5."), assistant("Noted."), user("Thanks.")]
    ask(lean, history, conversation="support", user="ann")

    assert "otter5" not in recalled(conversation="support", user="bob") + recalled(conversation="sales", user="ann")
    assert "otter5" in recalled(conversation="support", user="ann")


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
    assert "visa4111" not in bob.recall("card") and "visa4111" in ann.recall("card")
