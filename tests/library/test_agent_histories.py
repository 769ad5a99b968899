"""What other agents do to a history, in small requests with words of our own."""

import json

from proxy.harness import PARAMETERS

from hermes_lean import Lean

TOOLS = [{"type": "function", "function": {"name": "run_shell_command", "parameters": PARAMETERS}}]
TASK = "Check each part of the ledger."


class Session:
    """An agent that runs a command for each step, on a window that a few of them fill."""

    def __init__(self, opening, result="{output}", ids="call_0"):
        self.lean = Lean(settings={"window": 8_192})
        self.history = [{"role": "user", "content": opening}]
        self.result, self.ids = result, ids
        self.names = set()

    def step(self):
        """The text of the request that went out."""
        number = len(self.history)
        turn = self.lean.turn({"messages": self.history, "tools": TOOLS})
        function = {"name": "run_shell_command", "arguments": json.dumps({"command": f"cat part{number}"})}
        call = {"id": f"{self.ids}{number:019}", "type": "function", "function": function}
        reply = {"role": "assistant", "content": None, "tool_calls": [call]}
        turn.receive({"choices": [{"message": dict(reply)}]})
        self.names.add(turn.response["hermes_lean"]["conversation"])
        output = "\n".join(f"part {number}, entry {row}: {number * row} paid" for row in range(110))
        self.history += [
            reply,
            {"role": "tool", "tool_call_id": call["id"], "content": self.result.format(output=output)},
        ]
        return json.dumps(turn.request, ensure_ascii=False)


def test_start_up_context_that_a_resume_writes_anew_stays_in_view():
    session = Session(f"<system-reminder>\nThe folder has 3 files.\n</system-reminder>\n{TASK}", ids="call_k3x9q2")
    for _ in range(8):
        session.step()
    session.history[0] = {"role": "user", "content": session.history[0]["content"].replace("3 files", "4 files")}
    session.history.append({"role": "user", "content": "Go on."})

    for _ in range(8):
        sent = session.step()
        assert "has 4 files" in sent and "has 3 files" not in sent and TASK in sent
    assert len(session.names) == 1


def test_a_frame_that_says_there_was_no_error_is_no_failure():
    frame = "Command: cat\nOutput: {output}\nError: (none)\nExit Code: 0\nSignal: (none)\nProcess Group PGID: 812"
    session = Session(TASK, frame)
    sent = [session.step() for _ in range(8)][-1]
    assert "cat part1 -> … “part 1, entry 109: 109 paid” “Exit Code: 0”" in sent and "“Error" not in sent


def test_call_ids_that_come_back_without_underscores_keep_the_conversation():
    session = Session(TASK)
    for _ in range(8):
        assert TASK in session.step()
        session.history = json.loads(json.dumps(session.history).replace('"call_0', '"call0'))
    assert len(session.names) == 1
