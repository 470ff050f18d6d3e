"""Check that networkx, DoWhy, causal-learn, pandas and Graphviz load the graph files that Etio writes.

Usage: python bench/interop.py ETIO_BINARY
Needs numpy, pandas, networkx, pydot, dowhy, causal-learn, and Graphviz's dot on PATH.
"""

import json
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path
from urllib.parse import unquote

import networkx as nx
import numpy as np
import pandas as pd
from causallearn.graph.Endpoint import Endpoint
from causallearn.utils.TXT2GeneralGraph import txt2generalgraph
from dowhy import CausalModel

Edges = set[tuple[str, str]]

NAMES = ["dose (mg)", "größe; cm", "<b>&=1+1", "a-b", "x,y", "alone"]


def make_table() -> pd.DataFrame:
    """A collider, a linear-Gaussian pair whose direction cannot be known, and a column on its own."""
    x = np.random.default_rng(1).normal(size=(2000, len(NAMES)))
    x[:, 2] += x[:, 0] - x[:, 1]
    x[:, 4] += x[:, 3]
    return pd.DataFrame(x, columns=NAMES)


def same(what: str, nodes: list[str], edges: Edges, wanted: Edges) -> bool:
    good = sorted(nodes) == sorted(NAMES) and edges == wanted
    print(f"{what}: {'ok' if good else f'DIFFERENT {nodes} {edges}'}")
    return good


def main(etio: str, folder: Path) -> bool:
    table = make_table()
    table.to_csv(folder / "table.csv", index=False)
    files = {name: folder / f"graph.{name}" for name in ["json", "csv", "dot", "gml", "tetrad"]}
    for path in files.values():
        subprocess.run([etio, "discover", folder / "table.csv", "-o", path], check=True)
    listed = json.loads(files["json"].read_text())["edges"]
    edges = {(e["from"], e["to"]) for e in listed}
    undecided = {(e["from"], e["to"]) for e in listed if not e["decided"]}
    if not undecided or undecided == edges:
        sys.exit("the table should give both decided and undecided edges")

    results = []
    gml = nx.read_gml(files["gml"])
    results.append(same("networkx, GML", list(gml), set(gml.edges), edges))
    results.append(same("networkx, GML marks", list(gml), {e for e in gml.edges if not gml.edges[e]["decided"]}, undecided))
    results.append(all(gml.edges[e["from"], e["to"]]["probability"] == e["probability"] for e in listed))
    dot = nx.DiGraph(nx.nx_pydot.read_dot(files["dot"]))
    results.append(same("networkx, DOT", list(dot), set(dot.edges), edges))

    for name in ["gml", "dot"]:
        for how, graph in [("path", str(files[name])), ("text", files[name].read_text())]:
            loaded = CausalModel(table, NAMES[0], NAMES[2], graph=graph)._graph._graph
            results.append(same(f"DoWhy, {name.upper()} {how}", list(loaded), set(loaded.edges), edges))

    general = txt2generalgraph(str(files["tetrad"]))
    nodes = [unquote(name) for name in general.get_node_names()]
    marked: dict[bool, Edges] = {True: set(), False: set()}
    for edge in general.get_graph_edges():
        ends = (unquote(edge.get_node1().get_name()), unquote(edge.get_node2().get_name()))
        directed = edge.get_endpoint2() == Endpoint.ARROW
        marked[directed].add(ends if directed or ends in edges else (ends[1], ends[0]))
    results.append(same("causal-learn, Tetrad arrows", nodes, marked[True], edges - undecided))
    results.append(same("causal-learn, Tetrad undirected", nodes, marked[False], undecided))

    drawn = json.loads(subprocess.run(["dot", "-Tjson", files["dot"]], check=True, capture_output=True).stdout)
    nodes = [node["name"] for node in drawn["objects"]]
    results.append(same("Graphviz", nodes, {(nodes[e["tail"]], nodes[e["head"]]) for e in drawn["edges"]}, edges))

    rows = pd.read_csv(files["csv"])
    nodes = list(set(rows["from"]) | set(rows["to"].dropna()))
    results.append(same("pandas, CSV", nodes, set(nx.from_pandas_edgelist(rows.dropna(), "from", "to", create_using=nx.DiGraph).edges), edges))

    print(", ".join(f"{package} {version(package)}" for package in ["networkx", "pydot", "dowhy", "causal-learn", "pandas"]))
    return all(results)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if main(sys.argv[1], Path(scratch)) else 1)
