import pytest

from hermes_lean.core.request_stats import RequestStats
from hermes_lean.reports.savings import add_up


@pytest.mark.parametrize(
    ("models", "cost"),
    [(["deepseek-flash"] * 2, 236), (["gpt-4o", "gpt-4o-mini"], 1_100), (["deepseek-flash", "gpt-4o"], 430)],
)
def test_requests_cost_their_providers_prices_and_a_mix_costs_the_usual_ones(models, cost):
    records = [RequestStats(model, 1_000, 100, 1_000, 100) for model in models]
    assert add_up(records).lean.cost() == pytest.approx(cost)
