from hypothesis import given
from hypothesis import strategies as st

from hermes_lean.core.history.carry.file_view import FileView
from hermes_lean.core.history.results.calls import FileEdit

STEPS = st.lists(
    st.tuples(st.sampled_from(["read", "edit"]), st.integers(0, 59), st.integers(1, 25), st.integers(0, 4)), max_size=12
)


@given(STEPS)
def test_a_view_shows_only_what_the_file_has_now_and_where_it_has_it(steps):
    file = [f"statement_number_{number:03}();" for number in range(60)]
    view = FileView("a.c")
    for count, (what, start, length, written) in enumerate(steps):
        start = min(start, len(file) - 1)
        if what == "read":
            view.read(list(enumerate(file, 1))[start : start + length], 1.0)
            continue
        old = file[start : start + length % 4 + 1]
        new = [f"written_by_edit_{count}_{line}();" for line in range(written + 1)]
        file[start : start + len(old)] = new
        view.edit(FileEdit("a.c", "\n".join(old), "\n".join(new)), 1.0)

    for run in view.runs():
        assert "\n".join(line.text for line in run) in "\n".join(file)
    if view.numbers_exact:
        assert all(file[line.number - 1] == line.text for line in view.lines)
