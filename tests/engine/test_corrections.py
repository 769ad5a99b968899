"""The user's old words are shown whole, with what may have changed them, and say how much of that is missing."""

import random
import re

import pytest
from engine.simulated import ALL_FORMATS, Agent, prose, read
from rig import Call, Say

from hermes_lean.core.history import statements, user_words
from hermes_lean.core.messages import StoredMessage
from hermes_lean.core.tokens import estimate
from hermes_lean.core.wording import Wording, without_quotes
from hermes_lean.wire.view import Role

ALPHABETS = ["abcdefghiklmnoprstuvz", "абвгдежзиклмнопрстуф", "的一是不了人我在有他这中大来上国个到说们"]


def nonsense(chance, words):
    """A sentence that no vocabulary can help with."""
    letters = chance.choice(ALPHABETS)
    return " ".join("".join(chance.choices(letters, k=chance.randint(4, 7))) for _ in range(words)) + "."


def chores(count, seed=0):
    chance = random.Random(seed)
    return [nonsense(chance, 33) for _ in range(count)]


def remarks(count):
    chance = random.Random(count)
    return [nonsense(chance, 3) for _ in range(count)]


def said(texts):
    return [StoredMessage(2 * n + 1, "k", Role.USER, words=text, opens_turn=True) for n, text in enumerate(texts)]


def carried(texts, budget):
    messages = said(texts)
    return user_words.render(messages, statements.Statements().update(messages), budget, Wording()).text


def chat(texts, **options):
    """An agent whose history is `texts`, each with an answer, and has left the window. An answer can be given."""
    agent = Agent(**options)
    for text in texts:
        message, answer = text if isinstance(text, tuple) else (text, prose(90))
        agent.history += [("user", message), ("assistant", answer, (), "")]
    agent.turn("thanks")
    return agent


def recalled_unasked(request, question):
    return request.user_texts[-1].rpartition(question)[2]


@pytest.mark.parametrize("seed", range(20))
def test_carried_words_are_whole_counted_and_come_with_every_later_statement_that_is_short_or_no_longer(seed):
    chance = random.Random(seed)
    sentences = [[nonsense(chance, chance.randint(2, 7)) for _ in range(chance.randint(1, 3))] for _ in range(80)]
    texts = [" ".join(message) for message in sentences]
    budget = chance.randint(150, 1_500)
    text = carried(texts, budget)
    shown = [place for place, message in enumerate(texts) if message in text]
    assert shown and estimate(text) <= budget
    assert not any(one in text for place, message in enumerate(sentences) if place not in shown for one in message)
    missing = [place for place in range(shown[0], len(texts)) if place not in shown]
    assert sum(map(int, re.findall(r"\((\d+) not shown\)", text))) == len(texts) - len(shown)
    assert not missing or f"and {len(missing)} later ones are not shown" in text
    messages = said(texts)
    index = statements.Statements().update(messages)
    follow_ups = {later.place for place in shown for later in index.follow_ups(*index.of(messages[place]))}
    for place in shown:
        lacking = [estimate(texts[later]) for later in missing if later > place]
        assert place in follow_ups or all(tokens > max(estimate(texts[place]), 32) for tokens in lacking)


@pytest.mark.parametrize("window", [4_096, 8_192])
@pytest.mark.parametrize("count", [40, 80, 160])
def test_a_short_rule_is_not_carried_without_a_longer_correction_in_other_words(window, count):
    rule, correction = "Ship with DHL.", "Our courier contract went to another firm, so it is UPS from this week on."
    others = remarks(count)
    request = chat([rule, *others[:20], correction, *others[20:]], window=window).requests[-1]
    assert (rule in request.text) <= (correction in request.text)


def test_short_statements_get_more_room_than_requests_before_a_rule_leaves():
    rule = "Never push to the main branch."
    agent = chat([rule, *remarks(70)], window=8_192)
    assert rule in agent.requests[-1].text and "Repeat or pin" not in agent.conversation.control("status")


def test_the_user_is_told_once_when_short_statements_begin_to_leave():
    agent = chat(remarks(300), window=8_192)
    for number in range(3):
        agent.turn(f"Go on with part {number}.", *(read(10 * number + step) for step in range(6)))
    assert len(agent.conversation.store.state.compactions) > 2
    assert sum("Repeat or pin" in notice for notice in agent.conversation.take_notices()) == 1


def test_a_rule_that_has_left_is_recalled_with_the_short_statements_since():
    rule, correction = "Send each invoice to Marta.", "Pedro took over accounting."
    others = remarks(300)
    agent = chat([rule, *others[:8], correction, *others[8:]], window=8_192)
    assert correction not in agent.requests[-1].text
    question = "Who gets an invoice?"
    assert correction in recalled_unasked(agent.turn(question), question).partition(rule)[2]
    assert correction in agent.ask("recall", query="Marta").partition(rule)[2]


def test_a_short_message_of_several_paragraphs_is_one_statement():
    message = "Empty the archive bucket.\n\nBut only once the auditors have signed, which may take until the spring."
    for budget in range(40, 400, 20):
        text = carried([message, *chores(30)], budget)
        assert ("Empty the archive" in text) == (message in text)
    assert message in text


def test_the_request_beside_a_pasted_text_outlasts_it():
    text = carried([f"Keep the wording.\n\n{' '.join(chores(5))}", *chores(30, 1)], 200)
    assert re.match(r"\[m1\] Keep the wording.\n\(\d+ not shown\)", text)


def test_a_longer_statement_on_the_subject_of_a_short_one_stays_with_it():
    later = f"About the ledger freeze: {' '.join(chores(1, 2))} {' '.join(chores(1, 3))}"
    text = carried(["The ledger is under a freeze.", *chores(20), later, *chores(60, 1)], 2_500)
    assert later in text.partition("under a freeze")[2]


def test_the_same_words_can_take_back_two_rules():
    texts = ["Always sign as Q.", "Forget that.", *chores(30), "Never use sed here.", "Forget that."]
    assert re.search(r"as Q.\n\[m3\] Forget that.*here.\n\[m67\] Forget that", carried(texts, 120), re.S)


def test_a_rule_that_was_restored_ends_restored():
    text = carried(
        ["Always use tabs.", *chores(9), "Spaces now.", *chores(9, 1), "Always use tabs.", *chores(9, 2)], 99
    )
    assert text.rindex("Always use tabs.") > text.index("Spaces now.")


def test_a_long_run_of_like_messages_does_not_push_out_a_rule():
    texts = ["Never push to the main branch.", *(f"Run job {number}." for number in range(400))]
    assert "Never push to the main branch." in carried(texts, 100)


def test_a_rule_in_a_protected_first_turn_keeps_its_correction():
    request = chat(["Always answer in Greek.", *chores(10), "ok, english", *chores(150, 1)], protect_first=2).requests[
        -1
    ]
    assert without_quotes(request.user_texts[0]) == "Always answer in Greek." and "ok, english" in request.text


def test_each_message_is_read_once_however_many_compactions_follow(monkeypatch):
    texts = []
    subject_of = statements.subject_of
    monkeypatch.setattr(statements, "subject_of", lambda text: texts.append(text) or subject_of(text))
    agent = Agent()
    for number, chore in enumerate(chores(30)):
        agent.turn(chore, read(number))
    assert len(agent.conversation.store.state.compactions) > 2
    assert texts.count(chores(1)[0]) == 1


@pytest.mark.parametrize("before", range(0, 900, 150))
def test_a_recalled_paragraph_is_whole_wherever_the_passage_ends(before):
    paragraph = f"{'Mind you. ' * (before // 10)}Shred the okapi files. {'So it goes. ' * 40}Only the signed ones."
    agent = chat([f"{prose(200)}\n\n{paragraph}\n\n{prose(200, 'end')}", *chores(100)], window=16_384)
    assert paragraph in agent.ask("recall", query="okapi")
    agent.undo()
    assert paragraph in recalled_unasked(agent.turn("What about the okapi?"), "What about the okapi?")


def test_recalled_words_come_with_their_follow_ups_and_the_count_of_all_that_is_later():
    statement = f"The caterer comes on Thursday. {chores(1, 5)[0]}"
    texts = [statement, "Make it Sunday.", *chores(9), "Our caterer prefers Monday.", *chores(100, 1)]
    page = chat(texts).ask("recall", id="m1")
    missing = len(texts) + 2 - page.count(", user]")  # with the thanks, and the turn that asks
    assert re.search(f"Thursday.*Make it Sunday.*prefers Monday.* {missing} of them are not quoted", page, re.DOTALL)


def test_questions_and_remarks_on_the_subject_do_not_crowd_out_a_correction():
    later = ["Is the caterer good?", "The caterer is dear.", "Our caterer prefers Monday.", "Has the caterer rung?"]
    page = chat(["The caterer comes Thursday.", *chores(9), *later, *chores(300, 1)]).ask("recall", id="m1")
    assert "prefers Monday" in page


def test_follow_ups_that_do_not_fit_are_named_or_the_statement_stays_out():
    statement = f"The mural must never be painted over. {chores(1, 5)[0]}"
    change = f"{statement} {' '.join(chores(4, 6))}".replace("must never", "may")
    agent = chat([statement, *chores(5), change, *chores(150, 1)], window=4_096)
    assert "may have changed it: m13" in agent.ask("recall", id="m1")
    agent.undo()
    assert statement not in recalled_unasked(agent.turn("What of the mural?"), "What of the mural?")


def test_the_assistants_echo_of_a_rule_is_recalled_with_the_users_correction():
    rule = ("Use the other language.", "Understood: every glossary will be in Polish.")
    agent = chat([rule, *chores(20), "Swedish, not Polish.", *chores(40, 1)])
    assert re.search(r"glossary.*\[m43, user\]\nSwedish", agent.ask("recall", query="glossary"), re.DOTALL)


def test_the_assistants_finding_is_recalled_with_its_next_words_on_that_subject():
    finding = "The leak comes from the thumbnail pool: the thumbnail pool never closes, and so it leaks."
    retraction = f"So much for the thumbnail pool. It is the font loader. {'More on that follows. ' * 20}"
    similar = [(text, f"The thumbnail pool leak, reading {n}. " * 12) for n, text in enumerate(chores(20))]
    agent = chat([("Find it.", finding), ("Are you sure?", retraction), *similar])
    assert "font loader" in agent.ask("recall", query="where the leak comes from, thumbnail pool").partition(finding)[2]


def test_a_correction_that_was_undone_is_not_shown():
    agent = chat(["Always answer in Greek.", *chores(60)])
    agent.turn("No more Greek.", Say("Fine."))
    assert "No more Greek." in agent.ask("recall", id="m1")
    agent.undo()
    agent.undo()
    assert "No more Greek." not in agent.ask("recall", id="m1")


@pytest.mark.parametrize("api_mode", ALL_FORMATS)
@pytest.mark.parametrize(
    "finding", ["Cause: round_price() truncates.", "原因是取整函数直接截断了小数，应该修改金额模块。"]
)
def test_a_finding_beside_a_call_outlasts_its_turn(api_mode, finding):
    def beside(text, number):
        call, result = read(number)
        return Call(call.name, call.arguments, text), result

    agent = Agent(api_mode)
    routine = [beside(f"Now let me look at part {n}, to see how it uses the prices.", n) for n in range(1, 9)]
    agent.turn("Why are the totals off?", beside(finding, 0), *routine, answer=prose(300))
    agent.turn("Now go through all the other parts. " * 12, *(read(number) for number in range(9, 30)))
    assert all(finding in request.text for request in agent.requests[1:])
