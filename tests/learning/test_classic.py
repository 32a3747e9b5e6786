import numpy as np
import pytest
from scipy import sparse
from scipy.special import gammaln

import onsi
from onsi.cfslda import topics
from onsi.cfslda.classic import joins, pearson

GROUPS = [
    ["bill", "price", "fee", "charge"],
    ["nurse", "doctor", "porter", "surgeon"],
    ["bed", "room", "floor", "wall"],
]


def planted(groups, count, seed=0):
    random = np.random.default_rng(seed)
    chosen = (groups[index % len(groups)] for index in range(count))
    shares = [0.55, 0.15, 0.15, 0.15]
    return ["the " + " and the ".join(random.choice(group, 8, p=shares)) for group in chosen]


@pytest.fixture(scope="module")
def classic():
    return onsi.build(planted(GROUPS, 300), method="classic")


def test_the_chapters_selection_table():
    features = np.array(["Cost", "Medicare", "Staff", "Infrastructure", "Time"])
    table = np.array(
        [
            [-0.0347, 0.0547, -0.0462, 0.0948, -0.0408],
            [-0.0343, 0.1802, -0.0462, -0.0414, 0.0477],
            [0.0468, -0.0015, 0.1614, 0.1176, 0.2111],
        ]
    )
    assert [features[row].tolist() for row in joins(table)] == [
        ["Medicare", "Infrastructure"],
        ["Medicare", "Time"],
        ["Cost", "Staff", "Infrastructure", "Time"],
    ]


def test_pearson_agrees_with_numpy():
    counts = np.random.default_rng(0).poisson(0.7, (50, 6))
    assert np.allclose(pearson(sparse.csr_array(counts), np.array([1, 4])), np.corrcoef(counts.T)[:, [1, 4]])


def test_word_likelihood_agrees_with_the_samplers_counts():
    model = topics.sampler([["0", "1", "1"], ["2", "2", "0"], ["1", "2"]], 2, seed=0, eta=0.5)
    topics.sweep(model, 5)
    counts = topics.assigned(model, 3).counts
    expected = 2 * (gammaln(1.5) - 3 * gammaln(0.5)) + gammaln(counts + 0.5).sum() - gammaln(counts.sum(0) + 1.5).sum()
    assert topics.word_likelihood(model) == pytest.approx(expected, abs=1e-3)


def test_it_finds_planted_topics_and_names_them_by_their_top_terms(classic):
    assert {feature.label: {term.label for term in feature.terms} for feature in classic.features} == {
        group[0].capitalize(): set(group) for group in GROUPS
    }
    assert all(term.weight == term.lda_score and term.correlation > 0 for f in classic.features for term in f.terms)


def test_each_clause_gets_its_best_feature(classic):
    assert onsi.tag(classic, ["the fee for the bed but the porter"]).feature.tolist() == ["Bed", "Nurse"]


def test_it_needs_no_encoder(monkeypatch, ds1):
    monkeypatch.setitem(__import__("sys").modules, "onnxruntime", None)
    assert 2 <= len(onsi.build(ds1.review[:300], method="classic", k=5, encoder="nowhere").features) <= 5


def test_an_update_adds_correlated_nouns(classic):
    newer = planted([["bill", "invoice", "fee", "charge"], *GROUPS[1:]], 150, seed=1)
    assert onsi.tag(onsi.update(classic, newer).ontology, ["the invoice"]).feature.tolist() == ["Bill"]
