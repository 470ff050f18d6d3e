"""CSIvA in PyTorch, written apart from the Go version in order to check it and to time it.

Run as a script, it prints internal/discover/csiva/testdata/reference.json.
"""

import json
import math
import zlib
from dataclasses import asdict, dataclass

import torch
from torch import Tensor
from torch.nn import functional as F


@dataclass
class Config:
    width: int
    heads: int
    feed_forward: int
    encoder_layers: int
    decoder_layers: int
    columns: int = 2
    auxiliary: float = 0
    inducing: int = 0
    count_rows: int = 0


def pattern(name: str, *shape: int) -> Tensor:
    """Numbers in (-0.5, 0.5) that the Go test makes in the same way."""
    state, values = zlib.crc32(name.encode()), []
    for _ in range(math.prod(shape)):
        state = (1664525 * state + 1013904223) % 2**32
        values.append((state >> 8) / 2**24 - 0.5)
    return torch.tensor(values).reshape(shape)


class Weights:
    """Parameters under the Go version's names, made on first use."""

    def __init__(self) -> None:
        self.params: dict[str, Tensor] = {}

    def param(self, name: str, *shape: int) -> Tensor:
        if name not in self.params:
            self.params[name] = (pattern(name, *shape) + name.endswith("gain")).requires_grad_()
        return self.params[name]

    def linear(self, name: str, x: Tensor, out: int, bias: bool = True) -> Tensor:
        weight = self.param(name + ".weight", x.shape[-1], out)
        return F.linear(x, weight.T, self.param(name + ".bias", out) if bias else None)

    def mlp(self, name: str, x: Tensor, hidden: int, out: int) -> Tensor:
        return self.linear(name + ".1", F.relu(self.linear(name + ".0", x, hidden)), out)

    def norm(self, name: str, x: Tensor) -> Tensor:
        width = x.shape[-1]
        return F.layer_norm(x, (width,), self.param(name + ".gain", width), self.param(name + ".bias", width))


class CSIvA(Weights):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config = config
        half = config.width // 2
        angles = torch.arange(config.columns)[:, None] / 10000 ** (torch.arange(0, half, 2) / half)
        self.codes = torch.stack([angles.sin(), angles.cos()], -1).flatten(1)

    def attention(self, name: str, x: Tensor, context: Tensor, causal: bool = False) -> Tensor:
        """Attends along the last axis but one."""
        width = self.config.width

        def heads(part: str, source: Tensor) -> Tensor:
            projected = self.linear(f"{name}.{part}", source, width, bias=part != "key")
            return projected.flatten(0, -3).unflatten(-1, (self.config.heads, -1)).transpose(1, 2)

        mixed = F.scaled_dot_product_attention(
            heads("query", x), heads("key", context), heads("value", context), is_causal=causal
        )
        return self.linear(name + ".out", mixed.transpose(1, 2).reshape(x.shape), width)

    def self_attention(self, name: str, x: Tensor, causal: bool = False) -> Tensor:
        normed = self.norm(name + ".norm", x)
        return x + self.attention(name, normed, normed, causal)

    def feed_forward(self, name: str, x: Tensor) -> Tensor:
        return x + self.mlp(name, self.norm(name + ".norm", x), self.config.feed_forward, self.config.width)

    def down_columns(self, name: str, x: Tensor) -> Tensor:
        if not self.config.inducing:
            return self.self_attention(name + ".down", x)
        normed = self.norm(name + ".down.norm", x)
        points = self.param(name + ".inducing.points", self.config.inducing, self.config.width)
        points = points.expand(*x.shape[:2], -1, -1)
        digest = self.feed_forward(name + ".inducing.mlp", points + self.attention(name + ".inducing", points, normed))
        return x + self.attention(name + ".down", normed, self.norm(name + ".inducing.norm", digest))

    def encode(self, cells: Tensor) -> Tensor:
        """From tables × rows × columns to tables × columns × width."""
        tables, rows, d = cells.shape
        width = self.config.width
        values = self.mlp("value", cells[..., None], width, width // 2)
        x = torch.cat([values, self.codes[:d].expand_as(values)], -1)
        x = torch.cat([x, x.new_zeros(tables, 1, d, width)], 1)
        for layer in range(self.config.encoder_layers):
            name = f"encoder.{layer}"
            x = self.feed_forward(name + ".across.mlp", self.self_attention(name + ".across", x))
            x = self.feed_forward(name + ".down.mlp", self.down_columns(name, x.transpose(1, 2))).transpose(1, 2)
        x = self.norm("encoder.norm", x).transpose(1, 2)
        summary = self.attention("summary", x[:, :, rows:], x[:, :, :rows])[:, :, 0]
        if self.config.count_rows:
            count = math.log(min(rows, self.config.count_rows) / 500) / 2
            summary = summary + self.linear("count", torch.tensor([count]), width)
        return self.norm("summary.norm", summary)

    def decode(self, summary: Tensor, adjacency: Tensor) -> Tensor:
        tables, d, width = summary.shape
        previous = torch.cat([-adjacency.new_ones(tables, 1), adjacency.flatten(1)[:, :-1]], 1)
        place = torch.cat([self.codes[:d].repeat_interleave(d, 0), self.codes[:d].repeat(d, 1)], -1)
        x = self.mlp("entry", previous[..., None], width, width) + place
        for layer in range(self.config.decoder_layers):
            name = f"decoder.{layer}"
            x = self.self_attention(name + ".past", x, causal=True)
            x = x + self.attention(name + ".cross", self.norm(name + ".cross.norm", x), summary)
            x = self.feed_forward(name + ".mlp", x)
        return self.mlp("head", self.norm("head.norm", x), width, 1).reshape(tables, d, d)

    def loss(self, cells: Tensor, adjacency: Tensor) -> Tensor:
        summary = self.encode(cells)
        loss = F.binary_cross_entropy_with_logits(self.decode(summary, adjacency), adjacency)
        if self.config.auxiliary:
            logits = self.mlp("auxiliary", summary, self.config.width, 2 * self.config.columns)
            logits = logits.unflatten(-1, (2, -1))[..., : cells.shape[2]]
            targets = torch.stack([adjacency, adjacency.mT], 2)
            loss = loss + self.config.auxiliary * F.binary_cross_entropy_with_logits(logits, targets)
        return loss


def reference(config: Config, rows: int) -> dict[str, object]:
    def rounded(values: Tensor) -> list[float]:
        return [float(f"{value:.5g}") for value in values.flatten().tolist()]

    network = CSIvA(config)
    cells = 4 * pattern("cells", 1, rows, 3)
    adjacency = torch.tensor([[[0.0, 0, 1], [1, 0, 1], [0, 0, 0]]])
    loss = network.loss(cells, adjacency)
    gradients = torch.autograd.grad(loss, list(network.params.values()))
    return {
        "config": asdict(config),
        "rows": rows,
        "adjacency": rounded(adjacency),
        "logits": rounded(network.decode(network.encode(cells), adjacency)),
        "loss": loss.item(),
        "gradients": {name: rounded(gradient) for name, gradient in zip(network.params, gradients, strict=False)},
    }


if __name__ == "__main__":
    torch.set_default_dtype(torch.float64)
    cases = [
        reference(Config(8, 2, 6, 2, 2, columns=3), rows=70),
        reference(Config(8, 2, 6, 1, 1, columns=4, auxiliary=0.5, inducing=3, count_rows=50), rows=40),
    ]
    print(json.dumps(cases, separators=(",", ":")))
