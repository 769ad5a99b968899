"""Runs script.py from this file's folder as `__main__`, and leaves its traceback beside it in `failure`."""

import os
import sys
import threading

FOLDER = sys.path[0]
SCRIPT = f"{FOLDER}{os.sep}script.py"


def end_with_the_runner(lifeline: int) -> None:
    """Wait until the runner's end of the pipe closes, then remove the folder and kill the script.

    If the runner is killed, nobody else is left to clean up.
    """
    os.read(lifeline, 1)
    import shutil
    import signal

    shutil.rmtree(FOLDER, ignore_errors=True)
    if hasattr(os, "killpg"):
        os.killpg(0, signal.SIGKILL)
    os._exit(1)


def main() -> None:
    threading.Thread(target=end_with_the_runner, args=(os.dup(0),), daemon=True).start()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    sys.path.append(os.getcwd())  # noqa: PTH109  # last, so that a project's json.py cannot break the transport
    sys.argv = [SCRIPT]
    script = type(sys)("__main__")
    sys.modules["__main__"] = script
    script.__file__ = SCRIPT
    try:
        with open(SCRIPT, encoding="utf-8") as file:  # noqa: PTH123  # pathlib would add 5 ms to each start
            code = compile(file.read(), SCRIPT, "exec", dont_inherit=True)
        exec(code, vars(script))
    except Exception as error:  # noqa: BLE001
        import traceback

        frames = error.__traceback__ and error.__traceback__.tb_next
        with open(f"{FOLDER}{os.sep}failure", "w", encoding="utf-8", errors="replace") as file:  # noqa: PTH123
            traceback.print_exception(type(error), error, frames, file=file)
        sys.exit(1)


if __name__ == "__main__":
    main()
