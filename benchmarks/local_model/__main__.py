"""Real Hermes with the plugin, on llama.cpp: SmolLM3-3B does tasks, and SmolLM2-135M gives counts and times.

    python benchmarks/local_model [PART...]

The first run fetches llama.cpp, the models and Hermes' bundled skills. Tables go to standard output.
"""

import argparse
import importlib
import signal
import sys
from pathlib import Path

from cache import DEFAULT_FOLDER, Cache

sys.path.append(str(Path(__file__).resolve().parents[2] / "tests"))

PARTS = ("speed", "reuse", "pause", "fit", "overflow", "tasks")


def main() -> None:
    modules = {name: importlib.import_module(name) for name in PARTS}
    summaries = "\n".join(f"  {name:10}{module.__doc__.splitlines()[0]}" for name, module in modules.items())
    parser = argparse.ArgumentParser(
        "local_model",
        description=__doc__,
        epilog=f"parts:\n{summaries}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help="default: all")
    parser.add_argument("--cache", type=Path, default=DEFAULT_FOLDER, metavar="DIR", help="default: %(default)s")
    parser.add_argument("--llama-server", type=Path, metavar="FILE", help="default: from PATH, else built from source")
    parser.add_argument("--skills", type=Path, metavar="DIR", help="default: from Hermes' source distribution")
    tasks = modules["tasks"]
    group = parser.add_argument_group("for the tasks")
    group.add_argument("--half", choices=tasks.HALVES, default="held-out", help="default: %(default)s")
    group.add_argument("--arm", choices=tasks.ARMS, action="append", help="may be repeated; default: the first two")
    group.add_argument("--socket", type=Path, metavar="FILE", help="of a llama-server that is running already")
    options = parser.parse_args()
    if unknown := [name for name in options.parts if name not in PARTS]:
        parser.error(f"no part is called {unknown[0]}; there are: {', '.join(PARTS)}")
    cache = Cache(options.cache.resolve(), options.llama_server, options.skills)
    cache.folder.mkdir(parents=True, exist_ok=True)
    sys.stdout.reconfigure(line_buffering=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the server is stopped too
    for name in options.parts or PARTS:
        print(f"\n### {name}\n")
        if name == "tasks":
            tasks.measure(cache, options.half, options.arm or tasks.USUAL_ARMS, options.socket)
        else:
            modules[name].measure(cache)


if __name__ == "__main__":
    main()
