"""A model that is pushed to call cannot erase text that it has not seen."""

from hermes.runtime.test_approvals import needs_approval_gate
from rig import IS_FORK, Call, Parallel, Python, Say


def write(path, content):
    return Call("write_file", {"path": path, "content": content})


@needs_approval_gate
def test_a_file_is_overwritten_only_once_the_model_has_seen_it(model, make_home):
    home = make_home(model, settings={"assist": "on"})
    (home.work / "list.txt").write_text("lentils\n")
    (home.work / "empty.txt").touch()
    blind = write("list.txt", "tea\n")
    read = Call("read_file", {"path": str(home.work / "list.txt")})
    beside_read = write("./list.txt", "rice\n")
    echoed = Call("terminal", {"command": "echo 'milk > 2' >list.txt"})
    appended = Call("terminal", {"command": "echo 'a > list.txt' >> list.txt"})
    harmless = Parallel(write("new.txt", "one\n"), write("empty.txt", "two\n"))
    informed = Parallel(write("list.txt", "lentils\ntea\n"), write("new.txt", "three\n"))
    model.play(
        Say("I cannot access your files."),
        blind,
        echoed,
        appended,
        Parallel(read, beside_read),
        harmless,
        informed,
        Say(),
    )
    approve = Python("from tools import terminal_tool; terminal_tool.set_approval_callback(lambda *_, **__: 'session')")
    home.chat([approve, "Add tea to list.txt."])

    assert all("Nothing was written" in model.result(call) for call in (blind, echoed, beside_read))
    assert "lentils" in model.result(read) and "a > list.txt" in model.result(read)
    texts = {file.name: file.read_text() for file in home.work.glob("*.txt")}
    was_empty = "" if IS_FORK else "two\n"  # that has a guard of its own, which protects an empty file too
    assert texts == {"list.txt": "lentils\ntea\n", "empty.txt": was_empty, "new.txt": "three\n"}
