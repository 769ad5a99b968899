"""How often the skills that a task needs are among the three that are named with it.

    python benchmarks/skills.py FOLDER [--half tuning|held_out|all]

The tasks and skills are SkillsBench's. It gives descriptions only, so tags and headings play no part here.
"""

import argparse
from pathlib import Path
from statistics import mean

from tool_search import HALVES, rows

from hermes_lean.core.prompt.skills import Skill, SkillIndex

INDEX_CHARS = 60  # of a description, in Hermes' index


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--half", choices=HALVES, default="held_out")
    args = parser.parse_args()
    skills = rows(args.data / "skills/skillsbench_skills.jsonl")
    tasks = rows(args.data / "skills/skillsbench_tasks.jsonl")[HALVES[args.half]]
    print(f"{len(tasks)} tasks, {len(skills)} skills\nmatched on           top-1  top-3  recall@3")
    for label, length in (("60 characters", INDEX_CHARS), ("whole description", None)):
        index = SkillIndex([Skill(skill["id"], skill["description"][:length]) for skill in skills])
        first = []
        found = []
        for task in tasks:
            names = [skill.name for skill in index.match(task["query"])]
            first.append(any(name in group for name in names[:1] for group in task["gold"]))
            found.append([not set(names).isdisjoint(group) for group in task["gold"]])
        print(f"{label:19} {mean(first):6.0%} {mean(map(any, found)):6.0%} {mean(map(mean, found)):9.0%}")


if __name__ == "__main__":
    main()
