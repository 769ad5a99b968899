import pytest

from hermes_lean.core.history.results.shell import written_paths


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
