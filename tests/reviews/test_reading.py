"""Formats, rows, dates, ratings, providers, filters and limits."""

import csv
import gzip
import io
import json
import re
import sys
from datetime import date, datetime

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from onsi import OnsiError
from onsi.core import limits
from onsi.reviews.examples import read_examples
from onsi.reviews.reading import open_reviews
from onsi.reviews.repeats import REPEATED

HEADER = ["id", "review", "hospital", "rating", "date"]
ROWS = [
    [1, "The nurses were lovely, but the café’s food cost £9", "St Mary's", 4, date(2024, 1, 15)],
    [2, "None", "City General", 2, date(2024, 2, 3)],
    [3, "", "City General", 5, date(2024, 2, 9)],
    [4, 'The doctor said "wait"; so\nwe waited €5…', "St Mary's", 1, date(2024, 3, 22)],
    [5, "NA", "Riverside", 3, date(2024, 4, 9)],
]
EXPECTED = [
    {"row": n, "text": text, "id": str(n), "provider": provider, "date": day, "rating": rating}
    for n, text, provider, rating, day in ROWS
]
FRAME = pd.DataFrame(ROWS, columns=HEADER)


def delimited(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def read(source, **options):
    return open_reviews(source, **options).table().drop_columns(REPEATED).to_pylist()


def column(name, cells, **options):
    frame = pd.DataFrame({"text": "Good food", name: cells})
    return open_reviews(frame, **options).table().to_pydict()


@pytest.fixture
def file(tmp_path):
    def write(content, name="reviews.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-32"])
@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
@pytest.mark.parametrize("name", ["a.csv", "a.TXT"])
def test_separators_and_encodings(file, encoding, separator, name):
    assert read(file(delimited(delimiter=separator).encode(encoding), name)) == EXPECTED


@pytest.mark.parametrize(
    "content",
    [
        delimited(lineterminator="\r", quoting=csv.QUOTE_ALL),
        delimited(lineterminator="\r\r\n"),
        delimited() + "\n\n,,,,\n,,,,\n",
        delimited() + "Total,,,15,\n",
        f"```csv\n{delimited()}```\n",
        delimited([[*row, ""] for row in (HEADER, *ROWS)]),
        delimited([[f"{name.upper()} " for name in HEADER], *ROWS]),
        delimited([HEADER, ["", "", "", "stars", ""], *ROWS]),
        delimited([row[::-1] for row in (HEADER, *ROWS)]),
        re.sub(r",(?! )", ", ", delimited()),
    ],
)
def test_csv_as_people_save_it(file, content, caplog):
    assert read(file(content)) == EXPECTED
    assert "Malformed" not in caplog.text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(file, encoding):
    content = "text\n" + "a plain review\n" * 40_000 + "café £5\n"
    assert read(file(content.encode(encoding)))[-1] == {"row": 40_001, "text": "café £5"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("first", ["👍👍👍", "“…”", "好", "£5", "O·", "Très bien ❤️😀😀 ★★★ ½°"])
def test_odd_characters_do_not_change_the_encoding(file, encoding, first):
    assert read(file(f"{first}\nGood food\n".encode(encoding), "a.txt"))[0]["text"] == first


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_without_its_mark_must_be_named(file, encoding):
    path = file(delimited().encode(encoding))
    with pytest.raises(OnsiError, match="--encoding"):
        read(path)
    assert read(path, encoding=encoding) == EXPECTED


def test_a_code_page_is_called_a_guess(file, caplog):
    caplog.set_level("INFO")
    path = file("text\nThe café was fine\n".encode("mac_roman"))
    read(path)
    assert "read as cp1252; if accents look wrong, pass --encoding" in caplog.text
    assert read(path, encoding="mac_roman")[0]["text"] == "The café was fine"


def test_encoding_overrules(file):
    path = file("text\nОчень хорошо\n".encode("koi8-r"))
    assert read(path, encoding="koi8-r")[0]["text"] == "Очень хорошо"
    for encoding in ("utf-8", "klingon", "hex"):
        with pytest.raises(OnsiError, match="--encoding"):
            read(path, encoding=encoding)


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("kind", ["csv", "xlsx", "json", "jsonl", "parquet"])
def test_formats_from_files_and_standard_input(tmp_path, file, monkeypatch, kind, packed):
    records = [json.dumps(dict(zip(HEADER, row, strict=True)), default=str) for row in ROWS]
    content = {
        "csv": lambda: delimited().encode(),
        "xlsx": lambda: workbook(tmp_path / "w.xlsx", Data=[HEADER, *ROWS]).read_bytes(),
        "json": lambda: f"[{', '.join(records)}]".encode(),
        "jsonl": lambda: "\n".join(records).encode(),
        "parquet": FRAME.to_parquet,
    }[kind]()
    content = gzip.compress(content) if packed else content
    reviews = open_reviews(file(content, f"march.{kind}" + ".gz" * packed))
    assert (reviews.table().drop_columns(REPEATED).to_pylist(), reviews.name) == (EXPECTED, "march")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert read("-") == EXPECTED


def test_data_in_memory():
    stamped = FRAME.assign(date=pd.to_datetime(FRAME["date"]).dt.tz_localize("Asia/Tokyo"))
    for source in (FRAME, FRAME.astype({"hospital": "category"}), stamped, pa.Table.from_pandas(FRAME)):
        assert read(source) == EXPECTED
    texts = ["Good", None, float("nan"), 5, "lone \ud800"]
    for source in (texts, pd.Series(texts, dtype=object), iter(texts)):
        assert [row["text"] for row in read(source)] == ["Good", "", "", "5", "lone ?"]
    assert read([]) == []


def test_one_review_a_line(file):
    lines = ['"Great", she said', "", "Cold, late, and dear", " Fine, thanks"]
    assert read(file("\r\n".join(lines) + "\r\n\r\n", "a.txt")) == [
        {"row": row, "text": text} for row, text in enumerate(lines, 1)
    ]


@pytest.mark.parametrize("lines", [["Good, clean", "Bad, dirty"], ["Good; clean, yes", "", "a,b", "Bad"]])
def test_one_column_with_bare_commas(file, lines):
    assert [row["text"] for row in read(file("\n".join(["review", *lines])))] == lines


def test_rows_run_on_across_files(tmp_path, file):
    file(delimited([HEADER]), "a.csv")
    first = file(delimited([HEADER, *ROWS[:2]]), "b.csv")
    second = file(delimited([["ID", "Comment", "Provider", "Stars", "Posted"], *ROWS[2:]], delimiter=";"), "c.csv")
    assert read(str(tmp_path / "*.csv")) == read([first, second, first]) == read([str(first), str(second)]) == EXPECTED


def test_sheets(tmp_path):
    notes = [["Notes"], ["These reviews were exported in March by the quality team"]]
    table = [[], [None, *HEADER], *([None, *row] for row in ROWS)]
    assert read(workbook(tmp_path / "a.xlsx", Notes=notes, Empty=[], Data=table)) == EXPECTED
    path = workbook(tmp_path / "b.xlsx", March=[HEADER, ROWS[0]], April=table)
    assert read(path, sheet="april") == read(path, sheet="2") == EXPECTED
    for options in ({}, {"sheet": "May"}):
        with pytest.raises(OnsiError, match='"March", "April"'):
            read(path, **options)


@pytest.mark.parametrize(
    ("name", "bad", "text", "message"),
    [
        ("a.csv", "cold, late,2", "", "more cells than the header) and left out: row 2."),
        ("a.csv", "cold", "cold", "fewer cells than the header) but read: row 2."),
        ("a.csv", '"cold,2', '"cold', "stray quotation mark) but read: row 2."),
        ("a.csv", '"Cold" food,2', '"Cold" food', "stray quotation mark) but read: row 2."),
        ("a.jsonl", '{"text": "cold', "", "not valid JSON) and left out: row 2."),
    ],
)
def test_a_malformed_row_is_reported_and_spoils_no_other(file, caplog, name, bad, text, message):
    good = ["text,stars\nfirst,1", "third,3", '"fourth, too",4']
    if name.endswith("l"):
        good = [json.dumps({"text": text}) for text in ("first", "third", "fourth, too")]
    rows = read(file("\n".join([good[0], bad, *good[1:]]), name))
    assert [row["text"] for row in rows] == ["first", text, "third", "fourth, too"]
    assert message in caplog.text


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"", "is empty"),
        ("a.csv", b"\n \n", "no rows"),
        ("a.csv", b"review,stars\n", "no rows"),
        ("a.csv", b"review,stars\n1,Good,4\n2,Bad,1\n", "Most rows"),
        ("a.csv", b"%PDF-1.7 ...", "not a table"),
        ("a.csv", bytes(range(256)) * 9, "encoding"),
        ("a.csv.gz", gzip.compress(b"text\nGood\n" * 99)[:30], "incomplete gzip"),
        ("a.json", b'[{"text": "Good"},', "not valid JSON"),
        ("a.json", b"[" * 100_000, "too deeply"),
        ("a.json", b"[]", "no rows"),
        ("a.jsonl", b"text,stars\nGood,4", "no valid JSON"),
        ("a.xlsx", b"PK\x03\x04 cut short", "not a workbook"),
        ("a.parquet", b"PAR1 cut short", "incomplete Parquet"),
        ("a.csv", b"row,feature,score,sentiment,start,end,quote\n1,Food,1,0,0,4,the food was good\n", "holds mentions"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_get_one_sentence(file, name, content, message):
    with pytest.raises(OnsiError, match=message) as error:
        read(file(content, name))
    assert "\n" not in str(error.value)


def test_bad_names(tmp_path):
    for source, message in [
        (tmp_path / "no.csv", "no file"),
        (tmp_path, "a folder"),
        ("x" * 999, "no file"),
        (5, "int"),
    ]:
        with pytest.raises(OnsiError, match=message):
            read(source)
    with pytest.raises(OnsiError, match='no column "body"; give --text one of "id", "review"'):
        read(FRAME, text="body")


def test_what_is_not_a_list_of_texts():
    with pytest.raises(OnsiError, match="put records in a DataFrame"):
        read([{"text": "Good"}])


@pytest.mark.parametrize("separator", [";", "\t"])
def test_prose_does_not_choose_the_separator(file, separator):
    texts = ["It's slow, it's dear, and 'meh'", "a." * 14_000, "Well, they're kind, yes", "Fine, fine, fine"]
    rows = read(
        file(delimited([["What did you think?", "stars"], *([text, 4] for text in texts)], delimiter=separator))
    )
    assert [row["text"] for row in rows] == texts


def test_limits(tmp_path, file, monkeypatch):
    assert len(read(file("text\nshort\n" + "word " * 200_000))[1]["text"]) == 1_000_000
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1_000_000)
    stray = openpyxl.Workbook()
    stray.active["A1"], stray.active["XFD1000000"] = "text", "far away"
    stray.save(tmp_path / "stray.xlsx")
    for path, message in [
        (file("text\nshort\n" + "word " * 1_000_001, "long.csv"), "row 2 is over 5 MB"),
        (file("text" + ",c" * limits.COLUMNS + "\nGood", "wide.csv"), "5,000 columns"),
        (file(gzip.compress(b"text\n" + b"a\n" * 600_000), "packed.csv.gz"), "unpacks to more than 1 MB"),
        (tmp_path / "stray.xlsx", "50,000,000 cells"),
    ]:
        with pytest.raises(OnsiError, match=message):
            read(path)


def test_batches_stay_small_when_reviews_grow(tmp_path):
    texts = ["ok"] * 2_000 + [f"{n} " + "long " * 20_000 for n in range(150)]
    pq.write_table(pa.table({"text": texts}), tmp_path / "a.parquet")
    batches = list(open_reviews(tmp_path / "a.parquet").batches())
    assert max(batch.nbytes for batch in batches) < 7_000_000
    assert pa.concat_tables(batches).select(["row", "text"]).to_pydict() == {
        "row": list(range(1, 2_151)),
        "text": texts,
    }


@pytest.mark.parametrize(
    "written",
    """
    2024-03-25 | 2024/3/25 | 20240325 | 25/03/2024 | 3/25/24 | 25.03.2024 | 25-03-2024 23:59 | 03/25/2024 08:43:36 PM
    2024-03-25T23:30:00-08:00 | 2024-03-25 00:10:00.123456+05:30 | 25 Mar 2024 | 25-Mar-24 | 25th of March, 2024
    March 25, 2024 | Monday, March 25th 2024 at 9:05 am | Mon Mar 25 10:00:00 +0000 2024 | Mon, 25 Mar 2024 10:00:00 GMT
    45376 | 45376.75 | 1711360800 | 1711360800000 | 1.7113608e+09 | Reviewed in India on 25 March 2024 | ２０２４-03-25
    """.strip()
    .replace("\n", "|")
    .split("|"),
)
def test_date_spellings(written):
    assert column("date", [written, "", "n/a"], dates=True)["date"] == [date(2024, 3, 25), None, None]


@pytest.mark.parametrize(("last", "first"), [("25/12/2024", date(2024, 2, 1)), ("12/25/2024", date(2024, 1, 2))])
def test_one_late_date_settles_the_whole_column(last, first):
    assert column("date", ["01/02/2024"] * 40_000 + [last])["date"][0] == first
    assert column("date", ["2024-05-05"] * 40_000 + ["01/02/2024", last])["date"][-2] == first


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["01/02/2024", "03/04/2024"], r'day or the month first \(rows 1, 2, such as "01/02/2024"\).*--date-format'),
        (["25/01/2024", "01/02/2024", "01/26/2024"], r"day first \(row 1,.*month first \(row 3,.*--date-format"),
        (["2 months ago", "a year ago"], '"2 months ago" in row 1.*--date-format'),
    ],
)
def test_unsettled_dates_stop_only_what_uses_them(cells, message, caplog):
    table = column("date", cells)
    assert (table["written_date"], "date" in table, caplog.text) == (cells, False, "")
    for options in ({"dates": True}, {"since": "2024"}):
        with pytest.raises(OnsiError, match=message):
            column("date", cells, **options)


def test_date_format(caplog):
    found = column("date", ["01/02/2024 10:30", "2024-05-06", "02/30/2024"], date_format="%d/%m/%Y")
    assert found["date"] == [date(2024, 2, 1), date(2024, 5, 6), None]
    assert "--date-format): row 3." in caplog.text
    with pytest.raises(OnsiError, match="correct --date-format"):
        column("date", ["01/02/2024"], date_format="dd/mm/yyyy")


def test_ratings(caplog):
    fours = ["4", "4,0", "4.0", "4/5", "4 stars", "Rated 4.0 out of 5", "★★★★☆", "FOUR", "4 - Good", "４", "4e0"]
    assert column("rating", [*fours, "", "n/a", "#DIV/0!", "3-4"])["rating"] == [4] * len(fours) + [None] * 4
    assert "4 stars: rows 14, 15." in caplog.text
    assert column("rating", ["4/5", "3/5", "8/10"])["rating"] == [4, 3, 4]


@pytest.mark.parametrize(
    "answers",
    [
        ["Very poor", "Poor", "Neither good nor poor", "Good", "Very good"],
        ["Very dissatisfied", "Somewhat dissatisfied", "Neutral", "Satisfied", "VERY SATISFIED"],
        ["Extremely unlikely", "Unlikely", "Neither likely or unlikely", "Likely", "Extremely likely"],
    ],
)
@pytest.mark.parametrize("header", ["Rating", "Overall, how was your visit?"])
def test_ratings_in_words(answers, header):
    assert column(header, [*answers * 2, "Don't know"])["rating"] == [1, 2, 3, 4, 5] * 2 + [None]


def test_short_reviews_are_not_ratings_in_words(file):
    assert read(file("stars,said\n5,Very good\n2,Poor\n4,Good\n"))[1] == {"row": 2, "text": "Poor", "rating": 2}


def test_a_code_for_no_answer_is_no_rating(caplog):
    assert column("rating", [*range(1, 11), 99, -99])["rating"] == [*range(1, 11), None, None]
    assert "off the scale or not like 4, 4/5 or 4 stars: rows 11, 12." in caplog.text
    assert column("rating", [10, 20, 50, 100])["rating"] == [10, 20, 50, 100]


def test_months_as_excel_writes_them():
    assert column("Month", ["Jan-24", "Dec-23"], dates=True)["date"] == [date(2024, 1, 1), date(2023, 12, 1)]


def test_a_placeholder_is_no_provider():
    assert column("provider", ["North", "N/A", "-", "Unknown", "NA"])["provider"] == ["North", None, None, None, "NA"]


@pytest.mark.parametrize(
    ("cells", "labels"),
    [
        (["Cost; Staff", "Cost", "None", "-"], [{"Cost", "Staff"}, {"Cost"}, set(), set()]),
        (["Cost, Staff", "Staff"], [{"Cost", "Staff"}, {"Staff"}]),
        (["Food, drink", "Staff"], [{"Food, drink"}, {"Staff"}]),
        (["Food, drink|Staff", "Food"], [{"Food, drink", "Staff"}, {"Food"}]),
    ],
)
def test_labels_as_people_join_them(cells, labels):
    assert [found for _, found in read_examples(pd.DataFrame({"text": "Fine", "features": cells}))] == labels


def test_providers_differing_in_case_or_spacing_are_one():
    cells = ["st mary’s", "St Mary's", "St Mary's", " ST  MARY'S ", "St\u00a0Mary's", " ", "St Mark's"]
    assert column("provider", cells)["provider"] == ["St Mary's"] * 5 + [None, "St Mark's"]


@pytest.mark.parametrize(
    ("options", "rows"),
    [
        ({"where": "hospital=city  general"}, [2, 3]),
        ({"where": ["provider=Riverside", "provider=City General", "rating=2.0", "rating=3"]}, [2, 5]),
        ({"where": {"rating": [1, 5]}}, [3, 4]),
        ({"where": "review="}, [3]),
        ({"since": "2024-02-03", "until": "22 March 2024"}, [2, 3, 4]),
        ({"since": "2024", "until": "2024-02"}, [1, 2, 3]),
        ({"since": datetime(2024, 4, 9, 12)}, [5]),
    ],
)
def test_filters_keep_row_numbers(options, rows):
    assert read(FRAME, **options) == [EXPECTED[row - 1] for row in rows]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"where": "hospital"}, "COLUMN=VALUE"),
        ({"where": "ward=3"}, 'no column "ward"'),
        ({"where": "hospital=Nowhere"}, 'No row passes --where "hospital=Nowhere"'),
        ({"since": "01/02/2024"}, "like 2024-01-31"),
        ({"since": "2025", "until": "2024"}, "swap them"),
        ({"since": "2024", "date": ""}, "need dates"),
    ],
)
def test_bad_filters(options, message):
    with pytest.raises(OnsiError, match=message):
        read(FRAME, **options)


def test_several_texts_are_joined():
    frame = pd.DataFrame({"title": ["Café", None], "body": ["Good", "Bad"], "features": ["Food", ""]})
    assert read(frame, text=["title", "body"], extra=["features"]) == [
        {"row": 1, "text": "Café\nGood", "part_starts": [0, 6], "features": "Food"},
        {"row": 2, "text": "\nBad", "part_starts": [0, 1], "features": ""},
    ]


def test_examples(file):
    path = file("Text,Features\n'- cold food,Food | Time\nFine,\n,Food\nNone,None\n")
    assert read_examples(path) == [("- cold food", {"Food", "Time"}), ("Fine", set()), ("None", set())]
    assert read_examples(pd.DataFrame({"text": ["a"], "features": [["B", "C"]]})) == [("a", {"B", "C"})]
    with pytest.raises(OnsiError, match='"text" and "features"'):
        read_examples(FRAME)


@given(
    st.lists(
        st.text().filter(lambda text: "text" not in text.lower()) | st.text(",;\"'\t|\n\r =-1`a"),
        min_size=1,
        max_size=6,
    ),
    st.booleans(),
)
def test_any_text_comes_back_from_a_csv(tmp_path_factory, texts, alone):
    path = tmp_path_factory.mktemp("any") / "any.csv"
    rows = [[text] if alone else [text, "4"] for text in texts]
    path.write_bytes(delimited([["text"] if alone else ["text", "stars"], *rows]).encode())
    assert [row["text"] for row in read(path)] == texts
