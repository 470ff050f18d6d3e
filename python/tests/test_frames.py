import numpy as np
import pandas as pd
import polars as pl
import pytest

import etio

SIZES = ["wee", "big", "vast"]


@pytest.fixture(scope="module")
def mixed():
    rng = np.random.default_rng(2)
    size = rng.integers(3, size=300)
    return pd.DataFrame(
        {
            "size": pd.Categorical.from_codes(size, SIZES, ordered=True),
            "site, code": pd.Categorical.from_codes(rng.integers(3, size=300), ["NA", "35", "=A1"]),
            "member": rng.random(300) < 0.3 + 0.2 * size,
            "visits": pd.array(np.where(rng.random(300) < 0.1, None, rng.geometric(0.15, 300) - 1), dtype="Int64"),
            "-spent": size + rng.uniform(size=300),
        },
        index=pd.Index(rng.permutation(300), name="customer"),
    )


def test_kinds_categories_and_order_go_in_and_come_back(mixed):
    columns = etio.discover(mixed).columns
    assert list(columns.kind) == ["ordinal", "categorical", "binary", "count", "continuous"]
    assert list(columns.missing) == list(mixed.isna().sum())
    rows = etio.sample(mixed, 100, do={"member": True}, graph=[("size", "-spent")])
    assert rows["size"].dtype == mixed["size"].dtype
    assert list(rows["site, code"].cat.categories) == ["NA", "35", "=A1"]
    assert rows.member.dtype == bool and rows.member.all()
    assert rows.visits.dtype == np.int64


def test_polars_gives_the_answer_of_pandas(mixed):
    plain = mixed.drop(columns="site, code")
    polars = pl.from_pandas(plain).with_columns(pl.col("size").cast(pl.String).cast(pl.Enum(SIZES)))
    assert etio.discover(polars).json == etio.discover(plain).json


def test_awkward_names_reach_the_binary(mixed):
    effect = etio.effect(mixed, "size", "-spent", adjust=["site, code"], from_="wee", to="vast")
    assert effect.adjusted == ["site, code"]
    assert effect.low < 2 < effect.high
    found = etio.discover(mixed, forbid=[("size", "-spent")], exclude="site, code")
    assert found.probability.loc["size", "-spent"] == 0


def test_several_contrasts_have_no_one_estimate(mixed):
    effect = etio.effect(mixed, "site, code", "-spent", randomized=True)
    assert len(effect.contrasts) == 2
    with pytest.raises(etio.EtioError, match="2 contrasts"):
        _ = effect.estimate


def test_an_index_counts_only_if_it_is_named(frame):
    schools = frame.set_index(pd.Index(np.arange(len(frame)) // 10, name="school"))
    plain = etio.effect(schools, "treated", "gain", adjust_all=True)
    assert "school" not in plain.adjusted
    assert etio.effect(schools, "treated", "gain", adjust_all=True, cluster="school").se != plain.se
