"""The plugin's own time and memory inside real Hermes, and the library's time, with the model call left out.

    python benchmarks/overhead.py DATA

Time is CPU time from entering the middleware to leaving it, with the archive on disk, over 100 consecutive requests
that follow the stated number of messages. The library then gets the same requests. A cell has the median, the 95th
percentile, and their ratio. At a compaction the plugin has Hermes read the files in use, through a shell; a second cell
leaves that time out. The transcript's files are not on this disk, and one that is takes longer.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from transcripts import requests_in, rows

CASES = ((16, 100, 65_536), (824, 1_000, 65_536), (16, 1_000, 32_768), (16, 10_000, 32_768))
TIMED = 100
CONFIG = "plugins: {enabled: [hermes-lean], entries: {hermes-lean: {settings: {window: %d}}}}"
IMPORT = """
import json, logging, pathlib, re, sqlite3, time, typing, dataclasses, asyncio, agent.context_engine
start = time.process_time()
import hermes_lean.plugin, hermes_lean.hermes.runtime.register
loaded = time.process_time()
import hermes_lean.hermes.runtime.middleware
print(json.dumps([(loaded - start) * 1000, (time.process_time() - loaded) * 1000]))
"""


def long_history(data: Path, length: int) -> list[dict]:
    """The larger coding transcript, repeated with fresh call ids as often as needed."""
    messages, history = rows(data / "sessions/pi_coding.jsonl")[0]["messages"], []
    while len(history) < length:
        history += json.loads(json.dumps(messages).replace('"toolu_', f'"lap{len(history)}_'))
    return history[:length]


def catalog(data: Path, size: int) -> list[dict]:
    from model_tools import get_tool_definitions

    tools = get_tool_definitions(["hermes-cli", "lean"], quiet_mode=True, skip_tool_search_assembly=True)
    listed = [row for name in ("github", "azure", "livemcp") for row in rows(data / f"catalogs/{name}.jsonl")]
    for number, row in enumerate(listed if size > len(tools) else []):
        function = {"name": f"mcp__{row['server']}__{row['name']}{number}", "description": row["description"]}
        tools.append({"type": "function", "function": function | {"parameters": row["inputSchema"]}})
    return tools


def measure(data: Path, tool_count: int, length: int, window: int) -> dict:
    import psutil
    from agent.prompt_builder import DEFAULT_AGENT_IDENTITY, MEMORY_GUIDANCE, STEER_CHANNEL_NOTE
    from hermes_cli.middleware import run_llm_execution_middleware
    from hermes_cli.plugins import discover_plugins, get_plugin_context_engine

    from hermes_lean import Lean
    from hermes_lean.hermes.runtime import internals

    tools, history = catalog(data, tool_count), long_history(data, length + 3 * TIMED)
    memory = psutil.Process().memory_info().rss
    discover_plugins()
    get_plugin_context_engine().update_model("m", 65_536, provider="benchmark")
    system = {"role": "system", "content": f"{DEFAULT_AGENT_IDENTITY}\n\n{MEMORY_GUIDANCE}\n\n{STEER_CHANNEL_NOTE}"}
    context = {"session_id": "s", "model": "m", "provider": "benchmark", "api_mode": "chat_completions"}

    def exchanges() -> Iterator[tuple[dict, dict]]:
        later = (pair for pair in requests_in(history) if len(pair[0]) >= length - TIMED)
        for messages, reply in islice(later, TIMED + 1):
            request = {"model": "m", "messages": [system, *messages], "tools": tools, "max_tokens": 65_536}
            yield request, {"choices": [{"message": json.loads(json.dumps(reply))}]}

    reading = []  # for each request, the milliseconds in Hermes' `read_file`
    run_tool = internals.run_tool

    def timed_tool(*arguments) -> object:
        start = time.process_time()
        result = run_tool(*arguments)
        reading[-1] += 1000 * (time.process_time() - start)
        return result

    internals.run_tool = timed_tool

    def through_plugin(request: dict, response: dict) -> None:
        reading.append(0.0)
        run_llm_execution_middleware(request, lambda _: response, **context)

    first, *times = [_timed(through_plugin, *exchange) for exchange in exchanges()]
    memory = psutil.Process().memory_info().rss - memory
    with Lean(archive=Path.home() / "library.db", settings={"window": window}) as lean:

        def through_library(request: dict, response: dict) -> None:
            lean.complete(lambda **_: response, request)

        _, *library_times = [_timed(through_library, *exchange) for exchange in exchanges()]
    return {
        "first": first,
        "plugin": _median_and_tail(times),
        "without_reads": _median_and_tail([took - read for took, read in zip(times, reading[1:], strict=True)]),
        "library": _median_and_tail(library_times),
        "megabytes": memory / 1e6,
    }


def _median_and_tail(times: list[float]) -> tuple[float, float]:
    return statistics.median(times), sorted(times)[len(times) * 95 // 100]


def _timed(function, *arguments) -> float:
    start = time.process_time()
    function(*arguments)
    return 1000 * (time.process_time() - start)


def in_scratch_home(arguments: list[str], window: int = 65_536) -> str:
    with tempfile.TemporaryDirectory() as home:
        Path(home, "config.yaml").write_text(CONFIG % window)
        environment = {"HERMES_HOME": home, "HOME": home, "PATH": os.environ["PATH"]}
        return subprocess.run(
            [sys.executable, *arguments], env=environment, capture_output=True, check=True, text=True
        ).stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--case", type=int, nargs=3, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.case:
        print(json.dumps(measure(args.data, *args.case)))
        return
    print("| Tools | Messages | Window | Plugin, ms | Without reads | Library, ms | First request | Memory added |")
    print("|--:|--:|--:|--:|--:|--:|--:|--:|")
    for case in CASES:
        tools, length, window = case
        found = json.loads(in_scratch_home([__file__, str(args.data), "--case", *map(str, case)], window))
        hosts = (found["plugin"], found["without_reads"], found["library"])
        cells = " | ".join(f"{median:.1f}, {tail:.0f} ({tail / median:.1f})" for median, tail in hosts)
        print(
            f"| {tools} | {length:,} | {window // 1024}K | {cells} "
            f"| {found['first']:.0f} ms | {found['megabytes']:.0f} MB |",
            flush=True,
        )
    runs = [json.loads(in_scratch_home(["-c", IMPORT])) for _ in range(7)]
    at_load, later = (statistics.median(times) for times in zip(*runs, strict=True))
    print(f"\nImport: {at_load:.0f} ms when Hermes loads the plugin, and {later:.0f} ms more for the first agent")


if __name__ == "__main__":
    main()
