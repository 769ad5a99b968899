import base64
import json

import pytest
from engine.simulated import Agent, prose

from hermes_lean.core.tokens import estimate


def test_images_cost_the_same_whatever_their_bytes():
    def cost(size):
        agent = Agent()
        url = f"data:image/png;base64,{base64.b64encode(bytes(size)).decode()}"
        agent.turn([{"type": "text", "text": "look"}, {"type": "image_url", "image_url": {"url": url}}])
        return agent.records[0].sent

    assert cost(1_000) == cost(900_000) < 3_000


@pytest.mark.parametrize(
    ("text", "counted"),
    [  # as the o200k vocabulary counts them
        ("今天的会议主要讨论了新产品的发布计划，以及如何在有限的预算内提高用户的满意度。" * 100, 2400),
        (
            "The committee met on Tuesday to review the budget, and agreed that the repairs could wait until spring. "
            * 20,
            401,
        ),
        (
            "def total(rows):\n    return sum(row.price * row.count for row in rows if row.price is not None)\n\n" * 20,
            460,
        ),
        (
            json.dumps([{"id": 1_000 + n, "name": "Widget", "price": 9.5, "tags": ["new", "sale"]} for n in range(40)]),
            1241,
        ),
    ],
    ids=["chinese", "english", "code", "json"],
)
def test_the_estimate_is_near_a_real_tokenizer(text, counted):
    assert estimate(text) == pytest.approx(counted, rel=0.15)


def test_a_huge_text_is_estimated_from_samples():
    assert estimate(prose(2_400) * 500) == pytest.approx(estimate(prose(2_400)) * 500, rel=0.03)
