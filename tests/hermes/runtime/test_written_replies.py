"""Calls that a model wrote as text, in real Hermes."""

from rig import Say

WRITTEN = (
    "<function=write_file>\n<parameter=path>\na.txt\n</parameter>\n<parameter=content>\ntea\n</parameter>\n</function>"
)


def test_a_call_that_cannot_run_is_asked_about_and_is_not_kept(model, make_home):
    home = make_home(model, settings={"assist": "on"})
    damaged = WRITTEN.replace("tea\n</parameter>", "coffee")
    model.play(Say("", thinking=WRITTEN), Say("Hi."), Say(damaged), Say(WRITTEN), Say())
    home.chat(["hello", "go on"])

    last = model.requests[-1]
    assert "inside reasoning" in last.text and "not well formed" in last.text and "coffee" not in last.prompt
    assert (home.work / "a.txt").read_text() == "tea" and not last.unoffered_calls
