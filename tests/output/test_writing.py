"""Tables out."""

import errno
import io
import json
from datetime import date

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from onsi import OnsiError
from onsi.cli.output import print_table
from onsi.output.writing import write_table
from onsi.reviews.reading import read_table

RISKY = [
    "=1+1",
    "+44 20",
    "- cold food",
    "@nurse",
    "\t=cmd",
    "'=kept",
    "{=A1}",
    "<r>&</r>",
    "https://example.org",
    "007",
]
FORMATS = ["csv", "tsv", "xlsx", "jsonl", "parquet"]


@pytest.mark.parametrize("suffix", FORMATS)
def test_every_format_reads_back(tmp_path, suffix):
    texts = [*RISKY, 'café "☕",\nnext\x07']
    write_table(pd.DataFrame({"text": texts, "=n": -1.5}), tmp_path / f"a.{suffix.upper()}")
    assert read_table(tmp_path / f"a.{suffix.upper()}").to_pydict() == {"text": texts, "=n": ["-1.5"] * len(texts)}


def test_csv_is_safe_for_excel(tmp_path):
    write_table(pa.table({"text": ["=1+1", "é", "-3"], "sentiment": [-1.0, None, 0.5]}), tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_bytes() == '\ufefftext,sentiment\n"\'=1+1",-1\n"é",\n"-3",0.5\n'.encode()


def test_xlsx_cells_keep_their_kind(tmp_path):
    write_table(pd.DataFrame({"text": RISKY, "n": 2, "day": pd.Timestamp("2024-01-31")}), tmp_path / "a.xlsx")
    rows = list(openpyxl.load_workbook(tmp_path / "a.xlsx").active)[1:]
    assert [[cell.data_type for cell in row] for row in rows] == [["s", "n", "d"]] * len(RISKY)
    assert [row[0].value for row in rows] == RISKY


@given(st.lists(st.none() | st.text(), max_size=5), st.floats())
def test_json_lines_are_json(tmp_path_factory, texts, number):
    path = tmp_path_factory.mktemp("out") / "a.jsonl"
    record = {"n": number, "yes": True, "day": date(2024, 1, 31)}
    schema = pa.schema({'a "b"': pa.string(), "n": pa.float64(), "yes": pa.bool_(), "day": pa.date32()})
    write_table(pa.Table.from_pylist([{'a "b"': text} | record for text in texts], schema), path)
    record |= {"n": number if abs(number) < float("inf") else None, "day": "2024-01-31"}
    lines = path.read_text("utf-8").splitlines()
    assert [json.loads(line, parse_int=float) for line in lines] == [{'a "b"': text} | record for text in texts]


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_failure_leaves_the_old_file(tmp_path, suffix):
    def tables():
        yield pa.table({"text": ["new"]})
        raise OnsiError("Stopped.")

    path = tmp_path / f"a.{suffix}"
    path.write_text("old")
    with pytest.raises(OnsiError, match="Stopped"):
        write_table(tables(), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_refusals(tmp_path):
    with pytest.raises(OnsiError, match=r"end its name in \.csv"):
        write_table(pa.table({"text": ["a"]}), tmp_path / "a.doc")
    with pytest.raises(OnsiError, match="32,767 characters"):
        write_table(pa.table({"text": ["a" * 40_000]}), tmp_path / "a.xlsx")
    with pytest.raises(OnsiError, match="1,048,576 rows"):
        write_table(pa.table({"n": pa.nulls(1_048_576, pa.int8())}), tmp_path / "a.xlsx")
    assert not list(tmp_path.iterdir())


def test_a_terminal_gets_text_and_no_codes(capsys, monkeypatch):
    hostile = "[red]a[/red]\x1b[2J\x9b:smile:"
    print_table(pd.DataFrame({hostile: [hostile], "n": [None]}), title=hostile)
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    write_table(pa.table({"text": [hostile]}), None)
    assert capsys.readouterr().out.count("[red]a[/red] [2J :smile:") == 4


def test_a_full_disk_behind_standard_output_gets_one_sentence(monkeypatch):
    class Full(io.StringIO):
        def write(self, _):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("sys.stdout", Full())
    with pytest.raises(OnsiError, match="No space left"):
        write_table(pd.DataFrame({"a": [1]}), None)
