import pytest

from hermes_lean.core.history.results.shell import may_change, written_paths


@pytest.mark.parametrize(
    "command",
    [
        "sed -i s/a/b/ src/shop.py",
        "sed -n -i 1,3p shop.py",
        "cd src && black shop.py",
        "echo x >> shop.py",
        "cat other.py>shop.py",
        "cat other.py | tee src/shop.py",
        "grep -l price src/*.py | xargs sed -i s/a/b/",
        "find . -name shop.py -delete",
        'echo "$(rm src/shop.py)"',
        "echo $(rm src/shop.py)",
        "cat <(rm shop.py)",
        "ls shop.py |\n xargs rm",
        "ls shop.py |& xargs rm",
        "ls\nrm shop.py",
        "python - <<'END'\n# it's quick\nopen('src/shop.py', 'w')\nEND",
        "git reset --hard",
        "git -C /repo stash",
        "git status; git checkout main",
        "git undo-everything",
        "bash -c 'git pull'",
    ],
)
def test_a_command_that_names_the_file_or_lets_git_rewrite_it_reaches_it(command):
    assert may_change(command, "/repo/src/shop.py")


@pytest.mark.parametrize(
    "command",
    [
        "pytest -q tests/test_shop.py",
        "rm shop.pyc shop.py.bak *.log",
        "grep -n 'git reset' src/shop.py 2>/dev/null | head -5",
        "cd src && sed -n 1,20p shop.py && make",
        "git diff src/shop.py && git add src/shop.py",
    ],
)
def test_other_commands_do_not(command):
    assert not may_change(command, "/repo/src/shop.py")


@pytest.mark.parametrize(
    ("command", "paths"),
    [
        ("grep '>' genes.fasta > names.txt", ["names.txt"]),
        ('grep -c ">" genes.fasta; echo a \\> b', []),
        ("ls  # it's old > new\nrm -rf 'my notes'", ["my notes"]),
        ("[[ $a > $b ]] && echo $((a > 3))", []),
        ("cp -t backup a.txt b.txt; cp -r a.txt c.txt", ["c.txt"]),
        ("touch -d yesterday a.txt", []),
        ("rm $(cat list.txt); rm `cat list.txt`", []),
        ("perl -Ilib run.pl data.csv; perl -pi -e 's/(a)/b/' c.txt", ["c.txt"]),
        ("sed -i '' 's/a/b/' c.txt", ["c.txt"]),
    ],
)
def test_only_a_path_that_is_surely_written_is_named(command, paths):
    assert written_paths(command) == paths
