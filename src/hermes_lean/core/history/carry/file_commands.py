"""Whether a command ends what is known of a file: it names the file, or lets git rewrite the tree.

A pipeline of programs that only read is left out. Where that is wrong, the view's label still says that commands ran.
"""

from __future__ import annotations

import re
import shlex
from fnmatch import fnmatchcase
from itertools import groupby
from typing import NamedTuple

_GIT = re.compile(r"(?<![\w.-])git(?: +-[Cc] +\S+| +-\S+)* +([a-z][\w-]*)")
_GIT_KEEPS_TREE = re.compile("add|blame|branch|commit|config|diff|fetch|grep|log|ls-files|push|rev-parse|show|status")
_READER = re.compile("cat|cd|cut|diff|echo|file|find|grep|head|ls|nl|rg|stat|tail|tr|wc")
_PRINTS_LINES = re.compile(r"sed -n [\d,$;p]+(?: [^-]\S*)*")
_WRITES = re.compile(r"-(?:delete|exec|execdir|fprint|-output|-pre)\b|[<>&|]*>|.*(?:`|\$\()", re.DOTALL)
_SILENCED = re.compile(r"[12&]?>(?: */dev/null|&[12])")
_WORD = re.compile(r"[\w.*?@+-]+")
_COMMAND_END = frozenset(";&\n")


class Reach(NamedTuple):
    """The files that a command may have changed, as far as its text tells."""

    text: str  # of its parts that may write

    def includes(self, path: str) -> bool:
        if not all(map(_GIT_KEEPS_TREE.fullmatch, _GIT.findall(self.text))):
            return True
        name = re.split(r"[/\\]", path)[-1]
        patterns = (word for word in _WORD.findall(self.text) if "*" in word and word.strip("*"))
        return names_file(self.text, path) or any(fnmatchcase(name, pattern) for pattern in patterns)


def reach_of(command: str) -> Reach:
    lexer = shlex.shlex(_SILENCED.sub("", command), posix=True, punctuation_chars=";&|<>\n")
    lexer.whitespace = " \t\r"
    lexer.whitespace_split = True
    lexer.commenters = ""
    try:
        pipelines = [list(words) for is_end, words in groupby(lexer, _ends_command) if not is_end]
    except ValueError:  # a quotation is not closed, as in a script
        return Reach(command)
    return Reach("\n".join(" ".join(words) for words in pipelines if not _only_reads(words)))


def names_file(text: str, path: str) -> bool:
    """Whether the file's name stands in a text, with or without a folder."""
    name = re.split(r"[/\\]", path)[-1]
    return name in text and bool(re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w-]|\.\w)", text))


def _ends_command(word: str) -> bool:
    return word == "||" or (bool(word) and _COMMAND_END.issuperset(word))


def _only_reads(pipeline: list[str]) -> bool:
    stages = (list(words) for is_pipe, words in groupby(pipeline, "|".__eq__) if not is_pipe)
    return not any(map(_WRITES.match, pipeline)) and all(map(_is_reader, stages))


def _is_reader(words: list[str]) -> bool:
    line = " ".join(words)
    if git := _GIT.match(line):
        return bool(_GIT_KEEPS_TREE.fullmatch(git[1]))
    return bool(_READER.fullmatch(words[0]) or _PRINTS_LINES.fullmatch(line))
