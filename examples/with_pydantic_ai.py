"""pydantic-ai with a typed result. With OPENAI_BASE_URL and OPENAI_API_KEY set: with_pydantic_ai.py MODEL FILE"""

import sys
from pathlib import Path

from openai import AsyncOpenAI
from pydantic import BaseModel
from pydantic_ai import Agent
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

from hermes_lean import Lean


class Finding(BaseModel):
    line: int
    cause: str


def read_log() -> str:
    """Read the whole log."""
    return Path(sys.argv[2]).read_text(errors="replace")


with Lean() as lean:
    provider = OpenAIProvider(openai_client=lean.wrap(AsyncOpenAI()))
    agent = Agent(OpenAIChatModel(sys.argv[1], provider=provider), tools=[read_log], output_type=Finding)
    print(agent.run_sync("Read the log. Why did the job fail?").output)
