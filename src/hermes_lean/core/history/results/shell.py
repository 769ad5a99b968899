"""What a command line says of itself: the files that it may change, and the folder that it changes to."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import lru_cache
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
_GIT = re.compile(r"(?<![\w.-])git(?: +-[Cc] +\S+| +-\S+)* +([a-z][\w-]*)")
_GIT_KEEPS_TREE = re.compile("add|blame|branch|commit|config|diff|fetch|grep|log|ls-files|push|rev-parse|show|status")
_READER = re.compile("cat|cd|cut|diff|echo|file|find|grep|head|ls|nl|rg|stat|tail|tr|wc")
_PRINTS_LINES = re.compile(r"sed -n [\d,$;p]+(?: [^-]\S*)*")
_WRITES = re.compile(r"-(?:delete|exec|execdir|fprint|-output|-pre)\b|[<>&|;\n]*[>()]|.*(?:`|\$\()", re.DOTALL)
_SILENCED = re.compile(r"[12&]?>(?: */dev/null|&[12])")
_PATTERN_WORD = re.compile(r"[\w.*?@+-]+")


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


def may_change(command: str, path: str) -> bool:
    """Whether a command names a file, or lets git rewrite the tree.

    A pipeline of programs that only read is left out. Where that is wrong, a file's label still says that commands ran.
    """
    text = _writing_part(command)
    if not all(map(_GIT_KEEPS_TREE.fullmatch, _GIT.findall(text))):
        return True
    patterns = (word for word in _PATTERN_WORD.findall(text) if "*" in word and word.strip("*"))
    return names_file(text, path) or any(fnmatchcase(_name_of(path), pattern) for pattern in patterns)


def names_file(text: str, path: str) -> bool:
    """Whether the file's name stands in a text, with or without a folder."""
    name = _name_of(path)
    return name in text and bool(re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w-]|\.\w)", text))


def _name_of(path: str) -> str:
    return re.split(r"[/\\]", path)[-1]


def _simple_commands(command: str) -> Iterator[list[str]]:
    """The words of each step of a list or a pipeline, without the text of a here-document."""
    line = _NOT_OPERATORS.sub(_defused, _HEREDOC.sub(r"\2", command[:_MAX_COMMAND_CHARS]))
    return _steps(words_of(_STREAM_NUMBER.sub("", line)))


def _defused(found: re.Match[str]) -> str:
    """A quotation as it is, unless it would read as an operator once the lexer has taken its marks off."""
    return found[1] if found[1] and found[1].strip(f"{_OPERATOR_SIGNS}'\"\\") else "''"


def _steps(words: list[str]) -> Iterator[list[str]]:
    return (list(step) for separates, step in groupby(words, _is_separator) if not separates)


def _is_separator(word: str) -> bool:
    return bool(word) and _SEPARATORS.issuperset(word)


@lru_cache(maxsize=1)  # one command is held against many files
def _writing_part(command: str) -> str:
    """The pipelines that may write; the whole command where it cannot be split, as with a script in it."""
    words = words_of(_SILENCED.sub("", command))
    runs = groupby(words, lambda word: _is_separator(word) and word.rstrip("\n") not in ("|", "|&"))
    pipelines = [list(pipeline) for separates, pipeline in runs if not separates]
    return "\n".join(" ".join(each) for each in pipelines if not _only_reads(each)) if words else command


def _only_reads(pipeline: list[str]) -> bool:
    return not any(map(_WRITES.match, pipeline)) and all(map(_is_reader, _steps(pipeline)))


def _is_reader(words: list[str]) -> bool:
    line = " ".join(words)
    if git := _GIT.match(line):
        return bool(_GIT_KEEPS_TREE.fullmatch(git[1]))
    return bool(_READER.fullmatch(words[0]) or _PRINTS_LINES.fullmatch(line))
