"""Hermes' own features across our compactions."""

import json
import sqlite3

from rig import Call, Python, Say

PROVIDER = """
import json
from agent.memory_provider import MemoryProvider

class Diary(MemoryProvider):
    name = "diary"
    def is_available(self): return True
    def initialize(self, session_id, **more): pass
    def get_tool_schemas(self): return []
    def on_pre_compress(self, messages):
        with open({path!r}, "a") as file:
            print(json.dumps(messages), file=file)
        return "The customer is Okafor Ltd."

def register(context):
    context.register_memory_provider(Diary())
"""
REVIEW = """
    import threading
    before = set(threading.enumerate())
    agent._spawn_background_review(list(chat.history), review_memory=True, review_skills=True)
    [thread.join(60) for thread in set(threading.enumerate()) - before if "review" in thread.name]
"""
FIGURES = """
    engine = agent.context_compressor
    result = [engine.context_length, engine.last_prompt_tokens, engine.compression_count]
"""


def reads(home, count, folder=""):
    for number in range(count):
        rows = [f"row {row} of sheet {number} has nothing to report today" for row in range(110)]
        (home.work / folder / f"sheet{number}.txt").write_text("\n".join(rows))
    return [Call("read_file", {"path": f"{folder}sheet{number}.txt"}) for number in range(count)]


def test_a_long_turn_keeps_its_skill_rules_and_memory_provider_and_the_figures_are_true(make_model, make_home):
    model = make_model(8_192)
    home = make_home(model, config={"memory": {"provider": "diary"}})
    (home.path / "plugins/diary").mkdir(parents=True)
    (home.path / "plugins/diary/__init__.py").write_text(PROVIDER.format(path=str(home.work / "heard")))
    home.add_skill("audit", "Audit the sheets", body="Initial every sheet in green.\n")
    (home.work / "books").mkdir()
    (home.work / "books/AGENTS.md").write_text("Dates are written year first.\n")
    model.play(Call("skill_view", {"name": "audit"}), *reads(home, 8, "books/"), Say())
    chat = home.chat(["Audit the sheets.", "/lean show", Python(FIGURES)])

    heard = [json.loads(line) for line in (home.work / "heard").read_text().splitlines()]
    assert chat.outputs[-1] == [8_192, chat.requests[-1].tokens, len(heard)] and len(heard) >= 2
    assert "row 5 of sheet 0 " in str(heard[0]) and chat.outputs[0] == "Done."
    for request in chat.requests[2:]:
        assert "in green" in request.text and "year first" in request.text
        assert "Okafor" in request.text or 'lean:quote source="log' not in request.text
    assert "Okafor" in chat.outputs[1]
    with sqlite3.connect(home.path / "state.db") as database:  # Hermes' own history was never rewritten
        assert database.execute("SELECT count(*), min(active) FROM messages").fetchone() == (20, 1)


def test_reading_an_evicted_file_again_draws_no_loop_warning_and_a_real_loop_still_does(make_model, make_home):
    model = make_model(8_192)
    home = make_home(model)
    others = reads(home, 9)[1:]
    again = [Call("read_file", {"path": "sheet0.txt"}) for _ in range(5)]
    model.play(again[0], *others[:4], again[1], *others[4:], *again[2:], Say())
    home.chat(["Compare the sheets."])

    for call in again[1:3]:
        assert "row 109 of sheet 0" in model.result(call) and "warning" not in model.result(call).lower()
    assert "row 109" not in model.result(again[4])


def test_the_background_review_sees_the_work_that_it_reviews(make_model, make_home):
    model = make_model(8_192)
    home = make_home(model)
    answer = "The export needs the flag --iso-dates, or the import rejects it."
    failing = Call("terminal", {"command": "echo 'error: bad date format'; exit 3"})
    recall = Call("recall", {"query": "row 77 of sheet 0"})
    model.play(failing, *reads(home, 5), Say(answer), recall, Say("Nothing to save."))
    chat = home.chat(["Find out why the import fails. Stop apologising.", Python(REVIEW)])

    review = chat.requests[-2]
    assert "Review the conversation" in review.user_texts[-1] and "row 77 of sheet 0" in model.result(recall)
    assert all(text in review.text for text in ("Stop apologising.", answer, "bad date format", "sheet0.txt"))
