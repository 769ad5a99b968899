from contextlib import ExitStack, closing

import pytest
from proxy.harness import AGENTS, Handmade, Running


@pytest.fixture
def start(tmp_path):
    """Starts a proxy. All that one test starts share an archive, and none may hide a fault by failing open."""
    started = []

    def start(upstream, *, faulty=False, **options):
        started.append((Running(upstream.url, tmp_path / "archive.db", **options), faulty))
        return started[-1][0]

    yield start
    for running, _ in started:
        running.close()
    assert all(bool(running.proxy.errors.count) == faulty for running, faulty in started)


@pytest.fixture
def handmade():
    with ExitStack() as stack:
        yield lambda handle: stack.enter_context(closing(Handmade(handle)))


@pytest.fixture(params=[f"{api}-{way}" for api in AGENTS for way in ("whole", "streamed")])
def make_agent(request):
    api, way = request.param.split("-")
    return lambda proxy, **options: AGENTS[api](proxy, stream=way == "streamed", **options)
