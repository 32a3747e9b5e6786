from pathlib import Path

import pandas as pd
import pytest

import onsi


@pytest.fixture(scope="session")
def ds1_path():
    return Path(__file__).parents[2] / "data" / "ds1.csv"


@pytest.fixture(scope="session")
def ds1(ds1_path):
    return pd.read_csv(ds1_path, keep_default_na=False)


@pytest.fixture(scope="session")
def meals():
    """Model-written comments on a subject that the sample hardly has."""
    things = ["food", "meal", "lunch", "dinner", "soup", "breakfast", "sandwich", "menu"]
    verdicts = ["was tasty", "was bland", "came cold", "was fresh", "was delicious", "had no flavour"]
    return [f"The {thing} {verdict}." for thing in things for verdict in verdicts]


@pytest.fixture(scope="session")
def named(ds1, meals):
    features = "Cost; Staff: nurse, porter; Food; Waiting time; Care; Communication"
    return onsi.build([*ds1.review, *meals], features=features)


@pytest.fixture(scope="session")
def sample_model(ds1_path, tmp_path_factory):
    return onsi.build(ds1_path, tmp_path_factory.mktemp("sample") / "ds1.owl")
