"""Times a training step of pairnet and of CSIvA beside the same networks in PyTorch, on one thread.

    python bench/training_step.py [pairnet] [csiva] [csiva-paper]

A step is the forward pass, the backward pass and AdamW. PyTorch runs eagerly with fused attention
and a fused optimiser, and gets tables of one shape as a single batch, which is its best case. The
two take turns, and the median of the rounds is printed.
"""

import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional as F

from torch_csiva import Config, CSIvA, Weights

ROUNDS = 5
Step = tuple[Weights, Callable[[], Tensor]]


class Pairnet(Weights):
    """Has one token for each ordered pair of distinct columns, in row-major order."""

    NODE_FEATURES, PAIR_FEATURES, WIDTH, HIDDEN, CHANNELS, BLOCKS = 48, 208, 80, 160, 32, 5

    def __init__(self, d: int) -> None:
        super().__init__()
        self.d = d
        self.source, self.target = (1 - torch.eye(d)).nonzero().T
        self.cell = self.source * d + self.target
        self.reverse = torch.searchsorted(self.cell, self.target * d + self.source)

    def ends(self, name: str, nodes: Tensor) -> Tensor:
        nodes = self.norm(name + ".norm", nodes)
        source = self.linear(name + ".from", nodes, self.HIDDEN).index_select(1, self.source)
        return source + self.linear(name + ".to", nodes, self.HIDDEN).index_select(1, self.target)

    def triangle(self, first: Tensor, second: Tensor) -> Tensor:
        def square(x: Tensor) -> Tensor:
            cells = x.new_zeros(len(x), self.d**2, self.CHANNELS).index_copy(1, self.cell, x)
            return cells.unflatten(1, (self.d, self.d))

        return torch.einsum("bikc,bkjc->bijc", square(first), square(second)).flatten(1, 2).index_select(1, self.cell)

    def block(self, name: str, pairs: Tensor, nodes: Tensor) -> tuple[Tensor, Tensor]:
        messages = F.relu(self.linear(name + "project", self.norm(name + "neighbour_norm", pairs), 3 * self.CHANNELS))
        first, second, pooled = messages.chunk(3, -1)
        pairs = pairs + self.linear(name + "triangle", self.triangle(first, second).asinh(), self.WIDTH)
        pooled = pooled.unflatten(1, (self.d, self.d - 1))
        pooled = torch.cat([pooled.sum(2), pooled.square().sum(2)], -1).asinh()
        nodes = nodes + self.mlp(name + "node", torch.cat([nodes, pooled], -1), self.WIDTH, self.WIDTH)
        nodes = nodes + self.linear(name + "table", nodes.mean(1, keepdim=True), self.WIDTH)
        normed = self.norm(name + "norm", pairs)
        hidden = self.linear(name + "hidden", torch.cat([normed, normed.index_select(1, self.reverse)], -1), self.HIDDEN)
        return pairs + self.linear(name + "output", F.relu(hidden + self.ends(name + "ends", nodes)), self.WIDTH), nodes

    def loss(self, node_features: Tensor, pair_features: Tensor, states: Tensor) -> Tensor:
        nodes = self.mlp("input.node", node_features, self.HIDDEN, self.WIDTH)
        own, other = self.linear("input.pair", pair_features, 2 * self.HIDDEN).chunk(2, -1)
        hidden = own + other.index_select(1, self.reverse) + self.ends("input.ends", nodes)
        pairs = self.linear("input.output", F.relu(hidden), self.WIDTH)
        for block in range(self.BLOCKS):
            pairs, nodes = self.block(f"block.{block}.", pairs, nodes)
        logits, upper = self.linear("head", self.norm("head.norm", pairs), 3), self.source < self.target
        a, b = logits[:, upper], logits[:, self.reverse[upper]]
        edges = F.cross_entropy(torch.stack([a[..., 0] + b[..., 0], a[..., 1], b[..., 1]], 1), states)
        return edges + 0.3 * F.softplus(a[..., 2] + b[..., 2]).mean()


def pairnet_step(tables: int, d: int) -> Step:
    network, tokens = Pairnet(d), d * (d - 1)
    nodes, pairs = torch.randn(tables, d, Pairnet.NODE_FEATURES), torch.randn(tables, tokens, Pairnet.PAIR_FEATURES)
    states = torch.randint(3, (tables, tokens // 2))
    return network, lambda: network.loss(nodes, pairs, states)


def csiva_step(config: Config, tables: int, rows: int) -> Step:
    network, cells = CSIvA(config), torch.randn(tables, rows, 2)
    adjacency = torch.tensor([[0.0, 1], [0, 0]]).repeat(tables, 1, 1)
    return network, lambda: network.loss(cells, adjacency)


# For each name: the Go package and benchmark, the steps in a round, and the PyTorch twin.
CASES: dict[str, tuple[str, str, int, Callable[[], Step]]] = {
    "pairnet": ("pairnet", "Step", 5, lambda: pairnet_step(72, 7)),
    "csiva": ("csiva", "Step/small", 5, lambda: csiva_step(Config(32, 2, 64, 3, 1, 2, 1, 16, 1500), 16, 400)),
    "csiva-paper": ("csiva", "Step/published", 1, lambda: csiva_step(Config(64, 8, 256, 8, 8), 1, 1500)),
}


def compare(name: str, binary: Path) -> None:
    package, benchmark, steps, build = CASES[name]
    subprocess.run(["go", "test", "-c", "-o", binary, f"./internal/discover/{package}"], check=True, cwd=Path(__file__).parent.parent)
    network, loss = build()
    with torch.no_grad():
        loss()
        for param in network.params.values():
            if param.dim() == 2:
                param *= 2 / len(param) ** 0.5  # as in Go: larger weights would breed slow denormals
    optimiser = torch.optim.AdamW(network.params.values(), 1e-5, fused=True)

    def torch_seconds(count: int) -> float:
        start = time.perf_counter()
        for _ in range(count):
            optimiser.zero_grad()
            loss().backward()
            optimiser.step()
        return (time.perf_counter() - start) / count

    def go_seconds() -> float:
        command = [str(binary), "-test.run=^$", f"-test.bench={benchmark}", f"-test.benchtime={steps}x"]
        text = subprocess.check_output(command, text=True, env=os.environ | {"GOMAXPROCS": "1"})
        figures = {unit: float(value) for value, unit in re.findall(r"([\d.]+) (ns/op|weights)", text)}
        if figures["weights"] != sum(param.numel() for param in network.params.values()):
            sys.exit(f"{name}: the two networks differ in size")
        return figures["ns/op"] / 1e9

    torch_seconds(1)
    rounds = [(go_seconds(), torch_seconds(steps)) for _ in range(ROUNDS if steps > 1 else 3)]
    ours, theirs = (statistics.median(times) for times in zip(*rounds, strict=False))
    print(f"| {name} | {1e3 * ours:.1f} ms | {1e3 * theirs:.1f} ms | {ours / theirs:.2f} |", flush=True)


if __name__ == "__main__":
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    print(f"| Network | Etio | PyTorch {torch.__version__} | Ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for case in sys.argv[1:] or CASES:
            compare(case, Path(folder) / "benchmark")
