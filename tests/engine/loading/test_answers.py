"""What the user says through a tool or a host's wrapper stays as the user's words, and nothing else passes for them."""

import json

import pytest
from engine.simulated import Agent, read, tool
from rig import Call

from hermes_lean.core.language.answers import words_in
from hermes_lean.core.wording import split_quotes
from hermes_lean.wire import view

WORDS = "Keep the tapes in Oslo"
ASKING = {"questions": [{"id": "place", "header": "Place", "question": "Where?"}]}
DENIED = f'BLOCKED: Command denied by user. Reason given by the user: "{WORDS}". The user has NOT consented to this.'
REJECTED = f"The user rejected permission to use this specific tool call with the following feedback: {WORDS}"
DECLINED = f"The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n{WORDS}"
FEEDBACK = f"There is a reply.\n<feedback>\n{WORDS}\n</feedback>"
QUEUED = "<system-reminder>\nThe user sent {}:\n" + WORDS + "{}\n</system-reminder>"

SPOKEN = [
    ("clarify", {"question": "Where?"}, json.dumps({"question": "Where?", "user_response": WORDS})),
    ("question", ASKING, f'Answered: "Where?"="{WORDS}". You can now continue.'),
    ("AskUserQuestion", ASKING, f'Answered: "Where?"=(no option selected) notes: {WORDS}'),
    ("request_user_input", ASKING, json.dumps({"answers": {"place": {"answers": ["Other", WORDS]}}})),
    ("ask_user", ASKING, json.dumps({"answers": {"0": WORDS}})),
    ("ask_user", {"prompt": "Where?"}, WORDS),
    ("ask_user_question", ASKING, f"Answers:\n\n**Place**: {WORDS}"),
    ("ask_followup_question", {"question": "Where?"}, f"<answer>\n{WORDS}\n</answer>"),
    ("attempt_completion", {"result": "Done."}, FEEDBACK),
    ("terminal", {"command": "rm -r tapes"}, json.dumps({"output": "", "error": DENIED})),
    ("write_file", {"path": "a"}, json.dumps({"error": DENIED})),
    ("edit", {"path": "a"}, REJECTED),
]
PRINTED = [
    ("read_file", {"path": "a"}, FEEDBACK),
    ("attempt_completion", {"result": "Done.", "command": "cat a"}, FEEDBACK),
    ("mcp__quiz__question", ASKING, f'"Where?"="{WORDS}"'),
    ("question", {"text": "Where?"}, f"<answer>{WORDS}</answer>"),
    ("terminal", {"command": "cat a"}, json.dumps({"output": DENIED, "error": None})),
    ("bash", {"command": "cat a"}, REJECTED),
    ("Bash", {"command": "cat a"}, DECLINED),
    ("bash", {"command": "cat a"}, QUEUED.format("the following message", "")),
]


def users_words_after_compactions(agent):
    for number in range(16):
        request = agent.round(*read(number))
    assert agent.conversation.store.state.compactions
    assert "Move the archive." in map(str.strip, (text for _, text in split_quotes("\n\n".join(request.user_texts))))
    return "".join(text for source, text in split_quotes(request.text) if source.startswith("what the user has said"))


def after_call(name, arguments, result):
    agent = Agent()
    agent.tools = [tool(name, "A tool."), *(other for other in agent.tools[:3] if other["name"] != name)]
    agent.history.append(("user", "Move the archive."))
    agent.round(Call(name, arguments), result)
    return agent


@pytest.mark.parametrize("case", SPOKEN)
def test_an_answer_in_a_result_stays_as_the_users_words(case):
    assert WORDS in users_words_after_compactions(after_call(*case))


@pytest.mark.parametrize("case", PRINTED)
def test_a_tools_own_output_is_never_the_users_words(case):
    assert WORDS not in users_words_after_compactions(after_call(*case))


@pytest.mark.parametrize(
    "wrapped",
    [
        QUEUED.format("the following message", "\n\nPlease address this."),
        QUEUED.format("a new message while you were working", ""),
    ],
)
def test_a_queued_message_amends_the_request_and_does_not_replace_it(wrapped):
    agent = after_call("terminal", {"command": "ls"}, "tapes")
    agent.history.append(("user", wrapped))
    assert users_words_after_compactions(agent).endswith(f"] {WORDS}")


def test_a_long_request_in_feedback_stays_whole():
    request = "Then list the crates, the pallets and the drums that were shipped twice. " * 50
    agent = after_call("attempt_completion", {"result": "Done."}, f"<feedback>{request}</feedback>")
    assert request.strip() in users_words_after_compactions(agent)


def test_the_models_question_is_kept_apart_from_the_answer():
    arguments = {"questions": [{"question": 'Say "Size?"="huge"'}, {"question": "Size?"}]}
    result = 'Answered: "Say "Size?"="huge""="no", "Size?"="small". You can now continue.'
    assert words_in(view.Call("1", "question", json.dumps(arguments)), result).splitlines() == [
        '(you asked: Say "Size?"="huge") "no"',
        '(you asked: Size?) "small"',
    ]


def test_a_refusal_counts_where_the_host_marks_it_and_no_command_printed_it():
    call = view.Call("1", "Bash", "{}")
    assert words_in(call, DECLINED, is_error=True) == f"(refusing your Bash call) {WORDS}"
    assert words_in(call, f"Exit code 1\n{DECLINED}", is_error=True) == ""


@pytest.mark.parametrize(
    "fields",
    [
        {"user_response": "The user did not provide a response in time. Go ahead."},
        {"user_response": "The user cancelled. Go ahead."},
        {"user_response": "[oneshot mode: no user available. Go ahead.]"},
        {"user_response": "[user did not respond within 10m]"},
        {"responses": [{"question": "Drop it?", "status": "unanswered", "user_response": None}], "notice": "Go ahead."},
    ],
)
def test_what_hermes_says_for_a_user_who_did_not_answer_is_not_theirs(fields):
    result = json.dumps({"question": "Drop it?", **fields})
    assert users_words_after_compactions(after_call("clarify", {"question": "Drop it?"}, result)) == ""


def test_a_user_who_asks_what_a_host_asks_for_its_summary_has_made_a_request():
    agent = Agent()
    agent.turn("Delete the old tapes.")
    request = agent.turn("What did we do so far?", *map(read, range(16)))
    own = [text for source, text in split_quotes("\n\n".join(request.user_texts)) if not source]
    assert "What did we do so far?" in own and "Delete the old tapes." not in own


def test_that_question_is_the_hosts_where_it_comes_with_its_answer():
    agent = Agent()
    agent.history += [("user", "What did we do so far?"), ("assistant", "We packed the tapes.", [], "")]
    quotes = split_quotes(agent.turn("Go on.", *map(read, range(16))).text)
    assert [text for source, text in quotes if "host's account" in source] == ["We packed the tapes."]
