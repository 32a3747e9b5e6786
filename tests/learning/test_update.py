import pandas as pd
import pytest

import onsi

FEATURES = "Cost; Staff; Waiting time; Treatment; Nursing"


@pytest.fixture(scope="module")
def first_build(ds1, tmp_path_factory):
    return onsi.build(ds1.review[:200], tmp_path_factory.mktemp("first") / "x.owl", features=FEATURES).origin.data


@pytest.fixture
def path(first_build, tmp_path):
    (tmp_path / "x.owl").write_bytes(first_build)
    return tmp_path / "x.owl"


def tags(model, text):
    return onsi.tag(model, [text]).feature.tolist()


def test_an_unknown_term_is_added_to_its_feature(cli, ds1, tmp_path):
    onsi.build(ds1.review[:200], path := tmp_path / "x.owl", features=FEATURES, catalogue="none")
    newer = [f"The {word} was {amount}." for word in ("tariff", "price") for amount in ("steep", "too high", "cheap")]
    pd.DataFrame({"text": [*ds1.review[200:400], *newer]}).to_csv(tmp_path / "new.csv", index=False)
    before = path.read_bytes()
    assert tags(path, "the tariff") == []
    assert "tariff" in cli("update", path, tmp_path / "new.csv", "--dry-run").out
    assert path.read_bytes() == before
    assert cli("update", path, tmp_path / "new.csv").code == 0
    assert tags(path, "the tariff") == ["Cost"]


def test_every_correction_survives_two_updates(path, ds1):
    with onsi.edit(path) as editor:
        editor.rename("Cost", "Money")
        editor.merge("Nursing", into="Staff")
        editor.move_term("queue", to="Staff")
        editor.drop_term("bill")
        editor.reweight("delay", 0.25)
        editor.drop_opinion("rude")
    for rows in (ds1.review[200:800], ds1.review[800:]):
        assert not onsi.update(path, rows).changes.empty
    model = onsi.load(path)
    assert sorted(feature.label for feature in model.features) == ["Money", "Staff", "Treatment", "Waiting time"]
    assert tags(model, "the price") == ["Money"]
    assert tags(model, "the nursing") == tags(model, "the queues") == ["Staff"]
    assert not [term for feature in model.features for term in feature.terms if term.label in ("bill", "bills")]
    assert tags(model, "the bills") == []
    assert [term.weight for term in model.feature("Waiting time").terms if term.label == "delay"] == [0.25]
    assert "rude" not in {opinion.label for opinion in model.opinions}
    assert path.stat().st_size <= 2_000_000


def test_a_new_subject_is_only_proposed_until_accepted(path, ds1, meals):
    newer = [*ds1.review[200:300], *meals]
    proposals = onsi.update(path, newer).proposals
    name = proposals.feature[proposals.terms.str.contains("soup|lunch|dinner")].iloc[0]
    assert onsi.load(path).find(name) is None
    onsi.update(path, newer, accept=name)
    assert tags(path, "the lunch") == [name]
    with onsi.edit(path) as editor:
        editor.drop_feature(name)
    assert name not in set(onsi.update(path, newer).proposals.feature)
    with pytest.raises(onsi.OnsiError, match="not among the features proposed"):
        onsi.update(path, newer, accept="Unicorns")


def test_a_sample_can_be_corrected_and_learned_from(cli, path, ds1, ds1_path, tmp_path):
    assert cli("sample", path, ds1_path, "-n", "300", "-o", tmp_path / "e.csv").code == 0
    rows = pd.read_csv(tmp_path / "e.csv", keep_default_na=False)
    assert len(set(rows.text)) == 300
    assert set(filter(None, rows.features[0].split("|"))) == set(tags(path, rows.text[0]))
    rows.loc[rows.text.str.contains("(?i)toilet|bathroom"), "features"] += "|Toilets"
    rows.to_csv(tmp_path / "e.csv", index=False)
    assert not set(onsi.sample(path, ds1_path, examples=tmp_path / "e.csv").text) & set(rows.text)
    assert cli("update", path, ds1_path, "--examples", tmp_path / "e.csv").code == 0
    assert tags(path, "the bathroom") == ["Toilets"]


def test_plain_reviews_do_not_undo_what_examples_taught(ds1):
    taught = onsi.build(ds1.review[:200], examples=ds1[:200].rename(columns={"review": "text"}))
    assert "term reweighted" not in set(onsi.update(taught, ds1.review[200:]).changes.change)


def test_an_added_feature_that_the_reviews_lack_does_not_swell(path, ds1):
    with onsi.edit(path) as editor:
        editor.add_feature("Bluetooth")
    for rows in (ds1.review[200:800], ds1.review[800:]):
        onsi.update(path, rows)
    assert (onsi.tag(path, ds1.review).feature == "Bluetooth").sum() < len(ds1) / 100
