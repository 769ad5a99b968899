"""What a command line says of itself: the files that it is to write, and the folder that it changes to."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator
from itertools import groupby, pairwise

_MAX_COMMAND_CHARS = 4_000  # the rest is a script's text
_SEPARATORS = frozenset(";&|\n")
_HEREDOC = re.compile(r"<<-? ?['\"]?(\w+)['\"]?([^\n]*)\n.*?(?:\n\s*\1$|\Z)", re.DOTALL | re.MULTILINE)
_STREAM_NUMBER = re.compile(r"(?<= )\d(?=>)")
_IN_PLACE = re.compile(r"-[A-Za-z]{0,3}i|--in-place")


def written_paths(command: str) -> list[str]:
    """The paths that a command names in order to write, move or delete them. It may well change others."""
    paths = []
    for words in _simple_commands(command):
        paths += [target for operator, target in pairwise(words) if operator in (">", ">>", "&>")]
        redirection = next((place for place, word in enumerate(words) if word.startswith(("<", ">", "&>"))), None)
        program, *arguments = words[:redirection] or [""]
        operands = [word for word in arguments if word and not word.startswith("-")]
        if program in ("rm", "mv", "tee", "touch"):
            paths += operands
        elif program == "cp":
            paths += operands[-1:]
        elif program in ("sed", "perl") and any(map(_IN_PLACE.match, arguments)):
            paths += operands[max(arguments.count("-e"), 1) :]
    return [path for path in dict.fromkeys(paths) if not path.startswith("/dev/")]


def folder_changes(command: str) -> str:
    """The command's own `cd` steps; not those in parentheses, which end with their subshell."""
    depth = 0
    steps = []
    for words in _simple_commands(command):
        if words[0] == "cd" and not depth and ")" not in words:
            steps.append(" ".join(f'"{word}"' if " " in word else word for word in words[:2]))
        depth += words.count("(") - words.count(")")
    return " && ".join(steps)


def _simple_commands(command: str) -> Iterator[list[str]]:
    """The words of each step of a list or a pipeline."""
    text = _STREAM_NUMBER.sub("", _HEREDOC.sub(r"\2", command[:_MAX_COMMAND_CHARS]))
    lexer = shlex.shlex(text.replace("\\\n", " "), posix=True, punctuation_chars="();<>|&\n")
    lexer.whitespace = " \t\r"
    lexer.whitespace_split = True
    lexer.commenters = ""
    try:
        words = list(lexer)
    except ValueError:  # a quotation is not closed, which the shell will report
        return
    for separates, run in groupby(words, lambda word: bool(word) and _SEPARATORS.issuperset(word)):
        if not separates:
            yield list(run)
