"""Named conversations that any release's simulated agent can hold, with every kind of stored decision in them."""

import json

from engine.simulated import prose, read, tool
from rig import Call

LOG = f"{prose(4_000, 'log')}\nERROR: 端口 77 is taken \ud83d"
RULES = "Amounts are integers of cents."
PREAMBLE = "## Skills (mandatory)\nScan the skills below."
SKILLS = "<available_skills>\n  finance:\n    - ledger-reconcile: Reconcile bank statements\n</available_skills>"


def run(command, output):
    return Call("terminal", {"command": command}), json.dumps({"output": output, "exit_code": 0})


def step(call_id, call, result):
    return Call(call.name, call.arguments, id=call_id), result


def converse(agent):
    agent.turn("Never touch vendor/. Run it.", (Call("terminal", {"command": "make"}, id="call_log"), LOG))
    for number in range(10):
        agent.turn(f"Read src/part{number}.py.", step(f"call_{number}", *read(number)))


def hold_sessions(start, assists=True):
    """`start(name, **settings)` gives an agent. Each is returned as it stands after its last turn."""
    chat = start("chat")
    converse(chat)
    chat.conversation.control("pin", "Answer in French.")
    chat.turn("A withdrawn secret.")
    chat.undo()

    noted, branch, skilled = map(start, ("noted", "branch", "skilled"))
    for agent in (noted, branch, skilled):
        agent.tools.append(tool("skill_view", "Read a skill.", "name"))
        agent.host.guidance = lambda: {"skills_preamble": PREAMBLE}
        agent.system = f"{PREAMBLE}\n\n{SKILLS}"
    for agent in (noted, skilled):
        agent.turn("hello")
        agent.turn("Reconcile the bank statements.")
    call, result = run("cat ledger/a.py", "x = 1")
    ruled = f"{result}\n\n[Subdirectory context discovered: ledger/AGENTS.md]\n{RULES}"
    noted.turn("Look at the ledger.", step("call_rules", call, ruled))
    noted.archive.fork("noted", "branch", "")
    branch.history = list(noted.history)
    branch.turn("Test it.", *(step(f"call_t{n}", *run(f"pytest ledger/{n}.py", prose(900, f"t{n}"))) for n in range(9)))
    noted.turn("Read the rest.", *(step(f"call_{number}", *read(number, 400)) for number in range(22)))
    noted.turn("Where does it say part2 line 7 says that all is quiet?", step("call_back", *run("ls ledger", "a.py")))

    agents = {"chat": chat, "noted": noted, "branch": branch, "skilled": skilled}
    if assists:
        agents["pushed"] = start("pushed", assist="on")
        agents["pushed"].turn("Run the tests in this folder.", answer="They pass.")
    chat.turn("Thanks.")  # so that it is the latest
    return agents
