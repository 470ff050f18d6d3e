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
  graphs: [{kind: erdos-renyi, edges: [0.4, 1]}]
  mix:
    - {base: pair-linear-gauss, weight: 2}
    - pair-linear
    - pair-nonlinear
variables: [3, 5]
rows: 128
steps: 6000
batch: 16
shards: 2
optimizer: {rate: 8e-3, decay: 0.02, muon: true}
schedule: {warmup: 150}
validation: {examples: 512, every: 2000}
