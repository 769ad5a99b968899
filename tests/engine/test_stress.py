"""Sizes far beyond the usual, each in a process whose memory is capped."""

import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the memory cap is Linux's")

PREAMBLE = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (700 << 20, 700 << 20))
from pathlib import Path
from engine.simulated import *
from hermes_lean.wire.view import Call as Made
agent = Agent(window=16_384, archive=Archive(Path(sys.argv[1])))
"""
CASES = {
    "5,000 messages": """
        for number in range(1_250):
            rule = " Never touch vendor/." * (number == 3)
            call = Made(f"c{number}", "read_file", json.dumps({"path": f"part{number}.py"}))
            agent.history += [("user", f"Read part{number}.py.{rule}"), ("assistant", "", (call,), "")]
            agent.history += [("result", call.id, prose(300, f"part{number}")), ("assistant", "Done.", (), "")]
        assert "part17 line" in agent.ask("recall", query="part17")
        assert "Never touch vendor/." in work(agent, 15).text and agent.archive.size(1)[0] == len(agent.history)
    """,
    "5,000 tools": """
        for n in range(5_000):
            agent.tools.append(tool(f"mcp__s{n % 50}__fetch_thing{n}", f"Fetch thing{n} from the store. " * 9, "id"))
        assert agent.turn("hello").tokens < 1_500
        assert "mcp__s21__fetch_thing4321" in agent.ask("request_toolset", query="thing4321")
        agent.conversation.control("off")
        agent.turn("hello")
    """,
    "a 50 MB result": """
        half = "row of the export with nothing special in it\\n" * 560_000
        whole, call = f"{half}ERROR: the needle is in bay 77\\n{half}", Call("terminal", {"command": "export"})
        assert len(whole) > 50_000_000 and "bay 77" in agent.turn("run it", (call, whole)).result(call)
        agent.restart()
        assert "bay 77" in agent.ask("recall", query="needle") and agent.conversation.read_archived("m3") == whole
    """,
}
FITS = (
    "assert all(request.tokens + request.output_cap <= 16_384 and not request.problems for request in agent.requests)"
)


@pytest.mark.parametrize("case", CASES)
def test_it_fits_and_loses_nothing(case, tmp_path):
    program = f"{PREAMBLE}{textwrap.dedent(CASES[case])}{FITS}"
    command = [sys.executable, "-c", program, str(tmp_path / "archive.db")]
    done = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr[-2_000:]
