"""A conversation that its host lets go of is freed at once, with its search index."""

import gc
import weakref

from engine.simulated import Agent, work


def test_it_waits_for_no_garbage_collection():
    agent = Agent()
    work(agent, 12)
    agent.ask("recall", query="file")
    conversation = weakref.ref(agent.conversation)
    gc.disable()
    try:
        agent.restart()
        assert conversation() is None
    finally:
        gc.enable()
