"""Context files that would fill a small window, in real Hermes."""

import json

from engine.test_context_files import FILLER, RULES, SECTIONS
from rig import RELEASE, Call, Say

BOM = "\ufeff" if RELEASE >= (0, 19) else ""  # earlier releases refuse a file that has one


def test_files_saved_on_windows_work_at_8k_and_the_audit_has_their_cost(make_model, make_home):
    model = make_model(8_192)
    home = make_home(model)
    project = "\n\n".join([f"{BOM}# Shop\nStay out of vendor/.", *list(SECTIONS.values())[:8]])
    (home.work / "AGENTS.md").write_text(project, "utf-8", newline="\r\n")
    soul = "\n\n".join([f"{BOM}You are Ada.", *(f"**{name}**\n{FILLER}Mind the {name}." for name in ("cat", "dog"))])
    (home.path / "SOUL.md").write_text(soul, "utf-8", newline="\r\n")
    opening = Call("recall", {"query": "dog"})
    model.play(Say(), opening, Say())

    chat = home.chat(["hello", "Round the invoice totals."])

    hello, asked, _ = chat.requests
    assert "You are Ada." in hello.system and "Stay out of vendor/." in hello.system
    assert not any(rule in hello.text for rule in RULES.values())  # the last section waits too
    assert SECTIONS["Invoices"] in asked.text and "Mind the dog." in model.result(opening)
    assert "SOUL.md" in chat.outputs[0] and "AGENTS.md" in chat.outputs[0] and "AGENTS.md" not in chat.outputs[1]
    files = json.loads(home.run("hermes-lean", "audit", "--json").stdout)["context_files"]
    assert [file["name"] for file in files] == ["identity", "AGENTS.md"]
    assert all(0 < file["lean_tokens"] < file["tokens"] / 4 for file in files)
