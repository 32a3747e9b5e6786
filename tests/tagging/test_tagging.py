"""`onsi tag`, to files and folders, alone and on a cluster."""

import io
import os
import signal
import socket
import subprocess
import sys
from types import SimpleNamespace

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import onsi
from onsi.ontology.model import Feature, Ontology, Opinion, Term
from onsi.ontology.storage import save_built
from onsi.output.writing import write_table
from onsi.reviews.reading import read_table
from onsi.tagging import partitions
from onsi.tagging.batches import as_frame, in_parallel
from onsi.tagging.tagging import open_tagging

TERMS = {"Staff": ["nurse", "communication"], "Food": ["food", "café"], "Time": ["wait"]}
REVIEWS = pd.DataFrame(
    [
        ("The nurses were lovely but the food was cold", "North", 4, "25/01/2024"),
        ("", "north", 5, "01/02/2024"),
        ("n/a", "South", 3, "02/02/2024"),
        ("La food estaba muy mala", "South", 1, "03/03/2024"),
        ("Parking, parking and the lifts", "SOUTH ", 2, "04/03/2024"),
        ("=😀 lovely café. Cold food. Lovely food", "South", None, ""),
    ],
    columns=["review", "hospital", "stars", "date"],
)


def ontology():
    features = [Feature(label, list(map(Term, terms)), terms[0]) for label, terms in TERMS.items()]
    return Ontology(features, [Opinion("lovely", 1), Opinion("cold", -1)])


def tag_reviews(*arguments, **options):
    """All that one pass gives an analysis."""
    tagging = open_tagging(*arguments, **options)
    tables = zip(*((batch.reviews(), batch.mentions()) for batch in tagging.batches), strict=True)
    reviews, mentions = (as_frame(pa.concat_tables(parts)) for parts in tables)
    return SimpleNamespace(reviews=reviews, mentions=mentions, summary=tagging.summary)


@pytest.fixture
def model(tmp_path):
    save_built(ontology(), tmp_path / "model.owl")
    return tmp_path / "model.owl"


@pytest.fixture
def reviews(tmp_path):
    REVIEWS.to_csv(tmp_path / "reviews.csv", index=False)
    return tmp_path / "reviews.csv"


def test_tag_writes_mentions_and_accounts_for_every_row(cli, model, reviews):
    with reviews.open("a") as file:
        file.write("cold, food,North,1,\n")
    run = cli("tag", model, reviews)
    mentions = pd.read_csv(io.StringIO(run.out))
    assert ",".join(mentions) == "row,feature,score,sentiment,start,end,quote,terms,opinion,point,provider,date,rating"
    assert list(zip(mentions.row, mentions.feature, mentions.sentiment > 0, strict=True)) == [
        (1, "Staff", True), (1, "Food", False), (6, "Food", True), (6, "Food", False), (6, "Food", True),
    ]  # fmt: skip
    assert mentions.fillna("").iloc[1, 4:].tolist() == [
        27,
        44,
        "the food was cold",
        "food",
        "complaint",
        "",
        "North",
        "2024-01-25",
        4,
    ]
    assert run.err.splitlines() == [
        f'{reviews}: text "review", provider "hospital", date "date", rating "stars".',
        "Malformed (more cells than the header) and left out: row 7.",
        "7 rows read: 2 tagged, 1 untagged, 1 empty, 1 non-answer, 1 not English, 1 malformed.",
        "Commonest unknown terms: parking (2), lift (1).",
    ]


def test_reading_options_reach_the_reader(cli, model, reviews):
    run = cli(
        "tag", model, reviews, "--text", "review", "--text", "2", "--where", "hospital=south", "--since", "2024-03"
    )
    assert "2 rows read" in run.err


def test_unsettled_dates_are_passed_on_as_written(model):
    frame = pd.DataFrame({"text": ["Cold food"], "date": ["01/02/2024"]})
    assert onsi.tag(model, frame)["date"].tolist() == ["01/02/2024"]
    assert "date" not in tag_reviews(model, frame).mentions


def test_wide(cli, model, reviews, tmp_path):
    assert cli("tag", model, reviews, "--wide", "-o", tmp_path / "wide.xlsx").code == 0
    header, *rows = openpyxl.load_workbook(tmp_path / "wide.xlsx").active.values
    assert (header[:4], set(header[4:])) == (tuple(REVIEWS), set(TERMS))
    assert [row[0] or "" for row in rows] == REVIEWS["review"].tolist()
    assert rows[4] == ("Parking, parking and the lifts", "SOUTH ", 2, "04/03/2024", None, None, None)
    food = onsi.tag(model, reviews).query("feature == 'Food'").groupby("row").sentiment.mean()
    assert [row[header.index("Food")] for row in rows] == [food[1], None, None, None, None, round(food[6], 3)]


def test_wide_keeps_a_frame_as_it_is():
    frame = REVIEWS.assign(Food=range(6)).set_axis(list("aabbcc"))
    wide = onsi.tag(ontology(), frame, wide=True, where={"hospital": "south"})
    assert_frame_equal(wide[frame.columns], frame.iloc[2:])
    assert wide["Food (feature)"].notna().tolist() == [False, False, False, True]


def test_no_input_is_overwritten(cli, model, reviews, tmp_path):
    (tmp_path / "link.csv").symlink_to(reviews)
    before = reviews.read_bytes()
    for output in (reviews, tmp_path / "link.csv", tmp_path, model):
        assert cli("tag", model, reviews, "-o", output).code == 1
    assert reviews.read_bytes() == before


def test_questions_lean_the_sentiment():
    asks = ["How could we improve?", "What did we do well?"]
    by_row = pd.DataFrame({"question": [*asks, asks[0]], "answer": ["Communication", "Communication", "Nothing"]})
    by_column = pd.DataFrame([["Café communication", "Lovely nurses"], ["", "Communication"]], columns=asks)
    assert (onsi.tag(ontology(), by_row).sentiment > 0).tolist() == [False, True]
    staff = onsi.tag(ontology(), by_column, text=asks).query("feature == 'Staff'")
    assert staff.sentiment.map(lambda value: (value > 0) - (value < 0)).tolist() == [-1, 1, 1]


@pytest.mark.parametrize("texts", [[], [""], ["Nothing relevant here"]])
def test_nothing_to_tag(model, tmp_path, texts):
    assert onsi.tag(model, texts).shape == (0, 10)
    assert len(onsi.tag(model, texts, wide=True)) == len(texts)
    for name in ("a.csv", "a.xlsx", "a.jsonl", "a.parquet", "folder/"):
        assert onsi.tag(model, texts, output=f"{tmp_path}/{name}").read == len(texts)


def test_many_batches_come_out_in_order():
    texts = [f"Review {n}: {'cold food' if n % 3 else 'a long wait'}" for n in range(100_000)]
    mentions = onsi.tag(ontology(), texts)
    assert mentions.row.tolist() == list(range(1, 100_001))
    assert mentions.feature.tolist() == ["Food" if n % 3 else "Time" for n in range(100_000)]


def test_threads_read_only_a_little_ahead():
    numbers = iter(range(1_000))
    assert next(in_parallel(str, numbers)) == "0"
    assert next(numbers) < 12


@pytest.mark.parametrize("pair", [("csv", "parquet"), ("parquet", "csv"), ("jsonl", "jsonl")])
def test_tagging_file_to_file_needs_no_pandas(model, tmp_path, pair):
    source, output = tmp_path / f"in.{pair[0]}", tmp_path / f"out.{pair[1]}"
    write_table(REVIEWS, source)
    script = "import sys, onsi; onsi.tag(*sys.argv[1:3], output=sys.argv[3]); sys.exit('pandas' in sys.modules)"
    subprocess.run([sys.executable, "-c", script, model, source, output], check=True)


WORDS = st.sampled_from([" food ", " the nurses ", " café ", ". ", " but ", "\r\n", "=", " lovely "])


@given(
    st.lists(st.lists(st.text(max_size=4) | WORDS, max_size=12).map("".join), max_size=4),
    st.sampled_from(["csv", "xlsx", "jsonl", "parquet"]),
)
def test_a_quote_is_its_span_in_any_text_and_format(tmp_path_factory, texts, suffix):
    texts, path = [*texts, "the food"], tmp_path_factory.mktemp("out") / f"mentions.{suffix}"
    mentions = onsi.tag(ontology(), texts)
    assert [texts[m.row - 1][m.start : m.end] for m in mentions.itertuples()] == mentions.quote.tolist()
    onsi.tag(ontology(), texts, output=path)
    assert read_table(path)["quote"].to_pylist() == mentions.quote.tolist()


@settings(max_examples=4)
@given(st.lists(st.text(max_size=6) | WORDS, min_size=20, max_size=40))
def test_any_text_goes_through_build_tag_and_export(tmp_path_factory, noise):
    folder, subjects = tmp_path_factory.mktemp("any"), ["nurse doctor", "food meal", "bill price"]
    verdicts = "good bad nice awful lovely terrible wonderful poor excellent horrible".split()
    texts = [f"The {subjects[n % 3]} was {verdicts[n % 10]}. {noise[n % len(noise)]}{noise[n % 7]}" for n in range(30)]
    onsi.build(texts, output=folder / "any.owl", method="classic", k=3)
    onsi.tag(folder / "any.owl", texts, output=folder / "any.csv")
    mentions = read_table(folder / "any.csv").to_pylist()
    assert mentions
    assert all(texts[int(m["row"]) - 1][int(m["start"]) : int(m["end"])] == m["quote"] for m in mentions)


def assert_same(found, expected):
    assert_frame_equal(found.reviews, expected.reviews)
    assert_frame_equal(found.mentions, expected.mentions)
    assert str(found.summary).splitlines()[0] == str(expected.summary).splitlines()[0]


@pytest.mark.parametrize("options", [{}, {"quotes": False}, {"where": "provider=south"}, {"until": "2024-02"}])
def test_a_folder_stands_in_for_the_reviews(cli, model, reviews, tmp_path, options):
    for _ in range(2):
        assert cli("tag", model, reviews, "-o", f"{tmp_path}/out/").code == 0
    for source in (tmp_path / "out", f"{tmp_path}/out/*.parquet"):
        assert_same(tag_reviews(model, source, **options), tag_reviews(model, reviews, **options))
    assert len(pd.read_parquet(tmp_path / "out")) == 5


def test_a_folder_is_checked(model, reviews, tmp_path):
    folder, edited = tmp_path / "out", ontology()
    onsi.tag(model, reviews, output=f"{folder}/")
    edited.features[0].terms[0].weight = 2
    with pytest.raises(onsi.OnsiError, match="another ontology"):
        tag_reviews(edited, folder)
    with pytest.raises(onsi.OnsiError, match="give --text to `onsi tag`"):
        tag_reviews(model, folder, text="quote")
    (folder / "notes.txt").write_text("mine")
    with pytest.raises(onsi.OnsiError, match="something other than mentions"):
        onsi.tag(model, reviews, output=folder)
    (folder / "part-000000.parquet").unlink()
    with pytest.raises(onsi.OnsiError, match="missing or damaged"):
        tag_reviews(model, folder)


@pytest.fixture
def files(tmp_path):
    """Only the last file settles the dates, and the later ones spell the providers otherwise."""
    (tmp_path / "reviews").mkdir()
    for number in range(8):
        frame = pd.concat([REVIEWS] * 400 * (number != 3) or [REVIEWS[:0]], ignore_index=True)
        frame["date"] = frame["date"].replace("25/01/2024", "25/01/2024" if number == 7 else "05/01/2024")
        frame["hospital"] = frame["hospital"].replace("North", "East" if number < 2 else "EAST")
        frame.to_parquet(tmp_path / f"reviews/{number}.parquet")
    return f"{tmp_path}/reviews/*.parquet"


@pytest.fixture(scope="module")
def cluster():
    from distributed import LocalCluster

    settings = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **settings) as cluster:
        yield cluster


def test_a_dask_frame_gives_the_local_mentions(model, files, tmp_path):
    import dask.dataframe as dd

    frame = dd.read_parquet(files)
    assert_frame_equal(onsi.tag_partitions(model, frame).compute().reset_index(drop=True), onsi.tag(model, files))
    written = onsi.tag_partitions(model, frame, output=tmp_path / "out")
    assert len(written) == 7 * 400 * 5
    assert_same(tag_reviews(model, tmp_path / "out"), tag_reviews(model, files))


def test_a_cluster_gives_the_local_result(cli, model, files, tmp_path, cluster):
    run = cli("tag", model, files, "-o", tmp_path / "out", "--scheduler", cluster.scheduler_address)
    assert (run.code, run.err) == (0, cli("tag", model, files).err)
    assert_same(tag_reviews(model, tmp_path / "out", dates=True), tag_reviews(model, files, dates=True))
    assert cli("rank", model, tmp_path / "out").out == cli("rank", model, files).out != ""
    assert cli("report", model, tmp_path / "out", "-o", tmp_path / "report.html").code == 0


def test_a_worker_killed_while_it_writes_changes_nothing(model, files, tmp_path, cluster):
    victim = tmp_path / "victim"

    def die_once_in_the_fifth_part():
        write_part = partitions.write_part

        def dying(batches):
            yield from batches
            victim.write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)

        partitions.write_part = lambda folder, number, batches: write_part(
            folder, number, dying(batches) if number == 4 and not victim.exists() else batches
        )

    with cluster.get_client() as client:
        pids = client.run(os.getpid).values()
        client.run(die_once_in_the_fifth_part)
    onsi.tag(model, files, output=tmp_path / "out", scheduler=cluster.scheduler_address)
    assert int(victim.read_text()) in pids
    assert_same(tag_reviews(model, tmp_path / "out"), tag_reviews(model, files))
    assert not list(tmp_path.rglob("*.tmp"))


def test_cluster_errors_are_plain(cli, model, reviews, tmp_path, cluster, monkeypatch):
    (tmp_path / "torn.parquet").write_bytes(b"PAR1")
    run = cli(
        "tag",
        model,
        reviews,
        tmp_path / "torn.parquet",
        "-o",
        tmp_path / "out",
        "--scheduler",
        cluster.scheduler_address,
    )
    assert "incomplete Parquet" in run.err
    assert "writes a folder" in cli("tag", model, reviews, "--scheduler", cluster.scheduler_address).err
    monkeypatch.setattr(partitions, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        assert "No Dask scheduler" in cli("tag", model, reviews, "-o", tmp_path / "out", "--scheduler", address).err
    assert not (tmp_path / "out").exists()


def test_a_folder_named_like_standard_output_is_not_written(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "-").mkdir()
    onsi.tag(ontology(), ["lovely nurse"], output="-")
    assert '1,"Staff"' in capsys.readouterr().out
