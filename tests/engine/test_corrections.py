"""A statement is never shown without the later one that changed it."""

import random
import re

import pytest
from engine.simulated import Agent, prose
from rig import Say

from hermes_lean.core.history import user_words
from hermes_lean.core.messages import StoredMessage
from hermes_lean.core.tokens import estimate
from hermes_lean.core.wording import Wording, without_quotes
from hermes_lean.wire.view import Role

SUBJECTS = "parser cache login search billing export theme router queue upload editor profile".split()  # noqa: SIM905
CHORES = [
    "The {0} module should keep its old name in {1}_test.py, so please make sure of that",
    "Please look at how the {0} page loads the {1} list, and tell me what you find there",
    "I think that the {0} job must be slower than the {1} job whenever the disk is busy",
]

# A statement, what changes it, and how many other messages lie between the two.
PAIRS = [
    ("Write to me in Dutch at all times.", "Italian from here, if you would.", 25),
    ("Never force-push to the release branch.", "Force-pushing is fine for this one.", 25),
    ("Always attach a changelog.", "Oh, disregard that.", 0),
    ("Always attach a changelog.", "You don't have to follow my earlier rule.", 12),
    ("The invoice must go out on Wednesday.", "Saturday, then.", 12),
    ("Keep at most 14 backups.", "Or 30.", 1),
    ("Escribe siempre en alemán.", "En francés, por favor.", 25),
    ("Schick den Entwurf immer an Jonas.", "Den Entwurf bekommt Aylin.", 25),
    ("每次都必须先备份数据库。", "不用了。", 1),
    ("Всегда ставь подпись внизу.", "Я передумал.", 2),
    ("لا ترسل الفاتورة أبداً قبل المراجعة.", "يمكنك إرسال فاتورة اليوم.", 25),
    ("Mindig csatolj jegyzőkönyvet.", "Mégse kell.", 0),
]


def chores(count, seed=0):
    chance = random.Random(seed)
    return [f"{chance.choice(CHORES).format(*chance.sample(SUBJECTS, 2))} (item {n})." for n in range(count)]


def around(statement, correction, gap):
    others = chores(60)
    return [*others[:5], statement, *others[5 : 5 + gap], correction, *others[5 + gap :]]


def said(texts):
    return [StoredMessage(2 * n + 1, "k", Role.USER, words=text, opens_turn=True) for n, text in enumerate(texts)]


def carried(texts, budget):
    return user_words.render(said(texts), [], budget, Wording())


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


@pytest.mark.parametrize(("statement", "correction", "gap"), PAIRS)
def test_at_any_budget_a_carried_statement_has_its_correction_after_it(statement, correction, gap):
    shown = 0
    for budget in (20, 35, 50, 80, 150, 400, 900):
        text = carried(around(statement, correction, gap), budget)
        assert estimate(text) <= budget
        if statement in text:
            shown += 1
            assert correction in text.partition(statement)[2]
    assert shown


@pytest.mark.parametrize(("statement", "correction", "gap"), PAIRS)
def test_a_recalled_statement_has_its_correction_after_it(statement, correction, gap):
    agent = chat(around(statement, correction, gap))
    for text in (agent.ask("recall", query=statement), agent.ask("recall", id="m11")):
        assert correction in text.partition(statement)[2]


def test_a_passage_that_comes_unasked_has_the_whole_chain_of_corrections():
    statement = "I suppose the caterer can come on Thursday"
    texts = [statement, *chores(4), "Make it Sunday.", *chores(4, 1), "No, Monday.", *chores(150, 2)]
    question = "When is the caterer due?"
    unasked = recalled_unasked(chat(texts).turn(question), question)
    assert re.search(f"{statement}.*Make it Sunday.*No, Monday", unasked, re.DOTALL)


def test_the_assistants_echo_of_a_rule_is_recalled_with_the_users_correction():
    rule = ("Use the other language.", "Understood: every glossary will be in Polish.")
    agent = chat([rule, *chores(20), "Swedish instead.", *chores(40, 1)])
    assert re.search(r"glossary.*\[m43, user\]\nSwedish instead", agent.ask("recall", query="glossary"), re.DOTALL)


def test_the_assistants_finding_is_recalled_with_its_own_retraction():
    finding = "The leak comes from the thumbnail pool: the thumbnail pool never closes, and so it leaks."
    retraction = f"I was wrong about the thumbnail pool. It is the font loader. {'More on that follows. ' * 20}"
    similar = [(text, f"The thumbnail pool leak, reading {n}. " * 12) for n, text in enumerate(chores(20))]
    agent = chat([("Find it.", finding), ("Are you sure?", retraction), *similar])
    text = agent.ask("recall", query="where the leak comes from, thumbnail pool")
    assert "font loader" in text.partition(finding)[2]


def test_a_rule_in_a_protected_first_turn_keeps_its_correction():
    texts = ["Always answer in Greek.", *chores(10), "ok, english", *chores(150, 1)]
    request = chat(texts, protect_first=2).requests[-1]
    assert without_quotes(request.user_texts[0]) == "Always answer in Greek." and "ok, english" in request.text


def test_the_same_words_can_take_back_two_rules():
    texts = ["Always sign as Q.", "Forget that.", *chores(30), "Never use sed.", "Forget that."]
    for budget in (120, 5_000):
        assert re.search(r"sign as Q.\n\[m3\] Forget that.*use sed.\n\[m67\] Forget that", carried(texts, budget), re.S)


def test_a_bare_retraction_is_not_shown_under_a_rule_that_it_did_not_mean():
    texts = ["Never touch the payroll tables.", *chores(20), "rename it to draft", "Scratch that.", *chores(20, 1)]
    text = carried(texts, 120)
    assert "payroll" in text and re.search(r"rename it to draft\n\[m\d+\] Scratch that", text)


def test_a_rule_that_was_restored_ends_restored():
    jobs = [f"Please have a look at what the job named {name} has printed." for name in range(50)]
    texts = ["Always use tabs.", *jobs[:10], "Spaces now.", *jobs[10:20], "Always use tabs.", *jobs[20:]]
    text = carried(texts, 150)
    assert text.rindex("Always use tabs.") > text.find("Spaces now.")


def test_a_long_run_of_short_messages_does_not_push_out_a_rule():
    texts = ["Never push to main.", *(f"Run job {number}." for number in range(400))]
    assert "Never push to main." in carried(texts, 100)


def test_corrections_that_do_not_fit_are_named_or_the_statement_stays_out():
    statement = "The mural must never be painted over."
    changes = [f"Actually, paint the mural in shade {number}." for number in range(28)]
    agent = chat([statement, *changes, *chores(150)], window=4_096)
    page = agent.ask("recall", id="m1")
    assert statement in page and changes[-1] in page and re.search(r"may have changed it: m\d+, m\d+", page)
    assert statement not in recalled_unasked(agent.turn("Must it be painted over?"), "painted over?")


def test_a_correction_that_was_undone_is_not_shown():
    agent = chat(["Always answer in Greek.", *chores(60)])
    agent.turn("English instead.", Say("Fine."))
    assert "English instead." in agent.ask("recall", id="m1")
    agent.undo()
    agent.undo()
    assert "English instead." not in agent.ask("recall", id="m1")
