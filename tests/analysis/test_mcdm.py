import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from onsi import OnsiError, saw, topsis, vikor

METHODS = [vikor, topsis, saw]

# The published figures are given as the tests of pymcdm and scikit-criteria cite them.
# Opricovic and Tzeng (2004), European Journal of Operational Research 156(2), 445-455: risk and altitude.
MOUNTAINS = [[1, 3000], [2, 3750], [5, 4500]]
# Opricovic and Tzeng (2007), European Journal of Operational Research 178(2), 514-529: hydropower systems.
DAMS = [
    [4184.3, 2914.0, 407.2, 251.0, 195, 244, 15, 2.41],
    [5211.9, 3630.0, 501.7, 308.3, 282, 346, 21, 1.41],
    [5021.3, 3920.5, 504.0, 278.6, 12, 56, 3, 4.42],
    [5566.1, 3957.9, 559.5, 335.3, 167, 268, 16, 3.36],
    [5060.5, 3293.5, 514.1, 284.2, 69, 90, 7, 4.04],
    [4317.9, 2925.9, 432.8, 239.3, 12, 55, 3, 4.36],
]
DAM_DIRECTIONS = ["max", "min", "max", "max", "min", "min", "min", "max"]


def test_vikor_and_topsis_reproduce_opricovic_and_tzeng_2004():
    decision = vikor(MOUNTAINS, [0.5, 0.5], ["min", "max"])
    assert decision.table[["S", "R", "Q"]].T.to_numpy() == pytest.approx(
        np.array([[0.5, 0.375, 0.5], [0.5, 0.25, 0.5], [1, 0, 1]]), abs=1e-9
    )
    assert (decision.compromise, decision.acceptable_advantage, decision.acceptable_stability) == ([1], True, True)
    other_units = vikor([[6, 2], [7, 2.75], [10, 3.5]], [0.5, 0.5], ["min", "max"])
    assert other_units.table.Q.tolist() == pytest.approx([1, 0, 1], abs=1e-9)
    closeness = topsis(MOUNTAINS, [0.5, 0.5], ["min", "max"]).table.closeness
    assert closeness.tolist() == pytest.approx([0.5, 0.617, 0.5], abs=1e-3)


@pytest.mark.parametrize(
    ("economic", "social", "q", "s", "r", "compromise"),
    [
        (1, 1, [.991, 1, .473, .67, 0, .578], [.692, .7, .29, .423, .28, .346],
         [.125, .125, .121, .125, .067, .125], [4]),
        (2, 1, [1, .533, .552, .563, 0, .686], [.701, .6, .386, .365, .317, .459],
         [.167, .114, .161, .167, .089, .167], [4]),
        (1, 2, [.684, 1, .147, .554, .041, .191], [.683, .8, .193, .48, .243, .232],
         [.113, .167, .08, .122, .044, .083], [4, 2, 5]),
        (1, 3.2, [.668, 1, .051, .588, .058, .078], [.678, .857, .138, .513, .222, .167],
         [.129, .19, .057, .139, .042, .06], [2, 4, 5]),
    ],
)  # fmt: skip
def test_vikor_reproduces_opricovic_and_tzeng_2007(economic, social, q, s, r, compromise):
    decision = vikor(DAMS, [economic] * 4 + [social] * 4, DAM_DIRECTIONS)
    assert decision.table[["Q", "S", "R"]].T.to_numpy() == pytest.approx(np.array([q, s, r]), abs=1e-3)
    assert decision.compromise == compromise
    assert decision.acceptable_advantage == (len(compromise) == 1)


def test_topsis_reproduces_tzeng_and_huang_2011():
    # Multiple Attribute Decision Making: Methods and Applications, CRC Press.
    decision = topsis([[5, 8, 4], [7, 6, 8], [8, 8, 6], [7, 4, 6]], [0.3, 0.4, 0.3], normalisation="vector")
    assert decision.table.closeness.tolist() == pytest.approx([0.5037, 0.6581, 0.7482, 0.334], abs=1e-4)


def test_vikor_reproduces_yang_and_wu_2020():
    # IEEE Access 8, 21261-21271.
    matrix = [[78, 56, 34, 6], [4, 45, 3, 97], [18, 2, 50, 63], [9, 14, 11, 92], [85, 9, 100, 29]]
    assert vikor(matrix).table.Q.tolist() == pytest.approx([0.5679, 0.7667, 1, 0.7493, 0], abs=1e-4)


@pytest.mark.parametrize("seed", range(10))
def test_the_methods_agree_with_pymcdm(seed):
    from pymcdm import methods, normalizations

    rng = np.random.default_rng(seed)
    matrix, weights, v = rng.uniform(1, 9, (7, 4)), rng.dirichlet(np.ones(4)), rng.random()
    types = rng.permutation([1, -1, 1, rng.choice([1, -1])])
    ours, theirs = (matrix, weights, np.where(types > 0, "max", "min")), (matrix, weights, types)
    assert vikor(*ours, v=v).table.Q.tolist() == pytest.approx(methods.VIKOR(v=v)(*theirs))
    assert topsis(*ours).table.closeness.tolist() == pytest.approx(methods.TOPSIS()(*theirs))
    assert saw(*ours).table.score.tolist() == pytest.approx(methods.WSM(normalizations.minmax_normalization)(*theirs))


def test_an_unstable_winner_shares_the_compromise_with_the_second():
    # Row 0 is second in both S and R, yet clearly first in Q.
    matrix = [[0.55, 0.7, 1, 1], [0.3, 1, 1, 1], [0.6, 0.6, 0.6, 0.6], *[[1, 0, 0, 0], [0, 0, 0, 0]] * 15]
    decision = vikor(matrix)
    assert (decision.acceptable_advantage, decision.acceptable_stability) == (True, False)
    assert decision.compromise == [0, 2]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("matrix", [[[1, 0], [0, 1]], [[2, 3], [2, 3]], [[0.1 + 0.2, 0], [0.3, 0]]])
def test_ties(method, matrix):
    table = method(matrix).table
    assert table["rank"].tolist() == [1, 1]
    assert table.notna().all(axis=None)


def test_a_tie_has_no_acceptable_advantage():
    decision = vikor([[1, 0], [0, 1]])
    assert (decision.acceptable_advantage, decision.compromise) == (False, [0, 1])


@pytest.mark.parametrize("method", METHODS)
def test_a_constant_criterion_is_named_and_ignored(method, caplog):
    matrix = pd.DataFrame({"price": [3, 1, 2], "flat": [7, 7, 7], "speed": [5, 1, 4]}, ["a", "b", "c"])
    decision = method(matrix, {"speed": 2, "flat": 5, "price": 1})
    assert decision.ignored == ["flat"]
    assert "'flat'" in caplog.text
    pd.testing.assert_frame_equal(decision.table, method(matrix.drop(columns="flat"), [1, 2]).table)


@given(
    arrays(float, array_shapes(min_dims=2, max_dims=2), elements=st.floats(allow_nan=False, allow_infinity=False)),
    st.sampled_from([*METHODS, lambda matrix: topsis(matrix, normalisation="vector")]),
)
def test_results_are_finite_identical_rows_tie_and_the_ideal_row_wins(matrix, method):
    table = method(np.vstack([matrix, matrix[0], matrix.max(axis=0)])).table
    assert np.isfinite(table.to_numpy()).all()
    assert table["rank"].iloc[0] == table["rank"].iloc[-2]
    assert table["rank"].iloc[-1] == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[1, 2]],), "nothing to rank"),
        (([],), "nothing to rank"),
        (([[1, 2], [3]],), "table of numbers"),
        (([["a"], ["b"]],), "table of numbers"),
        (([[1, 2], [3, np.nan]],), "Alternative 1 has no finite value for criterion 1"),
        ((MOUNTAINS, [1]), "weights do not match"),
        ((MOUNTAINS, {"risk": 1, "height": 1}), "weights do not match"),
        ((MOUNTAINS, [1, -1]), "0 or more"),
        ((MOUNTAINS, [0, 0]), "above 0"),
        ((MOUNTAINS, None, ["up", "max"]), "'max' nor 'min'"),
    ],
)
@pytest.mark.parametrize("method", METHODS)
def test_bad_problems_are_refused(method, arguments, message):
    with pytest.raises(OnsiError, match=message):
        method(*arguments)
