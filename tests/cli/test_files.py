import pytest

from hermes_lean.cli import files
from hermes_lean.cli.files import read_json, read_text
from hermes_lean.errors import LeanError


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (tmp_path / "file").write_bytes(content)
        return tmp_path / "file"

    return save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(saved, encoding, line_end):
    text = '{"a": "é图\u2028"}\n\n{"b": 2}\n'
    path = saved(text.replace("\n", line_end).encode(encoding))
    assert read_text(path) == text
    assert read_json(path) == [{"a": "é图\u2028"}, {"b": 2}]


def test_one_value_comes_as_itself(saved):
    assert read_json(saved(b' {\n"a": [1]\n}\n')) == {"a": [1]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n", "is empty"),
        (b'{"a": 1}\n{"b": }', "at line 2, column 7"),
        (b'[1,\n"caf\xe9"]', r"not UTF-8 text \(line 2\)"),
        (b"[" * 201 + b"]" * 201, "more than 200 levels"),
        (b"[" * 100_000, "more than 200 levels"),
        (b"1" * 5_000, "too many digits"),
    ],
    ids=range(6),
)
def test_an_error_gives_the_cause(saved, content, cause):
    with pytest.raises(LeanError, match=cause):
        read_json(saved(content))


def test_a_missing_or_huge_file_is_refused(saved, tmp_path, monkeypatch):
    with pytest.raises(LeanError, match=r"cannot read .*absent: No such file"):
        read_text(tmp_path / "absent")
    monkeypatch.setattr(files, "MAX_CHARS", 1 << 20)
    with pytest.raises(LeanError, match="limit of 1 MB"):
        read_text(saved(b"x" * (2 << 20)))
