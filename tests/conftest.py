import logging
import signal

import pytest
from hypothesis import settings
from rig import Home, Model

from hermes_lean.archive import database

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# A background job ignores Ctrl-C, and so would the commands to which tests send it.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def _away_from_the_real_home(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("HERMES_HOME", str(tmp_path_factory.getbasetemp() / "unused-hermes-home"))


@pytest.fixture(autouse=True)
def _no_waiting_for_the_disk(monkeypatch):
    """Only a power cut would show the difference, and the waits add up to minutes."""
    monkeypatch.setattr(database, "_PRAGMAS", (*database._PRAGMAS, "synchronous = OFF"))


@pytest.fixture(autouse=True)
def _log_as_it_was():
    """A command sets up the log for its process, which here is that of the next test too."""
    log = logging.getLogger("hermes_lean")
    handlers = list(log.handlers)
    yield
    log.setLevel(logging.NOTSET)
    log.handlers = handlers


@pytest.fixture
def make_model():
    """`Model`, closed after the test. No request that it got may have broken the official SDKs' types."""
    models = []

    def make_model(*args, **options):
        models.append(Model(*args, **options))
        return models[-1]

    yield make_model
    for model in models:
        model.close()
    assert [problem for model in models for problem in model.type_problems] == []


@pytest.fixture
def model(make_model):
    return make_model()


@pytest.fixture
def make_home(tmp_path_factory):
    """`Home`, in a folder that pytest keeps for a look afterwards."""

    def make_home(model, **options):
        home = Home(model, root=tmp_path_factory.mktemp("home"), **options)
        # At each start Hermes would run python and pip, for a line of its prompt that differs from machine to machine.
        home.configure({"agent": {"environment_probe": False}})
        return home

    return make_home
