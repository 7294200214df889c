import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bughunt.errors import UserError
from bughunt.reports import tables


def read(path, data):
    path.write_bytes(data)
    return tables.read_table(path, lambda cells: "id" in cells and "grade" in cells, "a header")


@settings(max_examples=150, derandomize=True, database=None, deadline=None)
@given(
    notes=st.lists(st.text('aë,;\t"\r\n |=', max_size=6), min_size=1, max_size=4),
    separator=st.sampled_from(",;\t"),
    line_end=st.sampled_from(["\n", "\r\n"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_a_filled_table_is_what_its_writer_would_have_written(
    tmp_path_factory, notes, separator, line_end, quoting, encoding
):
    def saved(grade):
        text = io.StringIO()
        writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator="\r\n")
        writer.writerows([["A title"], [], ["id", "note", "grade"]])
        writer.writerows([f"00{n}", note, grade] for n, note in enumerate(notes))
        return text.getvalue().replace("\r\n", line_end).encode(encoding)

    table = read(tmp_path_factory.getbasetemp() / "table.csv", saved(""))
    assert [row[1] for row in table.rows] == [n.replace("\r\n", line_end).strip() for n in notes]
    assert table.with_column(2, {}) == saved("")
    assert table.with_column(2, dict.fromkeys(table.rows, "7,5")) == saved("7,5")


def test_mixed_quoting_and_a_short_last_row_are_kept(tmp_path):
    table = read(tmp_path / "t.csv", b'id,name,grade\r\n1,"Ann",\n"2",Bo')
    filled = table.with_column(2, dict.fromkeys(table.rows, "5"))
    assert filled == b'id,name,grade\r\n1,"Ann",5\n"2",Bo,5'


def test_rows_know_their_line_after_a_cell_with_line_breaks(tmp_path):
    table = read(tmp_path / "t.csv", b'id,grade\n"a\nb",1\n\nc,2\n')
    assert [row.line for row in table.rows] == [2, 5]


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "expected a header"), (b"a,b\n1,2", "expected a header"), (b"PK\3\4", "save .* as CSV")],
)
def test_other_files_are_refused(tmp_path, data, cause):
    with pytest.raises(UserError, match=cause):
        read(tmp_path / "t.csv", data)


def test_a_file_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "t.csv").open("wb") as file:
        file.truncate(tables.MAX_MB * 2**20 + 1)
    with pytest.raises(UserError, match="over 50 MB"):
        tables.read_table(tmp_path / "t.csv", bool, "a header")
