"""Tiny Cond-FiP networks in PyTorch, whose outputs the Go tests compare against.

    python bench/condfip_reference.py > internal/learn/condfip/testdata/reference.json

It shares no code or layout with the Go version: float64, rows x variables x width tensors, dense
graph masks, no fused operations. Weights are a fixed function of their names, so none is stored.
"""

import json
import math
import zlib
from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional

WIDTH, HIDDEN, HEADS, HEAD_SIZE, NOISE_HEAD, LAYERS, POINTS, SINES, ROUNDS = 8, 12, 2, 6, 10, 2, 3, 5, 2
PARENTS: list[list[int]] = [[], [0], [0], [1, 2], [0, 1, 2, 3]]
CONTEXT, QUERIES = 12, 3

Weigh = Callable[[Tensor], Tensor]


def parameter(name: str, rows: int, cols: int) -> Tensor:
    index = torch.arange(rows * cols, dtype=torch.float64)
    wave = torch.sin(zlib.crc32(name.encode()) % 1000 + 0.7 * index * index).reshape(rows, cols)
    return 1 + 0.3 * wave if name.endswith(".gain") else wave * min(0.5, rows**-0.5)


def linear(name: str, x: Tensor, out: int, bias: bool = True) -> Tensor:
    y = x @ parameter(name + ".weight", x.shape[-1], out)
    return y + parameter(name + ".bias", 1, out)[0] if bias else y


def norm(name: str, x: Tensor) -> Tensor:
    return functional.layer_norm(x, [WIDTH], parameter(name + ".gain", 1, WIDTH)[0], parameter(name + ".bias", 1, WIDTH)[0])


def feed(name: str, x: Tensor, gated: bool) -> Tensor:
    hidden = linear(name + ".up", x, HIDDEN).relu()
    return linear(name + ".down", hidden * linear(name + ".gate", x, HIDDEN) if gated else hidden, WIDTH)


def attention(name: str, query: Tensor, key: Tensor, value: Tensor, size: int, weigh: Weigh) -> Tensor:
    """Inputs are batch x tokens x width."""

    def heads(part: str, x: Tensor) -> Tensor:
        return linear(f"{name}.{part}", x, HEADS * size).unflatten(-1, (HEADS, size))

    scores = torch.einsum("bihc,bjhc->bhij", heads("query", query), heads("key", key)) / math.sqrt(size)
    mixed = torch.einsum("bhij,bjhc->bihc", weigh(scores), heads("value", value))
    return linear(name + ".output", mixed.flatten(-2), WIDTH)


def softmax(scores: Tensor) -> Tensor:
    return scores.softmax(-1)


def over_parents(mask: Tensor) -> Weigh:
    def weigh(scores: Tensor) -> Tensor:
        weights = mask * scores.exp()
        return weights / weights.sum(-1, keepdim=True).clamp(min=1)

    return weigh


def plain_block(name: str, x: Tensor, context: Tensor, weigh: Weigh) -> Tensor:
    inputs = norm(name + ".query_norm", x), norm(name + ".key_norm", context), norm(name + ".value_norm", context)
    x = x + attention(name, *inputs, WIDTH // HEADS if name.startswith("encoder") else HEAD_SIZE, weigh)
    return x + feed(name + ".feed", norm(name + ".feed_norm", x), gated=False)


def encoder_stack(name: str, x: Tensor, layers: int, mask: Tensor, inducing: bool) -> Tensor:
    for layer in range(layers):
        columns = context = x.transpose(0, 1)
        if inducing:
            points = parameter(f"{name}.{layer}.points", POINTS, WIDTH).expand(len(columns), -1, -1)
            context = plain_block(f"{name}.{layer}.summary", points, columns, softmax)
        x = plain_block(f"{name}.{layer}.rows", columns, context, softmax).transpose(0, 1)
        x = plain_block(f"{name}.{layer}.variables", x, x, over_parents(mask))
    return norm(name + ".norm", x)


def decode(embedding: Tensor, z: Tensor, mask: Tensor, refining: bool) -> tuple[Tensor, Tensor]:
    """Returns the last state, rows x tokens x width, and T(z)."""
    codebook, position, condition = (
        norm(f"decoder.{part}.norm", linear("decoder." + part, embedding, WIDTH, bias=False))
        for part in ("codebook", "position", "condition")
    )
    y = z[..., None] * codebook + position
    r = position.expand_as(y)
    if refining:
        r = r + mask @ (z[..., None] * linear("decoder.direct", embedding, WIDTH))
    for layer in range(LAYERS):
        name = f"decoder.{layer}"
        b1, g1, a1, b2, g2, a2 = linear(name + ".modulation", functional.silu(condition), 6 * WIDTH).chunk(6, -1)
        inputs = [norm(f"{name}.{part}_norm", x) * (1 + g1) + b1 for part, x in (("query", r), ("key", y), ("value", y))]
        r = r + a1 * attention(name, inputs[0], inputs[1], inputs[2], HEAD_SIZE, over_parents(mask))
        r = r + a2 * feed(name + ".feed", norm(name + ".feed_norm", r) * (1 + g2) + b2, gated=refining)
    state = norm("decoder.norm", r)
    if refining:
        return state, (state * linear("decoder.readout", embedding, WIDTH)).sum(-1)
    return state, linear("decoder.output", state, 1)[..., 0]


def solve(node: Tensor, sources: Tensor, phase: Tensor, t: Tensor, parents: Tensor, observed: Tensor) -> Tensor:
    """Returns the solved estimate of one variable on the queries."""
    own = linear("solver.node_scales", node, SINES + 2)
    logs = torch.cat([own[:SINES] + math.log(0.3), own[SINES:-1], linear("solver.source_scales", sources, 1)[:, 0], own[-1:]])
    features = torch.column_stack([phase.sin(), t, parents, torch.ones_like(t)]) * (6 * (logs / 6).tanh()).exp()
    known = features[:CONTEXT]
    weights = torch.linalg.solve(known @ known.T + torch.eye(CONTEXT), (observed - t)[:CONTEXT])
    return t[CONTEXT:] + features[CONTEXT:] @ known.T @ weights


def attention_network(x: Tensor, mask: Tensor, economical: bool) -> dict[str, Tensor]:
    """The paper's network or, if economical, the same with inducing points, mean pooling and the solve."""
    cells = encoder_stack("encoder", linear("encoder.input", x[:CONTEXT, :, None], WIDTH), LAYERS, mask, economical)
    head = functional.leaky_relu(linear("encoder.head.0", cells, NOISE_HEAD))
    head = functional.leaky_relu(linear("encoder.head.1", head, NOISE_HEAD))
    pooled = encoder_stack("embedding", linear("embedding.input", cells, WIDTH), 1, mask, economical)
    embedding = norm("embedding.pooled_norm", pooled.mean(0) if economical else pooled.amax(0))
    state, t = decode(embedding, x, mask, refining=False)
    out = {"denoised": linear("encoder.head.2", head, 1)[..., 0].T, "embedding": embedding, "plain": t[CONTEXT:].T}
    if economical:
        phase = linear("solver.phase", state, SINES)
        out["solved"] = torch.stack(
            [solve(embedding[i], embedding[p], phase[:, i], t[:, i], x[:, p], x[:, i]) for i, p in enumerate(PARENTS)]
        )
    return out


def soften(x: Tensor) -> Tensor:
    return 3 * (x / 3).asinh()


def shape(x: Tensor) -> list[Tensor]:
    return [4 * (x.abs().mean(0) - 0.77), (x**3).mean(0).asinh(), ((x**4).mean(0) - 2.2).asinh()]


def linear_start(z: Tensor, y: Tensor) -> tuple[Tensor, float, Tensor]:
    """Ridge regression of centred y on centred z by evidence: weights, degrees of freedom, covariance."""
    n, eye = len(y), torch.eye(z.shape[1], dtype=torch.float64)
    covariance, cross = z.T @ z / n, z.T @ y / n

    def cost(penalty: float) -> float:
        unexplained = y @ y / n - cross @ torch.linalg.solve(covariance + penalty * eye, cross)
        return float((n - 1) * unexplained.log() + torch.logdet(eye + covariance / penalty))

    inverse = torch.linalg.inv(covariance + min((4.0**-i for i in range(-1, 22)), key=cost) * eye)
    return inverse @ cross, float((inverse @ covariance).trace()), covariance


def refining_node(parents: Tensor, child: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Returns a variable's embedding and its plain and solved estimates. Token 0 is the node, the rest its edges."""
    n, k = CONTEXT, parents.shape[1]
    centred, mean = parents - parents[:n].mean(0), child[:n].mean()
    weights, freedom, covariance = linear_start(centred[:n], child[:n] - mean)
    start = centred @ weights + mean
    scale = float(((child - start)[:n].square().sum() / (n - 1 - freedom)).sqrt())
    residual, sign = (child - start) / scale, weights.sign()
    z = soften(parents * sign)
    readers = z[:n] @ torch.linalg.inv(covariance * sign.outer(sign) + 0.2 * torch.eye(k, dtype=torch.float64)) / n

    soft, known = soften(residual[:n]), z[:n]
    quadratic, cubic = soft @ (readers * known), soft @ (readers * (known**2 - 2))
    rank = (-(weights**2 + scale**2 * (quadratic**2 + cubic**2))).argsort().argsort()
    slopes = [weights.abs().asinh(), (weights.abs() / scale).clamp(max=100).asinh() / 2]
    moments = [2 * (readers * known).sum(0) - 1, 2 * quadratic, 2 * cubic]
    edge_statistics = torch.column_stack([*slopes, *moments, *shape(known), functional.one_hot(rank, 8)])
    sizes = [1, max(math.log(scale), -5) / 2 + 0.5, math.log1p(k) - 1, math.log(n / 128), 3 * freedom / n]
    node = linear("refiner.node_input", torch.tensor([*sizes, *shape(soft)], dtype=torch.float64), WIDTH)
    edges = linear("refiner.edge_input", edge_statistics, WIDTH)

    mask = torch.zeros(k + 1, k + 1, dtype=torch.float64)
    mask[0, 1:] = 1
    values = functional.pad(z, (1, 0))

    def codes(step: int) -> Tensor:
        return torch.vstack([norm(f"refiner.{step}.node_norm", node), norm(f"refiner.{step}.edge_norm", edges)])

    def update(name: str, x: Tensor) -> Tensor:
        return linear(name + ".1", linear(name + ".0", x, 2 * WIDTH).relu(), WIDTH)

    for step in range(ROUNDS):
        current = codes(step)
        state, t = decode(current, values[:n], mask, refining=True)
        noise = 3 * soften(residual[:n] - t[:, 0])
        seen = torch.hstack([state[:, 0], noise[:, None] * state[:, 0]])
        level = (20 * noise.square().mean(0, keepdim=True)).asinh() / 2
        edges = edges + update(f"refiner.{step}.edge", torch.hstack([readers.T @ seen, current[1:], current[0].expand(k, -1)]))
        node = node + update(f"refiner.{step}.node", torch.cat([seen.mean(0), current[0], edges.mean(0), level]))

    final = codes(ROUNDS)
    state, t = decode(final, values, mask, refining=True)
    random = parameter("solver.random_frequencies", 32, SINES)[(-weights.abs()).argsort().argsort()]
    frequencies = linear("solver.frequencies", final[1:], SINES) + 4 * linear("solver.bandwidth", final[1:], 1).sigmoid() * random
    phase = linear("solver.phase", state[:, 0], SINES) + z @ frequencies
    solved = solve(final[0], final[1:], phase, t[:, 0], parents, residual)
    return final[0], start[n:] + scale * t[n:, 0], start[n:] + scale * solved


def main() -> None:
    generator = torch.Generator().manual_seed(0)
    x = torch.randn(CONTEXT + QUERIES, len(PARENTS), generator=generator, dtype=torch.float64)
    mask = torch.zeros(len(PARENTS), len(PARENTS), dtype=torch.float64)
    for i, parents in enumerate(PARENTS):
        mask[i, parents] = 1
        x[:, i] = (0.5 * x[:, i] + (-1) ** i * x[:, parents].sin().sum(1)).round(decimals=3)

    # The root is left out of the refining network's outputs.
    nodes = [refining_node(x[:, parents], x[:, i]) for i, parents in enumerate(PARENTS) if parents]
    networks = {
        "published": attention_network(x, mask, economical=False),
        "economical": attention_network(x, mask, economical=True),
        "refining": {key: torch.stack(part) for key, part in zip(("embedding", "plain", "solved"), zip(*nodes, strict=False), strict=False)},
    }
    outputs = {name: {key: value.round(decimals=7).tolist() for key, value in out.items()} for name, out in networks.items()}
    print(json.dumps({"columns": x.T.tolist(), "parents": PARENTS, "context": CONTEXT, "networks": outputs}))


if __name__ == "__main__":
    main()
