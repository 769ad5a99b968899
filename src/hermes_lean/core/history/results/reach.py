"""Which files a command may have changed, so that their lines must no longer be shown.

It reaches a file that it names, and all files where it lets git rewrite the tree. Steps that are known to leave a
file's text alone do not count. Where that knowledge is wrong, the file's label still says that commands have run.
"""

from __future__ import annotations

import re
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import groupby

from .shell import is_separator, name_of, names_file, steps_of, words_of

_GIT = r"(?<![\w.-])git(?: +-[Cc] +\S+| +-\S+)*+ +"
_STEP_END = r" *(?:$|[\n|;&])"
_GIT_KEEPS_TREE = (
    r"(?:add|blame|branch|cat-file|check-ignore|commit|config|describe|diff|diff-tree|fetch|for-each-ref|grep|init|log"
    r"|ls-files|ls-remote|ls-tree|merge-base|push|reflog|remote|rev-list|rev-parse|shortlog|show|show-ref|status|tag"
    r"|stash (?:list|show|drop)|worktree (?:list|add)|rm --cached)(?![\w-])"
    rf"|(?:checkout -b|switch -c) \S+{_STEP_END}"  # a new branch at the same commit
    rf"|(?:reset(?: --soft)?|restore --staged)(?: [^-\s]\S*| --)*?{_STEP_END}"  # the index alone
)
_GIT_CHANGES_NAMED = rf"(?:checkout --|restore|rm|mv)(?: [\w./-]*\w\.\w+)+{_STEP_END}"  # files, and no folder
_REWRITES_TREE = re.compile(rf"{_GIT}(?=[a-z])(?!{_GIT_KEEPS_TREE}|{_GIT_CHANGES_NAMED})")
_KEEPS_TEXT = re.compile(
    r"(?:xargs (?:-[0r] )*)?(?:"
    r"(?:cat|cd|chmod|cut|diff|echo|file|find|grep|head|jq|ls|nl|rg|stat|tail|tr|wc"
    r"|(?:python[\d.]* -m )?(?:pytest|mypy)|go (?:test|vet)|gh (?:pr|issue) (?:create|comment|edit|view))(?: |$)"
    rf"|sort(?: -[hnru]+)*$|sed -n [\d,$;p]+(?: [^-]\S*)*$|{_GIT}(?:{_GIT_KEEPS_TREE}))"
)
_RUN_SCRIPT = re.compile(r"^(?:(?:python[\d.]*|node|ruby|bash|sh) [\w./]|\./)\S*")  # what it is given still counts
_WRITES = re.compile(r"-(?:delete|exec|execdir|fprint|-output|-pre)\b|[<>&|;\n]*[>()]|.*(?:`|\$\()", re.DOTALL)
_SILENCED = re.compile(r"[12&]?>(?: */dev/null|&[12])")
_LITERAL_TEXT = re.compile(r"""(?<=")\$\(cat <<'(\w+)'\n((?:(?!\$\(cat <<).)*?)\n[ \t]*\1\s*\)""", re.DOTALL)
_SPECIAL_IN_QUOTES = re.compile(r'["`$\\]')
_PATTERN_WORD = re.compile(r"[\w.*?@+-]+")


def may_change(command: str, path: str) -> bool:
    """Whether a command reaches a file."""
    text = _writing_part(command)
    patterns = (word for word in _PATTERN_WORD.findall(text) if "*" in word and word.strip("*"))
    is_named = names_file(text, path) or any(fnmatchcase(name_of(path), pattern) for pattern in patterns)
    return is_named or bool(_REWRITES_TREE.search(text))


@lru_cache(maxsize=1)  # one command is held against many files
def _writing_part(command: str) -> str:
    """The steps that may write, one a line; the whole command where it cannot be split, as with a script in it."""
    plain = _LITERAL_TEXT.sub(lambda found: _SPECIAL_IN_QUOTES.sub(" ", found[2]), command)  # such as a commit message
    words = words_of(_SILENCED.sub("", plain))
    lines = []
    for _, pipeline in groupby(words, lambda word: is_separator(word) and word.rstrip("\n") not in ("|", "|&")):
        steps = list(steps_of(list(pipeline)))
        while steps and _keeps_text(steps[-1]):  # an earlier one may give a writer its files
            steps.pop()
        lines += [_RUN_SCRIPT.sub("", " ".join(step)) for step in steps]
    return "\n".join(lines) if words else command


def _keeps_text(step: list[str]) -> bool:
    return not any(map(_WRITES.match, step)) and bool(_KEEPS_TEXT.match(" ".join(step)))
