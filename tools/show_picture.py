"""Makes docs/show.png: a scripted coding session goes through the engine, and Chromium draws `show`'s page of it.

Run it from the repository: PYTHONPATH=tests python tools/show_picture.py
"""

import json
import random
import tempfile
from pathlib import Path

from engine.simulated import Agent, prose, run, tool
from rig import Call
from rig.browser import chromium

from hermes_lean.archive.tables import Archive
from hermes_lean.cli import main

PICTURE = Path(__file__).parents[1] / "docs/show.png"
MODULES = ("cart", "coupons", "invoices", "refunds", "shipping", "stock", "taxes", "payouts", "receipts", "reports")
STEPS = ("load", "check", "total", "split", "round", "book", "undo", "export", "merge", "preview")
GATEWAY_LOG = """starting the payment gateway in sandbox mode
gateway: settlement batches close at 17:30 UTC, and a refund after that waits for the next batch
gateway: exchange rates come from rates.example.com
gateway: listening on port 8443"""

chance = random.Random(4)


def read(module):
    lines = []
    for step in STEPS[: chance.randint(5, len(STEPS))]:
        for subject in ("order", "line", "batch"):
            lines += [f"def {step}_{module}_{subject}({subject}):", f'    """{step.title()} one {subject}."""']
            lines += [f"    amount = float({subject}.{module}_{step})", "    return amount * rate_of(order)", ""]
    content = "\n".join(f"{number}|{line}" for number, line in enumerate(lines, 1))
    return Call("read_file", {"path": f"shop/{module}.py"}), json.dumps({"content": content})


def edit(module, step):
    old = f"float(order.{module}_{step})"
    arguments = {"path": f"shop/{module}.py", "old_string": old, "new_string": old.replace("float", "Cents")}
    return Call("patch", arguments), '{"success": true}'


def test(module, failures):
    lines = [f"FAILED tests/test_{module}.py::test_{step} - assert 19.989 == 1999" for step in STEPS[:failures]]
    verdict = f"{failures} failed, {30 - failures} passed" if failures else "30 passed"
    return run(f"pytest tests/test_{module}.py", "\n".join([*lines, verdict]), exit_code=min(failures, 1))


def convert(agent, module, *first):
    edits = [edit(module, step) for step in STEPS[: chance.randint(1, 3)]]
    steps = [*first, read(module), *edits, test(module, chance.randint(2, 9)), edit(module, "round"), test(module, 0)]
    agent.turn(f"Convert shop/{module}.py to cents.", *steps, answer=f"{module}.py uses cents, and its tests pass.")


def converse(agent):
    agent.system = prose(700, "guidance")
    agent.tools.append(tool("patch", "Edit a file.", "path", "old_string", "new_string"))
    opening = "We are moving every amount from floats to whole cents. Never touch vendor/. Run the gateway first."
    agent.turn(opening, run("make gateway", GATEWAY_LOG), answer="The gateway is up. Which module first?")
    for module in MODULES[:4]:
        convert(agent, module)
    order = Call("mcp__shop__get_order", {"id": "5531"}), '{"id": 5531, "total": 19.989, "state": "refunded"}'
    agent.turn("Look up order 5531 in the shop.", order, answer="Order 5531 was refunded, with a total of 19.989.")
    for module in MODULES[4:8]:
        convert(agent, module)
    question = "What time does settlement close?"
    agent.turn(question, answer="At 17:30 UTC. A later refund waits for the next batch.")
    picked = len(agent.requests)
    convert(agent, MODULES[8], Call("recall", {"query": "exchange rates"}))
    convert(agent, MODULES[9])
    return picked


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        session = Agent(archive=Archive(folder / "archive.db"), name="floats-to-cents", model="scripted model")
        request = converse(session)
        page = folder / "page.html"
        main(["show", "--archive", str(folder / "archive.db"), "--request", str(request), "--html", str(page)])
        chromium(page, f"--screenshot={PICTURE}", "--window-size=1200,1002", "--hide-scrollbars")
