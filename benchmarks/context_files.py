"""How often a message's words alone bring the section of a context file that it needs, where every section waits.

    python benchmarks/context_files.py

The file and the messages are in `data/`. They are model-written and model-labelled, after the code was final. Sections
that a later call or `recall` would bring are not counted.
"""

from statistics import mean

from later_tools import OWN_DATA, own_lines

from hermes_lean.core.prompt.context_files import ContextFile
from hermes_lean.core.prompt.outline import Outline

WINDOW = 800  # so small that each of these short sections waits, and waits whole


def main() -> None:
    outline = Outline([ContextFile("AGENTS.md", (OWN_DATA / "context_file.txt").read_text("utf-8"))], WINDOW)
    cases = [line.split(" => ") for line in own_lines("context_messages.txt")]
    brought = [[section.title for section in outline.called_for(message, 1)] for message, _ in cases]
    served = mean(title in titles for (_, title), titles in zip(cases, brought, strict=True))
    print(f"{len(cases)} messages, {len(outline.waiting)} waiting sections")
    print(f"{served:.0%} get their section, among {mean(map(len, brought)):.1f} brought")


if __name__ == "__main__":
    main()
