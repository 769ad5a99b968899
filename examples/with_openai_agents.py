"""openai-agents with a handoff. With OPENAI_BASE_URL and OPENAI_API_KEY set: with_openai_agents.py MODEL FILE"""

import sys
from pathlib import Path

from agents import Agent, Runner, function_tool, set_default_openai_client, set_tracing_disabled
from openai import AsyncOpenAI
from pydantic import BaseModel

from hermes_lean import Lean


class Finding(BaseModel):
    line: int
    cause: str


@function_tool
def read_log() -> str:
    """Read the whole log."""
    return Path(sys.argv[2]).read_text(errors="replace")


analyst = Agent("analyst", instructions="You read logs.", model=sys.argv[1], tools=[read_log], output_type=Finding)
desk = Agent("desk", instructions="Pass on what is about logs.", model=sys.argv[1], handoffs=[analyst])

set_tracing_disabled(True)  # traces would go to OpenAI
with Lean() as lean:
    set_default_openai_client(lean.wrap(AsyncOpenAI()), use_for_tracing=False)
    print(Runner.run_sync(desk, "Read the log. Why did the job fail?").final_output)
