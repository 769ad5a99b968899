import pytest
from engine.simulated import Agent


@pytest.mark.parametrize(
    ("which", "left"),
    [
        ("3", ["Use port 3000.", "Python 3 only."]),
        ("1", ["Python 3 only."]),
        ("python", ["Use port 3000."]),
        ("all", []),
    ],
)
def test_a_number_names_a_pin_by_its_place_and_never_by_its_text(which, left):
    agent = Agent()
    agent.conversation.control("pin", "Use port 3000.")
    agent.conversation.control("pin", "Python 3 only.")

    agent.conversation.control("unpin", which)

    sent = agent.turn("hello").text
    assert [pin for pin in ("Use port 3000.", "Python 3 only.") if pin in sent] == left
