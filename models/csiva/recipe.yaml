format: 1
description: A small CSIvA for pairs, on mixed mechanisms and noises
architecture: csiva
seed: 1
network:
  width: 32
  heads: 2
  feed_forward: 64
  encoder_layers: 3
  decoder_layers: 1
  inducing: 16
  auxiliary: 1
  count_rows: 1500
prior:
  format: 1
  rows: {one_of: [{log: [20, 200]}, {log: [100, 600]}, {log: [100, 600]}, {log: [400, 1500]}]}
  mix:
    - {base: pair-linear, weight: 6}
    - {base: pair-nonlinear, weight: 4}
    - {base: pair-pnl, weight: 4}
    - {base: pair-gp, weight: 1}
    - {base: pair-gp, noises: gaussian, weight: 1}
    - {base: pair-nonlinear, noises: gaussian, weight: 1}
    - {base: pair-linear-gauss, weight: 3}
    - {base: pair-independent, weight: 2}
    - {base: pair-independent, noises: gaussian, weight: 0.5}
    # Weak effects, so that a faint correlation is not taken for none.
    - {base: pair-linear, mechanisms: {kind: linear, coefficient: [0.1, 0.5]}, weight: 1}
    - {base: pair-linear-gauss, mechanisms: {kind: linear, coefficient: [0.1, 0.5]}, weight: 1}
steps: 8000
batch: 16
shards: 2
optimizer: {rate: 8e-3, decay: 0.02, muon: true}
schedule: {warmup: 150}
validation: {examples: 512, every: 2000}
