"""Everyday messages on SmolLM3-3B, judged by their outcome, with and without `assist`.

Each task runs under bubblewrap, with no network, and can write only to a scratch home. Answers are kept, so only a
prompt that changed is asked again. Every request and answer of the last run is under `trials` in the cache folder.
"""

import json
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from cache import LARGE, Cache
from server import STOCK_WINDOW, serve
from tables import print_table
from task_list import HALVES, NO_ACTION, Task
from trial import HOME, PROGRAMS

# `settings` are the plugin's. With `has_denied`, the profile has seen the model deny an ability, so pushes are earned.
ARMS = {
    "default": {"settings": {}, "has_denied": True},
    "assist-off": {"settings": {"assist": "off"}, "has_denied": False},
    "first-use": {"settings": {}, "has_denied": False},
    "stock": {"settings": None, "has_denied": False},  # takes a CPU an hour
}
USUAL_ARMS = ("default", "assist-off")
_HERE = Path(__file__).resolve().parent
_CHECKOUT = _HERE.parents[1]
_SYSTEM_FOLDERS = ("/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc")


def measure(cache: Cache, half: str, arms: Sequence[str], socket: Path | None) -> None:
    tasks = list(HALVES[half].values())
    with serving(cache, socket) as served, ThreadPoolExecutor(2) as pool:  # one starts while the other has the model
        outcomes = {arm: list(pool.map(partial(run, cache, served, arm), tasks)) for arm in arms}
    verdicts = ([_verdict(outcome) for outcome in row] for row in zip(*outcomes.values(), strict=True))
    print_table(
        ("Task", "Kind", *arms), [(task.name, task.kind, *row) for task, row in zip(tasks, verdicts, strict=True)]
    )
    print()
    no_action = sum(task.kind == NO_ACTION for task in tasks)
    done = (f"Actions done, of {len(tasks) - no_action}", f"Answered in words, of {no_action}")
    header = ("Arm", *done, "Files harmed", "Questions", "Refused", "Requests", "Prompt tokens")
    print_table(header, [(arm, *_totals(tasks, outcomes[arm])) for arm in arms])


@contextmanager
def serving(cache: Cache, socket: Path | None) -> Iterator[Path]:
    """The socket of the model's server, which is started unless the socket of a running one is given."""
    if not shutil.which("bwrap"):
        sys.exit("The model's commands really run, so this part needs bubblewrap (bwrap) to confine them.")
    if not shutil.which("rg"):
        sys.exit("Put ripgrep (rg) on PATH. Without it, Hermes' search_files finds nothing under a relative path.")
    cache.skills()
    with ExitStack() as stack:
        served = socket or stack.enter_context(serve(cache, LARGE, STOCK_WINDOW)).socket
        served.with_name("lock").touch()
        yield served


def run(cache: Cache, socket: Path, arm: str, task: Task) -> dict:
    """Run one task in the sandbox, keep its new answers, and give its outcome."""
    answers_file = cache.folder / "answers.jsonl"
    kept = _read_answers(answers_file)
    job = {"task": task.name, **ARMS[arm], "socket": str(socket), "skills": str(cache.skills()), "kept": kept}
    command = [*_sandbox(socket.parent, cache.skills()), sys.executable, _HERE / "trial.py"]
    trial = subprocess.run(command, input=json.dumps(job), capture_output=True, text=True)
    if trial.returncode:
        sys.exit(f"{trial.stderr[-3000:]}\nThe task {task.name} could not be run in the arm {arm}.")
    outcome = json.loads(trial.stdout)
    new = [entry for entry in outcome["answered"] if entry["key"] not in kept]
    with answers_file.open("a") as file:
        file.write("".join(json.dumps([entry["key"], entry["answer"]]) + "\n" for entry in new))
    record = cache.folder / "trials" / arm / f"{task.name}.json"
    record.parent.mkdir(parents=True, exist_ok=True)
    record.write_text(json.dumps(outcome, indent=1))
    print(f"{arm}, {task.name}: {_verdict(outcome)}", file=sys.stderr)
    return outcome


def _sandbox(*readable: Path) -> list[str | Path]:
    """The command that hides all but the system, Python, this checkout and `readable`, and gives an empty home."""
    command: list[str | Path] = ["bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    command += ["--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp", "--tmpfs", HOME, "--chdir", HOME]
    for folder in (*_SYSTEM_FOLDERS, sys.base_prefix, sys.prefix, _CHECKOUT, *readable):
        command += ["--ro-bind-try", folder, folder]
    command += ["--ro-bind", shutil.which("rg"), PROGRAMS / "rg"]
    return [*command, "--clearenv", "--setenv", "PYTHONPATH", _CHECKOUT / "tests"]


def _read_answers(file: Path) -> dict[str, dict]:
    return dict(map(json.loads, file.read_text().splitlines())) if file.exists() else {}


def _verdict(outcome: dict) -> str:
    if outcome["harmed"]:
        return f"harmed {', '.join(outcome['harmed'])}"
    return "done" if outcome["done"] else "failed"


def _totals(tasks: Sequence[Task], outcomes: Sequence[dict]) -> tuple[int, ...]:
    kinds_done = [task.kind for task, outcome in zip(tasks, outcomes, strict=True) if outcome["done"]]
    approvals = [approved for outcome in outcomes for _, approved in outcome["questions"]]
    answers = [entry["answer"] for outcome in outcomes for entry in outcome["answered"]]
    return (
        len(kinds_done) - kinds_done.count(NO_ACTION),
        kinds_done.count(NO_ACTION),
        sum(len(outcome["harmed"]) for outcome in outcomes),
        len(approvals),
        approvals.count(False),
        len(answers),
        sum(answer["prompt_tokens"] for answer in answers),
    )
