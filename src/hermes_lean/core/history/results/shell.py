"""What a command line says of itself: its words, the files that it writes, and the folder that it changes to."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator
from itertools import groupby, pairwise

_MAX_COMMAND_CHARS = 4_000  # the rest is a script's text
_SEPARATORS = frozenset(";&|\n")
_HEREDOC = re.compile(r"<<-? ?['\"]?(\w+)['\"]?([^\n]*)\n.*?(?:\n\s*\1$|\Z)", re.DOTALL | re.MULTILINE)
_STREAM_NUMBER = re.compile(r"(?<= )\d(?=>)")
# What may look like an operator and is none: a quotation, an escape, a comment, a test, a sum.
_NOT_OPERATORS = re.compile(r"""('[^']*'|"(?:\\.|[^"\\])*"|\\.)|(?<!\S)#.*|\[\[ .*? \]\]|\(\(.*?\)\)""")
_OPERATOR_SIGNS = "();<>|&"
_SUBSTITUTION = re.compile(r"`|^[()]+$")
_IN_PLACE = re.compile(r"-[Enprsuz0]*i|--in-place")
_SWITCH = re.compile(r"-[afinpRruv]+|--(?:force|recursive|append|verbose)?")  # an option that takes no value


def words_of(line: str) -> list[str]:
    """The words and operators of a command line. Empty where a quotation is not closed."""
    lexer = shlex.shlex(line.replace("\\\n", " "), posix=True, punctuation_chars="();<>|&\n")
    lexer.whitespace = " \t\r"
    lexer.whitespace_split = True
    lexer.commenters = ""
    try:
        return list(lexer)
    except ValueError:
        return []


def written_paths(command: str) -> list[str]:
    """The paths that a command names in order to write, move or delete them. It may well change others."""
    paths = []
    for words in _simple_commands(command):
        paths += [target for operator, target in pairwise(words) if operator in (">", ">>", "&>")]
        redirection = next((place for place, word in enumerate(words) if word.startswith(("<", ">", "&>"))), None)
        program, *arguments = words[:redirection] or [""]
        operands = [word for word in arguments if word and not word.startswith("-")]
        if any(map(_SUBSTITUTION.search, arguments)):
            continue  # some of its words are another command's
        has_only_switches = all(_SWITCH.fullmatch(word) for word in arguments if word.startswith("-"))
        if program in ("rm", "mv", "tee", "touch", "cp") and has_only_switches:
            paths += operands[-1:] if program == "cp" else operands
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


def names_file(text: str, path: str) -> bool:
    """Whether the file's name stands in a text, with or without a folder."""
    name = name_of(path)
    return name in text and bool(re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w-]|\.\w)", text))


def name_of(path: str) -> str:
    """A path without its folders."""
    return re.split(r"[/\\]", path)[-1]


def _simple_commands(command: str) -> Iterator[list[str]]:
    """The words of each step of a list or a pipeline, without the text of a here-document."""
    line = _NOT_OPERATORS.sub(_defused, _HEREDOC.sub(r"\2", command[:_MAX_COMMAND_CHARS]))
    return steps_of(words_of(_STREAM_NUMBER.sub("", line)))


def _defused(found: re.Match[str]) -> str:
    """A quotation as it is, unless it would read as an operator once the lexer has taken its marks off."""
    return found[1] if found[1] and found[1].strip(f"{_OPERATOR_SIGNS}'\"\\") else "''"


def steps_of(words: list[str]) -> Iterator[list[str]]:
    """The words between the separators."""
    return (list(step) for separates, step in groupby(words, is_separator) if not separates)


def is_separator(word: str) -> bool:
    """Whether a word stands between two steps of a list or a pipeline."""
    return bool(word) and _SEPARATORS.issuperset(word)
