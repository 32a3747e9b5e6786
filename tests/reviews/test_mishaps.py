"""Files that were joined, copied or passed through a spreadsheet. All texts are model-written."""

import io
import random
from datetime import date, timedelta

import numpy as np
import openpyxl
import pandas as pd
import pytest

import onsi
from onsi import OnsiError
from onsi.core.files import shipped
from onsi.reviews.reading import open_reviews
from onsi.reviews.repeats import REPEATED

ONTOLOGY = shipped("ontologies") / "ds1.owl"
LONG = "The bill was outrageous and they charged me for a test that I never had."


def export(size=60, seed=0):
    """Long reviews that all differ, and short ones that do not."""
    pick = random.Random(seed).choice
    texts = [
        pick([f"On visit {seed}-{n} the nurses were kind, but we waited hours for a bed.", "Good"]) for n in range(size)
    ]
    days = [date(2024, 1, 1) + timedelta(7 * n) for n in range(size)]
    places = [pick(["North", "South"]) for _ in texts]
    return pd.DataFrame({"review": texts, "hospital": places, "rating": [1 + n % 5 for n in range(size)], "date": days})


def values(source, name, **options):
    return open_reviews(source, **options).table()[name].to_pylist()


def repeated(source, **options):
    return [row for row, flag in enumerate(values(source, REPEATED, **options), 1) if flag]


@pytest.fixture
def files(tmp_path):
    def write(*contents):
        paths = [tmp_path / f"{letter}.csv" for letter in "abc"[: len(contents)]]
        for path, content in zip(paths, contents, strict=True):
            path.write_text(content if isinstance(content, str) else content.to_csv(index=False), encoding="utf-8")
        return paths

    return write


def having(name, cells):
    return pd.DataFrame({"text": "Good food", name: cells})


@pytest.mark.parametrize(
    ("scale", "codes"),
    [
        (range(1, 6), [9]),
        (range(1, 6), [0]),
        (range(1, 6), [-1]),
        (range(1, 6), [8, 9, 0, 99, -9]),
        (range(1, 8), [9]),
        (range(11), [-1, 99]),
        (range(0, 101, 10), [999, -1]),
        ([2, 4, 8, 9, 10], []),
        (range(1, 10), []),
        (range(5), []),
        (range(-2, 3), [9]),
    ],
)
def test_codes_for_no_answer(scale, codes, caplog):
    assert values(having("rating", [*scale] * 5 + codes), "rating") == [*scale] * 5 + [None] * len(codes)
    assert ("Ratings left blank" in caplog.text) == bool(codes)


def test_the_scale_is_judged_by_all_rows():
    ratings = sorted([*range(1, 11)] * 300)
    assert values(having("rating", ratings), "rating") == ratings


@pytest.mark.parametrize("factor", [2, 20])
def test_two_scales_become_the_first(files, factor, caplog):
    five = export(20)
    paths = files(five, export(20, 1).assign(rating=five["rating"] * factor))
    assert values(paths, "rating") == [*five["rating"]] * 2
    assert f"up to {5 * factor} in {paths[1]}" in caplog.text
    assert values(paths[::-1], "rating") == [*five["rating"] * factor] * 2


@pytest.mark.parametrize("step", [1, -1])
def test_two_scales_in_one_file_are_refused(step):
    five, ten = [4, 5, 1, 3, 5] * 10, [8, 10, 4, 9] * 10
    with pytest.raises(OnsiError, match=r"two scales, as only rows (51 to 90|1 to 40) go past 5"):
        open_reviews(having("rating", (five + ten)[::step]))
    ratings = sorted(five + ten)[::step]
    assert values(having("rating", ratings), "rating") == ratings


def test_a_few_low_ratings_are_no_other_scale(files):
    ten = [2, 4, 6, 8, 10, 9]
    assert values(files(having("rating", [3, 5]), having("rating", ten)), "rating") == [3, 5, *ten]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("voted_up", [True, False]),
        ("Recommended", ["yes", "no"]),
        ("rating", ["👍", "👎"]),
        ("thumbs", ["up", "down"]),
        ("recommended", [1, 0]),
        ("Would you recommend us?", ["Yes", "No"]),
    ],
)
def test_thumbs(name, cells):
    frame = having(name, cells * 6).assign(verified=True, thumbsUpCount=0)
    assert values(frame, "rating") == [1, 0] * 6
    assert values(frame.assign(stars=4), "rating") == [4] * 12


def test_thumbs_and_stars_are_not_pooled(files):
    with pytest.raises(OnsiError, match=r"up to 5 in .*a\.csv and up to 1 in .*b\.csv"):
        open_reviews(files(export(), having("voted_up", [True, False] * 5)))


@pytest.mark.parametrize("turned", [date(2024, 3, 5), "03-May", "Mar-05", "3/5/2024", 45356])
def test_scores_that_became_dates(turned, caplog):
    assert values(having("rating", [4, turned, turned] * 4), "rating") == [None] * 12
    assert "turned scores like 3/5 into dates" in caplog.text


@pytest.mark.parametrize("pattern", ["%y-%m-%d", "%y/%m/%d", "%y.%m.%d %H:%M", "%d-%m-%y", "%m/%d/%y"])
def test_years_of_two_digits(pattern):
    days = [date(2021, 12, 31) + timedelta(9 * n) for n in range(60)]
    cells = [day.strftime(pattern) for day in days]
    assert values(having("date", cells), "date", dates=True) == days
    assert values(having("date", [*cells, cells[0].replace("12", "02")]), "date", dates=True) == [*days, None]


def test_a_year_that_may_come_first_is_asked_about():
    frame = having("date", ["24-01-13", "24-02-15", "24-03-20"])
    with pytest.raises(OnsiError, match=r"day or the year first.*--date-format"):
        open_reviews(frame, dates=True)
    assert values(frame, "date", date_format="%y-%m-%d")[0] == date(2024, 1, 13)


def written(days, pattern):
    return having("date", [day.strftime(pattern) for day in days])


def test_each_file_has_its_own_order(files):
    days, few = list(export()["date"]), [date(2025, 3, 1), date(2025, 3, 2)]
    assert values(files(written(days, "%d/%m/%Y"), written(days, "%m/%d/%Y")), "date") == days * 2
    assert values(files(written(days, "%d/%m/%Y"), written(few, "%d/%m/%Y")), "date") == days + few
    paths = files(written(days, "%d/%m/%Y"), written(few, "%m/%d/%Y"))
    with pytest.raises(OnsiError, match=r"b\.csv could have the day or the month first"):
        open_reviews(paths, dates=True)
    assert values(paths, "date", date_format="%m/%d/%Y") == days + few


@pytest.mark.parametrize("pattern", ["%d/%m/%Y", "%m/%d/%Y %H:%M"])
def test_dates_that_a_spreadsheet_swapped(tmp_path, pattern, caplog):
    frame = export()
    cells = [date(day.year, day.day, day.month) if day.day <= 12 else day.strftime(pattern) for day in frame["date"]]
    frame.assign(date=cells).to_excel(tmp_path / "a.xlsx", index=False)
    assert values(tmp_path / "a.xlsx", "date") == list(frame["date"])
    assert "swapped the day and month" in caplog.text
    mixed = [day if n % 2 else day.strftime(pattern) for n, day in enumerate(frame["date"])]
    assert values(frame.assign(date=mixed), "date") == list(frame["date"])


@pytest.mark.parametrize(
    ("name", "cells", "month"),
    [
        ("date", [2023, 2024], 1),
        ("Year", [2023.0, 2024.0], 1),
        ("Year", ["2023/24", "2024-2025"], 1),
        ("Quarter", ["Q2 2023", "2024-Q2"], 4),
        ("date", pd.PeriodIndex(["2023-05", "2024-05"], freq="M"), 5),
        ("date", pd.PeriodIndex(["2023Q3", "2024Q3"], freq="Q"), 7),
    ],
)
def test_a_period_is_its_first_day(name, cells, month, tmp_path):
    having(name, cells).to_parquet(tmp_path / "a.parquet")
    for source in (having(name, cells), tmp_path / "a.parquet"):
        assert values(source, "date", dates=True) == [date(2023, month, 1), date(2024, month, 1)]
        assert values(source, "row", until=pd.Period("2023Q3")) == [1]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("columns", [["id"], ["date"], ["hospital", "rating"]])
def test_overlapping_exports_count_once(files, seed, columns):
    whole = export(seed=seed).assign(id=range(60))
    first, second = whole[:40][["review", *columns]], whole[20:][["review", *columns]]
    for source in (files(first, second), pd.concat([first, second])):
        wrong = set(repeated(source)) ^ set(range(41, 61))
        # With no id or date, a short answer at the edge of the overlap could be anybody's.
        assert {pd.concat([first, second])["review"].iloc[row - 1] for row in wrong} <= {"Good"}
        assert len(wrong) <= {"id": 0, "date": 3}.get(columns[0], 7)
    assert repeated(source, repeats="keep") == []


def test_an_overlap_may_be_sorted_and_spelt_otherwise(files):
    whole = export().assign(id=range(60))
    later = whole[20:].sample(frac=1, random_state=0)
    later["date"] = [day.strftime("%d/%m/%Y") for day in later["date"]]
    assert len(repeated(files(whole[:40], later))) == 20


def test_copies_are_found_across_partitions():
    import dask.dataframe as dd

    frame = export().assign(id=range(60), date="2024-01-01")
    twice = dd.from_pandas(pd.concat([frame, frame], ignore_index=True), npartitions=3)
    assert list(onsi.tag_partitions(ONTOLOGY, twice).compute()["row"]) == list(onsi.tag(ONTOLOGY, frame)["row"])


def test_ids_may_start_again_in_each_file(files):
    later = export(seed=1).assign(id=range(60), date=date(2026, 1, 1))
    assert repeated(files(export().assign(id=range(60)), later)) == []


def with_ids(frame, name="id", start=1):
    return frame.assign(**{name: range(start, start + len(frame))})


@pytest.mark.parametrize("change", [{"review": LONG}, {"rating": 5}, {"review": "Good", "date": date(2025, 6, 1)}])
@pytest.mark.parametrize("start", [0, 20])
def test_an_edited_review_counts_once_as_the_later_export_has_it(files, change, start):
    whole = with_ids(export())
    whole.loc[25, "review"] = "The first visit was fine."
    later = whole.copy()
    later.loc[25, list(change)] = list(change.values())
    for order in (1, -1):
        paths = files(*[whole[:40], later[start:]][::order])
        counted = open_reviews(paths).table().to_pandas().query("text != ''").sort_values("date")
        wanted = later.sort_values("date")
        assert (list(counted["text"]), list(counted["rating"])) == (list(wanted["review"]), list(wanted["rating"]))
    assert repeated(paths, repeats="keep") == []


def test_without_dates_the_last_file_has_the_version_that_counts(files):
    first = with_ids(export(30).drop(columns="date"))
    versions = [first.assign(review=first["review"].mask(first["id"] == 3, text)) for text in ("Bad", "Fair", "Fine")]
    assert repeated(files(*versions)) == [3, *range(31, 63), *range(64, 91)]


@pytest.mark.parametrize(("name", "old"), [("reviewId", [8]), ("id", []), ("respondent_id", [])])
def test_an_export_of_only_what_changed_needs_ids_that_are_named_as_reviews(files, name, old):
    whole = export().assign(**{name: [f"{n * 7919:x}-c0ffee" for n in range(60)]})
    assert repeated(files(whole[:40], pd.concat([whole[7:8].assign(review=LONG), whole[40:]]))) == old


@pytest.mark.parametrize("seed", range(20))
def test_numbers_of_rows_never_make_two_reviews_one(files, seed):
    draw, whole = random.Random(seed), export(seed=seed).assign(hospital="North")
    whole["review"] = [text if text != "Good" or seed % 2 else f"Good {n}" for n, text in enumerate(whole["review"])]
    earlier = whole[:40].drop(draw.sample(range(40), draw.randrange(2)))
    later = whole.drop(draw.sample(range(draw.choice([0, 30, 38]), 40), draw.randint(1, 2)))
    for pair in (earlier, later), (earlier[::-1], later[::-1]), (earlier, export(seed=99).assign(hospital="North")):
        both, paths = pd.concat(pair), files(*(with_ids(frame, "review_id") for frame in pair))
        counted = both.reset_index(drop=True).drop([row - 1 for row in repeated(paths)])
        assert len(counted.drop_duplicates()) == len(both.drop_duplicates())


def test_a_respondents_answers_each_count(files):
    first = with_ids(export().assign(hospital="North"), start=100)
    again = first[5:6].assign(review=LONG)
    named = [frame.rename(columns={"id": "respondent_id"}) for frame in (first[:40], pd.concat([again, first[20:]]))]
    assert repeated(files(*named)) == list(range(42, 62))
    # The file itself shows that an id may have two answers.
    twice = pd.concat([again, first[20:], first[50:51].assign(review="Rude")])
    assert repeated(files(first[:40], twice)) == list(range(42, 62))
    asked = [first[:40].assign(question="How was it?"), again.assign(question="Why?")]
    assert repeated(files(asked[0], pd.concat([asked[1], asked[0][20:]]))) == list(range(42, 62))


@pytest.mark.parametrize("columns", [["review"], ["review", "hospital", "rating", "date"]])
def test_a_pasted_review_counts_once_and_short_answers_each(columns):
    frame = export(150)[columns]
    frame.loc[60:119, "review"], frame.loc[120:, "review"] = LONG, "Parking"
    assert repeated(frame) == list(range(62, 121))


def test_people_may_say_the_same():
    texts = list(export()["review"])
    assert repeated(texts * 3) == repeated(texts * 2) == repeated([*texts, *[LONG] * 5]) == []
    stock = random.Random(0).choices([f"{LONG} It was ward {n}." for n in range(12)], k=600)
    assert repeated(pd.DataFrame({"text": stock, "date": "2024-01-01", "rating": 4})) == []


def test_a_filter_does_not_lose_a_review_to_a_row_that_it_leaves_out():
    frame = pd.concat([export().assign(id=range(60), wave=wave) for wave in "ab"])
    assert repeated(frame, where="wave=b") == []


def test_every_row_is_in_one_count(files, tmp_path, caplog):
    frame = export().assign(id=range(60))
    (path,) = files(frame.to_csv(index=False) + frame[:25].to_csv(index=False))
    summary = onsi.tag(ONTOLOGY, path, output=tmp_path / "mentions.csv")
    assert (summary.read, summary.repeated, summary.empty) == (86, 26, 0)
    assert "26 repeated" in str(summary)
    assert "rows 62, 63, 64, 65, 66 and 20 more" in caplog.text
    assert list(pd.read_csv(tmp_path / "mentions.csv")["row"]) == list(onsi.tag(ONTOLOGY, frame)["row"])
    assert len(onsi.tag(ONTOLOGY, path, wide=True)) == 86


@pytest.mark.parametrize(
    "second",
    ["review,hospital\nBad,South", '\ufeff"Review","Hospital"\nBad,South', "hospital,review\nSouth,Bad"],
)
def test_a_header_that_comes_again(files, second):
    paths = files(f"review,hospital\nGood,North\n{second}\n")
    assert (values(paths, "text"), values(paths, "provider")) == (["Good", "", "Bad"], ["North", None, "South"])
    assert repeated(paths) == [2]
    assert repeated(pd.DataFrame({"review": ["Good", "review"], "hospital": ["North", "hospital"]})) == [2]


def test_merged_cells(tmp_path):
    book = openpyxl.Workbook()
    rows = [["Spring survey"], ["hospital", "review"], ["North", "Good"], [None, "Bad"], [], [None, "Fair"]]
    for row in rows:
        book.active.append([None, *row])
    for cells in ("B1:C1", "B3:B5", "C4:C5"):
        book.active.merge_cells(cells)
    book.save(tmp_path / "a.xlsx")
    assert values(tmp_path / "a.xlsx", "provider") == ["North", "North", "North", None]
    assert values(tmp_path / "a.xlsx", "text") == ["Good", "Bad", "", "Fair"]


@pytest.mark.parametrize("line", ["{},North", "North;{}", "1\t{}\t4", "{}"])
def test_two_stray_quotation_marks(files, line, caplog):
    texts = ["Good", '"Seen at once', "Kind staff", "Cold food", "Long wait", 'The screen is 3"', "Fine"]
    header = line.format("review").replace("North", "hospital").replace("1", "id").replace("4", "stars")
    assert values(files("\n".join([header, *map(line.format, texts)])), "text") == texts
    assert "stray quotation mark) but read: row 2." in caplog.text


def test_paragraphs_stay_one_review(files):
    text = "Good, but slow\nKind, but busy\nClean, but cold\nCheap, but far"
    assert values(files(pd.DataFrame({"hospital": "North", "review": [text, "Fine"]})), "text") == [text, "Fine"]


def test_the_title_may_be_the_only_text():
    titles = ["we were in and out", "nobody told us a thing", "the seats were filthy", "a kind and quick crew"]
    frame = pd.DataFrame({"Title": titles, "Route": [f"{n}ford to Leeds via York" for n in ("Ash", "Il", "Ox", "Bed")]})
    assert values(frame, "text") == titles
    with pytest.raises(OnsiError, match=r'(?s)"Title".*"Seat"'):
        open_reviews(frame.assign(Seat=[f"window seat in row {n}" for n in range(4)]))


def test_long_ids_stay_whole_beside_a_blank():
    assert values(having("id", [12345678901, None, 1e16, 2.5]), "id") == ["12345678901", None, f"{10**16}", "2.5"]


def test_open_files_and_tables_in_parts(files):
    (path,) = files(export())
    expected = open_reviews(path).table()
    with path.open(encoding="utf-8") as text, path.open("rb") as binary, pd.read_csv(path, chunksize=25) as parts:
        for source in (text, binary, io.StringIO(path.read_text("utf-8")), parts, iter([export()[:9], export()[9:]])):
            assert open_reviews(source).table().to_pylist() == expected.to_pylist()
    with pytest.raises(OnsiError, match="pass its path"):
        open_reviews(text)
    with path.open() as text, pytest.raises(OnsiError, match="also an input"):
        onsi.tag(ONTOLOGY, text, output=path)


@pytest.mark.parametrize("wanted", [np.array([1, 2]), pd.Series([1.0, 2.0]), range(1, 3), pd.Index([2, 1])])
def test_several_values_in_where(wanted):
    assert values(export(7), "row", where={"rating": wanted}) == [1, 2, 6, 7]
