"""What the proxy adds to the first token, and how it bears many conversations at once. All on loopback.

    python benchmarks/proxy.py [--request FILE] [--waves N] [--cpu]

FILE is a saved chat-completions request whose system prompt and tools are used in place of generated ones.
It needs Linux, for the memory and the CPU time of the proxy's process. On a busy machine only CPU time tells much.
"""

import argparse
import http.client
import json
import multiprocessing
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median, quantiles

WORDS = [
    a + b + c for a in ("ka", "lo", "mi", "su", "re", "ta") for b in ("n", "r", "sk", "l") for c in ("a", "en", "o")
]
CONVERSATIONS = 12  # timed one after the other
AT_ONCE = 50  # conversations in one wave


class Upstream(BaseHTTPRequestHandler):
    """Its first token goes out before it has looked at the request, so a smaller request earns the proxy nothing."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        self.send_error(404)

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["content-length"]))
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.send_header("transfer-encoding", "chunked")
        self.end_headers()
        self.event({"content": "Well: "})
        time.sleep(0.02)
        last = json.loads(body)["messages"][-1]
        name = "tool_1" if last["role"] == "user" else ""
        if last["content"].startswith("Which locker"):
            name = "recall"
        if name:
            function = {"name": name, "arguments": json.dumps({"query": "locker"})}
            self.event({"tool_calls": [{"index": 0, "id": f"call_{os.urandom(12).hex()}", "function": function}]})
        for locker in [] if name else re.findall(r"L\d+X", body.decode()):
            self.event({"content": f"{locker} "})
        self.event({}, "tool_calls" if name else "stop")
        self.wfile.write(b"0\r\n\r\n")

    def event(self, delta: dict, finish: str | None = None) -> None:
        data = (
            f"data: {json.dumps({'id': 'c', 'choices': [{'index': 0, 'delta': delta, 'finish_reason': finish}]})}\n\n"
        )
        self.wfile.write(f"{len(data):x}\r\n{data}\r\n".encode())

    def log_message(self, *_: object) -> None:
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 4 * AT_ONCE


@contextmanager
def proxy(upstream: int, window: int):
    with tempfile.TemporaryDirectory() as folder:
        flags = f"--upstream http://127.0.0.1:{upstream} --port 0 --window {window} --set assist=off --archive".split()
        command = [sys.executable, "-m", "hermes_lean", "proxy", *flags, f"{folder}/archive.db"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            port = int(re.search(r":(\d+)/v1", process.stderr.readline())[1])
            with ThreadPoolExecutor(1) as reader:  # or its log would fill the pipe
                log = reader.submit(process.stderr.read)
                try:
                    yield port, process.pid
                finally:
                    process.terminate()
            if "Traceback" in log.result():
                sys.exit(log.result())


def connect(port: int) -> closing:
    return closing(http.client.HTTPConnection("127.0.0.1", port, timeout=120))


def cpu_clock(pid: int) -> Callable[[], float]:
    """The CPU time of another process. Its clock has the number that `clock_getcpuclockid` gives on Linux."""
    return lambda: time.clock_gettime(~pid << 3 | 2)


def ask(
    connection: http.client.HTTPConnection, request: dict, clock: Callable[[], float] = time.perf_counter
) -> tuple[float, dict]:
    """Milliseconds to the first token, and the reply."""
    body = json.dumps(request).encode()
    first = 0.0
    reply = {"role": "assistant", "content": ""}
    start = clock()
    connection.request("POST", "/v1/chat/completions", body, {"content-type": "application/json"})
    response = connection.getresponse()
    if response.status != 200:
        raise RuntimeError(response.read())
    for line in response:
        if line.startswith(b"data: {"):
            delta = json.loads(line[6:])["choices"][0]["delta"]
            first = first or (clock() - start if delta.get("content") else 0.0)
            reply["content"] += delta.get("content", "")
            reply |= {"tool_calls": delta["tool_calls"]} if "tool_calls" in delta else {}
    return first * 1_000, reply


def prose(words: int, chance: random.Random) -> str:
    return " ".join(chance.choices(WORDS, k=words))


def fixed_part(file: Path | None) -> dict:
    chance = random.Random(0)
    properties = {name: {"type": "string", "description": prose(12, chance)} for name in ("query", "place", "mode")}
    schema = {"type": "object", "properties": properties}
    functions = [{"name": f"tool_{n}", "description": prose(90, chance), "parameters": schema} for n in range(40)]
    tools = [{"type": "function", "function": function} for function in functions]
    system = {"role": "system", "content": prose(1_000, chance)}
    if file:
        saved = json.loads(file.read_text())
        system = saved["messages"][0]
        tools = [*saved["tools"], tools[1]]
    return {"model": "m", "stream": True, "messages": [system], "tools": tools}


def next_message(messages: list[dict], chance: random.Random) -> dict:
    if calls := messages[-1].get("tool_calls"):
        return {"role": "tool", "tool_call_id": calls[0]["id"], "content": prose(400, chance)}
    return {"role": "user", "content": prose(20, chance)}


def first_token(fixed: dict, upstream: int, window: int, *, in_cpu_time: bool) -> None:
    """Conversations grow through the proxy. From 90 to 110 messages, each request also goes straight upstream.

    The yardstick is the same request with `n: 2`, which the proxy parses and then passes on untouched.
    """
    added = {"user": [], "tool": []}
    direct = []
    unseen = []
    passing = []
    with proxy(upstream, window) as (port, pid), connect(port) as through, connect(upstream) as straight:
        clock = cpu_clock(pid) if in_cpu_time else time.perf_counter
        for seed in range(CONVERSATIONS):
            messages = list(fixed["messages"])
            chance = random.Random(seed)
            while len(messages) <= 110:
                messages.append(next_message(messages, chance))
                request = fixed | {"messages": messages}
                took, reply = ask(through, request, clock)
                if len(messages) > 90:
                    direct.append(ask(straight, request, clock)[0])
                    added[messages[-1]["role"]].append(took - direct[-1])
                    passing.append(ask(through, request | {"n": 2}, clock)[0] - direct[-1])
                messages.append(reply)
            strange = json.loads(json.dumps(messages[:100]).replace('"call_', '"other_'))
            unseen.append(ask(through, fixed | {"messages": strange}, clock)[0] - median(direct))
    both = added["user"] + added["tool"]
    print(f"window {window:,}, body {len(json.dumps(request)) // 1_000} KB, direct {median(direct):.1f} ms; added:")
    low, *_, high = quantiles(both, n=10)
    print(f"  median {median(both):.1f} ms; 80% of {len(both)} requests between {low:.1f} and {high:.1f} ms")
    print(f"  {median(both) / median(passing):.1f} times the {median(passing):.1f} ms that passing it untouched adds")
    print(f"  after a user message {median(added['user']):.1f} ms, after a tool result {median(added['tool']):.1f} ms")
    print(f"  100 messages that the proxy has never seen: {median(unseen):.0f} ms, once")


def converse(fixed: dict, port: int, number: int) -> set[str]:
    """Opens as all the others do. Gives the lockers that the upstream saw, after a hidden round of recall."""
    messages = list(fixed["messages"])
    chance = random.Random(number)
    seen = set()
    with connect(port) as connection:
        for text in ("hello", f"My locker is L{number}X.", "Which locker is mine?"):
            messages.append({"role": "user", "content": text})
            while (reply := ask(connection, fixed | {"messages": messages})[1]).get("tool_calls"):
                messages += [reply, next_message([reply], chance)]
            messages.append(reply)
            seen |= set(re.findall(r"L\d+X", reply["content"]))
    return seen


def concurrency(fixed: dict, upstream: int, waves: int) -> None:
    errors = crossed = 0
    memory = []
    start = time.perf_counter()
    with proxy(upstream, 32_768) as (port, pid), ThreadPoolExecutor(AT_ONCE) as pool:
        for wave in range(waves):
            numbers = range(wave * AT_ONCE, (wave + 1) * AT_ONCE)
            for number, job in [(number, pool.submit(converse, fixed, port, number)) for number in numbers]:
                errors += bool(job.exception())
                crossed += not job.exception() and job.result() != {f"L{number}X"}
            memory.append(int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) // 1_024)
    rate = waves * AT_ONCE * 5 / (time.perf_counter() - start)
    print(
        f"{waves} waves of {AT_ONCE} streaming conversations: {errors} errors, {crossed} crossed, {rate:.0f} requests/s"
    )
    print(f"  resident MB after each wave: {' '.join(map(str, memory))}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--request", type=Path)
    parser.add_argument("--waves", type=int, default=20)
    parser.add_argument("--cpu", action="store_true", help="take the proxy's CPU time in place of the time that passes")
    args = parser.parse_args()
    fixed = fixed_part(args.request)
    server = Server(("127.0.0.1", 0), Upstream)
    multiprocessing.get_context("fork").Process(target=server.serve_forever, daemon=True).start()
    for window in (131_072, 16_384):
        first_token(fixed, server.server_port, window, in_cpu_time=args.cpu)
    if args.waves:
        concurrency(fixed, server.server_port, args.waves)


if __name__ == "__main__":
    main()
