import json
import socket
from contextlib import closing, suppress

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from hermes_lean.scripts import server as server_module
from hermes_lean.scripts.child.transport import Client
from hermes_lean.scripts.rpc import CallRefused, LoadResult, ToolCall, decode, parsed
from hermes_lean.scripts.server import Server

TEXT = st.text(st.characters(), max_size=8)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=6,
)
NEAR_MISSES = st.dictionaries(st.sampled_from(["tool", "arguments", "load"]), VALUES)
LINES = st.binary() | (NEAR_MISSES | VALUES).map(lambda value: json.dumps(value).encode())
PING = {"tool": "echo", "arguments": {"n": 1}}


@pytest.fixture(scope="module", params=["unix", "tcp"])
def server(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("rpc")
    if request.param == "tcp":  # too deep for a socket's path
        folder /= "x" * 120
    with closing(Server(folder, lambda call: getattr(call, "arguments", None))) as server:
        assert request.param == "unix" or server.address[0] == "127.0.0.1"
        yield server


def connect(server):
    connection = socket.socket(socket.AF_UNIX if isinstance(server.address, str) else socket.AF_INET)
    connection.settimeout(10)
    connection.connect(server.address)
    return connection


@given(LINES)
@example(b"[" * 100_000)
@example(b'{"load": ' + b"9" * 5_000 + b"}")
def test_any_line_is_a_request_or_a_refusal(line):
    with suppress(CallRefused):
        request = decode(line)
        message = json.loads(line)
        assert request in (ToolCall(message.get("tool"), message.get("arguments")), LoadResult(message.get("load")))
        assert isinstance(getattr(request, "name", None) or getattr(request, "id", ""), str)


@given(line=LINES)
def test_a_connection_survives_any_line(server, line):
    with connect(server) as connection, connection.makefile("rb") as stream:
        connection.sendall(
            b"\n".join([server.token.encode(), line.replace(b"\n", b""), json.dumps(PING).encode(), b""])
        )
        assert json.loads(stream.readline()).keys() in ({"error"}, {"result"})
        assert json.loads(stream.readline()) == {"result": {"n": 1}}


@given(value=VALUES)
@example(value="\ud800\n\u2028")
def test_any_value_makes_the_round_trip(server, value):
    sent = {"tool": "echo", "arguments": {"value": value}}
    assert Client(server.address, server.token, RuntimeError).send(sent) == json.loads(json.dumps({"value": value}))


def test_a_wrong_token_gets_no_answer(server):
    with pytest.raises((RuntimeError, ConnectionError)):
        Client(server.address, "0" * len(server.token), RuntimeError).send(PING)


def test_an_oversized_request_is_refused_and_the_next_is_served(server, monkeypatch):
    monkeypatch.setattr(server_module, "MAX_REQUEST_BYTES", 100)
    client = Client(server.address, server.token, RuntimeError)
    with pytest.raises(RuntimeError, match="100 bytes at most"):
        client.send({"tool": "echo", "arguments": {"text": "x" * 1_000}})
    assert client.send(PING) == {"n": 1}


@pytest.mark.parametrize(("text", "value"), [(' {"a": 1}', {"a": 1}), ("[1]", [1]), ("7", "7"), ("[INFO]", "[INFO]")])
def test_only_objects_and_arrays_are_parsed(text, value):
    assert parsed(text) == value
