"""A tool that we did not write is offered whole, and is cut only where the window cannot hold it."""

import pytest
from engine.simulated import Agent, prose, tool

UNIT = "Sums count in öre."


def offered(agent, name):
    return agent.requests[-1].tools[name]


@pytest.mark.parametrize(("window", "is_whole"), [(32_768, True), (8_192, False)])
def test_a_large_tool_is_whole_or_says_how_to_read_the_rest(window, is_whole):
    agent = Agent(window=window, settings={"loading": "native"})
    agent.tools.append(tool("mcp__bank__pay", f"Pay a bill.\n{prose(3_000)}\n{UNIT}", "sum"))
    agent.ask("request_toolset", tool_name="mcp__bank__pay")
    description = offered(agent, "mcp__bank__pay")["description"]
    assert (UNIT in description) == is_whole
    assert ('request_toolset(tool_name="mcp__bank__pay") gives all of it' in description) != is_whole
    assert is_whole or UNIT in agent.ask("request_toolset", tool_name="mcp__bank__pay")


def test_of_tools_that_cannot_all_fit_only_the_largest_are_cut():
    agent = Agent(window=8_192)
    sizes = {"final_result": 2_000, "transfer_to_sales": 1_900, "transfer_to_support": 900}
    agent.tools += [tool(name, f"{prose(size, name)}\n{UNIT}", "text") for name, size in sizes.items()]
    agent.turn("Hello.")
    whole = [UNIT in offered(agent, name)["description"] for name in sizes]
    assert not whole[0] and whole[-1] and agent.requests[-1].tokens < agent.window
