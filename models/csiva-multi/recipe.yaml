format: 1
description: A small CSIvA for three to five variables
architecture: csiva
seed: 1
network:
  width: 32
  heads: 2
  feed_forward: 64
  encoder_layers: 2
  decoder_layers: 2
  inducing: 16
  auxiliary: 1
prior:
  format: 1
  mix:
    - {base: linear-gauss, graphs: {kind: erdos-renyi, edges: [0.4, 1]}, weight: 3}
    - {base: pair-linear, standardise: as-generated, graphs: {kind: erdos-renyi, edges: [0.4, 1]}, weight: 3}
    - {base: pair-nonlinear, graphs: {kind: erdos-renyi, edges: [0.4, 1]}, weight: 2}
    # Random graphs hold twice as many forks as chains, which alone would decide a chain's ends.
    - {base: linear-gauss, graphs: chain, weight: 1}
    - {base: pair-linear, standardise: as-generated, graphs: chain, weight: 1}
variables: [3, 5]
rows: 128
steps: 6000
batch: 16
shards: 2
optimizer: {rate: 5e-3, decay: 0.02, muon: true}
schedule: {warmup: 150}
validation: {examples: 256, every: 2000}
