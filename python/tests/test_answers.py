import math
import pickle

import numpy as np
import pandas as pd
import pytest

import etio


def numbers(answer):
    """Only the spelling of messages may differ between front ends."""
    return {**answer, "warnings": [warning["code"] for warning in answer["warnings"]]}


def test_every_question_gives_the_numbers_of_the_command_line(frame, edges, command):
    for answer, line in [
        (etio.discover(frame, forbid=["*->age"], seed=3), "discover data.csv --forbid *->age --seed 3"),
        (etio.check(frame, edges), "check data.csv --graph graph.txt"),
        (etio.fit(frame, graph=edges), "fit data.csv --graph graph.txt -o model.etio"),
        (etio.effect(frame, "treated", "gain", adjust="age"), "effect data.csv --cause treated --outcome gain --adjust age"),
        (
            etio.effect(frame, "gain", "cost", graph=edges, from_=3, to=5, where={"treated": 1}),
            "effect data.csv --cause gain --outcome cost --graph graph.txt --from 3 --to 5 --where treated=1",
        ),
        (etio.explain(frame, "cost", graph=edges, row=[2, 5]), "explain data.csv --outcome cost --graph graph.txt --row 2,5"),
        (
            etio.compare(frame, frame.assign(cost=frame.cost + 30), graph=edges),
            "compare data.csv after.csv --graph graph.txt",
        ),
    ]:
        assert numbers(answer.json) == numbers(command(line)), line
        assert repr(answer)


def test_rows_are_those_of_the_command_line(frame, edges, command):
    model = etio.fit(frame, graph=edges)
    for rows, line in [
        (model.sample(50, do={"treated": 1}, seed=2), "sample -n 50 --do treated=1 --seed 2"),
        (model.counterfactual("age*=1.1"), "counterfactual --do age*=1.1"),
        (model.noise(), "noise"),
        (model.embed(), "embed"),
    ]:
        printed = command(line + " data.csv --graph graph.txt")
        assert list(rows.columns) == printed["columns"]
        assert rows.to_numpy().tolist() == printed["rows"], line


def test_an_effect_is_the_known_one(frame):
    shuffled = frame.sample(frac=1, random_state=1)
    effect = etio.effect(shuffled, cause="treated", outcome="gain", adjust=["age"], by="age", row_effects=True)
    assert effect.low < 2 < effect.high < effect.low + 0.4
    assert (effect.strategy, effect.adjusted, len(effect.groups)) == ("adjustment", ["age"], 4)
    assert effect.row_effects.index.equals(shuffled.index)
    assert effect.row_effects.effect.mean() == pytest.approx(2, abs=0.2)


def test_a_useless_instrument_has_infinite_bounds(frame):
    coins = np.random.default_rng(0).integers(2, size=len(frame))
    effect = etio.effect(frame.assign(coin=coins), "treated", "gain", instrument="coin")
    assert (effect.low, effect.high) == (-math.inf, math.inf)


def test_a_discovery_draws_itself_and_goes_back_in(frame):
    found = etio.discover(frame, knowledge={"tiers": [["age"], ["treated"], ["gain"], ["cost"]]})
    assert found.probability.loc["gain", "cost"] > 0.9
    assert "<svg" in found._repr_svg_()
    assert set(found.to_networkx().edges) == set(zip(found.edges["from"], found.edges["to"], strict=True))
    assert etio.fit(frame, graph=found).discovered
    for graph in (found.to_networkx(), found.edges, found.to_text("dot")):
        parents = etio.fit(frame, graph=graph, mechanisms="kernel").nodes.set_index("name").parents
        assert "gain" in parents["cost"]


def test_a_model_survives_saving_and_pickling(frame, edges, tmp_path):
    model = etio.fit(frame, graph=edges)
    model.save(tmp_path / "model.etio")
    for again in (etio.load(tmp_path / "model.etio"), pickle.loads(pickle.dumps(model))):
        pd.testing.assert_frame_equal(again.sample(5), model.sample(5))
    pd.testing.assert_frame_equal(model.sample(noise=model.noise(rows=frame[:3])), frame[:3])


def test_a_report_is_written_and_warns(frame, tmp_path):
    with pytest.warns(etio.EtioWarning) as caught:
        etio.report(frame, tmp_path / "page.html", title="Trial 7")
    assert "discovered-graph" in [each.message.code for each in caught]
    assert "Trial 7" in (tmp_path / "page.html").read_text()
