import pytest

from hermes_lean.core.history.results.reach import may_change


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
        "git checkout -b fix origin/main",
        "git checkout -- .",
        "git checkout v1.2",
        "git checkout -- src/shop.py",
        "git restore notes.txt src",
        "git restore --staged --worktree src",
        "git reset HEAD~1 --hard",
        "git reset $(git rev-parse main) --hard",
        "git stash show && git stash pop",
        "git log -1 | xargs git checkout",
        "python tools/fix.py src/shop.py",
        "python -m black src/shop.py",
        "python src/shop.py > src/shop.py",
        "./format.sh src/shop.py",
        "sort -o shop.py shop.py",
        "make | grep done > shop.py",
        "bash -c \"$(cat <<'END'\nrm src/shop.py\nEND\n)\"",
        'git commit -m "$(cat <<END\n$(rm src/shop.py)\nEND\n)"',
        "git commit -m \"$(cat <<'END'\nFix it\nEND\n)\" && git rebase main",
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
        "chmod +x src/shop.py && ./src/shop.py",
        "python3 src/shop.py --port 80",
        "git -C repo status > notes.txt",
        "mypy src/shop.py",
        "make check 2>&1 | grep shop.py | head",
        "grep -l 'git stash' src/*.py | xargs grep -l price",
        "find . -name '*.py' | sort",
        "git checkout -b fix && git stash list",
        "git reset --soft HEAD~1; git restore --staged .",
        "git checkout -- notes.txt",
        "for commit in $(git rev-list main); do git ls-tree $commit; done",
        'git commit -m "$(cat <<\'END\'\nMake "shop.py" survive `git stash`\n\nIt\'s quick.\nEND\n)"',
    ],
)
def test_other_commands_do_not(command):
    assert not may_change(command, "/repo/src/shop.py")
