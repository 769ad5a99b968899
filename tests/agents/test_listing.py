"""`archive list` names a conversation by what the user said, whatever the agent put around it."""

import json

import pytest

from hermes_lean import Lean
from hermes_lean.cli import main

TASK = "Fix the rounding of totals."


@pytest.mark.parametrize(
    "texts",
    [
        [TASK],
        ["# AGENTS.md instructions for /srv/shop\n\n<INSTRUCTIONS>\nUse tabs.\n</INSTRUCTIONS>", TASK],
        [f"<system-reminder>\nToday is Monday.\n</system-reminder>\n{TASK}"],
        [f"[Mon 2026-03-02 09:15 UTC] {TASK}\n\nRuntime: agent=main | host=desk"],
    ],
)
def test_the_opening_is_the_users_words(texts, tmp_path, capsys):
    messages = [{"role": "user", "content": text} for text in texts]
    with Lean(archive=tmp_path / "a.db") as lean:
        turn = lean.turn({"messages": messages, "tools": [{"type": "function", "function": {"name": "run"}}]})
        turn.receive({"choices": [{"message": {"content": "Done."}}]})

    main(["archive", "list", "--json", "--archive", str(tmp_path / "a.db")])
    assert [entry["opening"] for entry in json.loads(capsys.readouterr().out)] == [TASK]
