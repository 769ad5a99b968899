import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hermes_lean.hermes.runtime.scripts.bootstrap import bootstrap, inject, without

STATEMENT = bootstrap("read_file", "_marker")
HEADS = ["", '"""Doc."""\n', "#!/usr/bin/env python\n", '"""Doc."""; from __future__ import annotations\n']
IMPORTS = [
    "import os, hermes_tools as t\n",
    "from hermes_tools import (\n    a,\n    b,\n)\n",
    "try: from hermes_tools import a\nexcept ImportError: pass\n",
    "@print\ndef f():\n\t'Doc.'\n\timport hermes_tools\n",
    "x = 'é\u2028\x0c'; import hermes_tools; import hermes_tools\n",
    "t = __import__('hermes_tools')\n",
]


@given(st.sampled_from(HEADS), st.lists(st.sampled_from(IMPORTS), min_size=1), st.sampled_from(["\n", "\r\n", "\r"]))
def test_no_line_moves_and_the_script_still_compiles(head, imports, line_end):
    code = (head + "".join(imports) + "last = 1").replace("\n", line_end)
    extended = inject(code, STATEMENT, ())
    compile(extended, "script.py", "exec")
    before, after = ast.parse(code), ast.parse(extended)
    assert extended.count(STATEMENT) == code.count("hermes_tools")
    assert after.body[-1].lineno == before.body[-1].lineno
    assert ast.get_docstring(after) == ast.get_docstring(before)
    assert without(extended, STATEMENT) == code


@pytest.mark.parametrize(
    "code",
    [
        "from hermes_tools import read_file",
        "text = 'import hermes_tools'",
        "import hermes_tools\ndef (",
        "\0",
        "'\ud800'",
    ],
)
def test_a_script_that_needs_nothing_or_does_not_parse_is_left_alone(code):
    assert inject(code, STATEMENT, {"read_file"}) == code
